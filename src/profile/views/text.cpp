#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "profile/views/views.h"

namespace asctwin::profile {
namespace {

using Value = nlohmann::ordered_json;

std::string StringAt(const Value& entry, const char* key) { return entry.at(key); }

std::string Trust(const Value& launch) {
  const Value& accuracy = launch["accuracy"];
  const std::string kind = StringAt(accuracy, "kind");
  const Value& error = accuracy["median_error_percent"];
  return error.is_null() ? fmt::format("never validated for {} kernels on this chip", kind)
                         : fmt::format("measured error about {}% for {} kernels on this chip", error.get<int>(), kind);
}

std::string Counts(const Value& launch) {
  std::string text = "  Counted\n";
  for (const auto& [route, bytes] : launch["routes"].items())
    text += fmt::format("    {:<18}{:>16} bytes\n", route, bytes.get<uint64_t>());
  for (const auto& [pipe, load] : launch["pipes"].items()) {
    if (load["instructions"] == 0) continue;
    text += fmt::format("    {:<18}{:>16} {}", "pipe " + pipe, load["instructions"].get<uint64_t>(),
                        pipe == "S" ? "accesses" : "instructions");
    if (load["lanes"] != 0) text += fmt::format(", {} lanes", load["lanes"].get<uint64_t>());
    if (load["multiply_adds"] != 0) text += fmt::format(", {} multiply-adds", load["multiply_adds"].get<uint64_t>());
    text += '\n';
  }
  return text;
}

std::string Estimates(const Value& launch) {
  const double duration = launch["duration_us"];
  std::string text = fmt::format("  Estimated ({})\n    {:<18}{:>16.2f} us, bound by {}\n", Trust(launch),
                                 "Task Duration", duration, StringAt(launch, "bound_by"));
  for (const auto& [metric, time] : launch["metrics"].items()) {
    if (time != 0)
      text += fmt::format("    {:<18}{:>16.2f} us, ratio {:.2f}\n", metric, time.get<double>(),
                          time.get<double>() / duration);
  }
  for (const Value& advice : launch["advice"]) {
    text += fmt::format("{}:{}: advice: {}; this may save up to {:.2f} us ({:.0f}%) [{}]\n", StringAt(advice, "file"),
                        advice["line"].get<int>(), StringAt(advice, "message"), advice["gain_us"].get<double>(),
                        100 * advice["gain_us"].get<double>() / duration, StringAt(advice, "kind"));
  }
  return text;
}

// All launches of one kernel.
struct Total {
  std::string kernel;
  double duration = 0;
  std::map<std::string, double> busy = {};
};

std::vector<Total> TotalsOf(const std::string& profile) {
  std::vector<Total> totals;
  const Value whole = Value::parse(profile);
  for (const Value& launch : whole.at("launches")) {
    auto total = std::ranges::find(totals, StringAt(launch, "kernel"), &Total::kernel);
    if (total == totals.end()) total = totals.insert(total, {StringAt(launch, "kernel")});
    total->duration += launch.at("duration_us").get<double>();
    for (const auto& [pipe, load] : launch.at("pipes").items()) total->busy[pipe] += load.at("busy_us").get<double>();
  }
  return totals;
}

}  // namespace

std::string AsSummary(const std::string& profile) {
  const Value whole = Value::parse(AsReport(profile));
  const Value& launches = whole["launches"];
  std::string text = launches.empty() ? "no kernel was launched\n" : "";
  for (auto launch = launches.begin(); launch != launches.end();) {
    const auto other = std::find_if(launch, launches.end(), [&](const Value& next) { return next != *launch; });
    text += fmt::format("{} on {}, Block Num {}{}\n", StringAt(*launch, "kernel"), StringAt(*launch, "chip"),
                        (*launch)["blocks"].get<int>(),
                        other - launch > 1 ? fmt::format(", each of {} equal launches", other - launch) : "");
    text += Counts(*launch) + Estimates(*launch);
    launch = other;
  }
  if (const size_t leftOut = whole["launches_left_out"]; leftOut != 0)
    text += fmt::format("{} later launches are left out\n", leftOut);
  return text;
}

std::string ReadOldReport(const fs::path& path) try {
  std::string text = ReadFile(path);
  if (const Value format = Value::parse(text).at("format"); format != 1)
    throw Error("--compare: {} has format {}, but this asctwin reads format 1", path.string(), format.dump());
  TotalsOf(text);
  return text;
} catch (const Value::exception& error) {
  throw Error("--compare takes the --report of an earlier profile, but {} is none: {}", path.string(), error.what());
}

Comparison Compare(const std::string& old, const std::string& profile) {
  std::vector<Total> before = TotalsOf(old);
  Comparison result{"Estimates, before and now\n", 0};
  const auto row = [&](const std::string& name, double was, double is) {
    const double percent = was > 0 ? 100 * (is / was - 1) : 0;
    result.text += fmt::format("  {:<24}{:>14.2f} ->{:>14.2f} us{}\n", name, was, is,
                               was > 0 ? fmt::format(" ({:+.1f}%)", percent) : "");
    return percent;
  };
  Total allBefore{"all launches"};
  for (const Total& total : before) allBefore.duration += total.duration;
  double allNow = 0;
  for (const Total& now : TotalsOf(profile)) {
    allNow += now.duration;
    const auto was = std::ranges::find(before, now.kernel, &Total::kernel);
    if (was == before.end()) {
      row(now.kernel + " (new)", 0, now.duration);
      continue;
    }
    result.worstPercent = std::max(result.worstPercent, row(now.kernel, was->duration, now.duration));
    for (const auto& [pipe, busy] : now.busy) {
      if (busy != was->busy[pipe]) row("  pipe " + pipe, was->busy[pipe], busy);
    }
    before.erase(was);
  }
  for (const Total& gone : before) row(gone.kernel + " (gone)", gone.duration, 0);
  // A kernel that has been renamed or split still counts here.
  result.worstPercent = std::max(result.worstPercent, row(allBefore.kernel, allBefore.duration, allNow));
  return result;
}

}  // namespace asctwin::profile
