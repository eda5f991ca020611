#include "check/report/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "check/report/fingerprint.h"

namespace asctwin {
namespace {

// The template arguments of an expression library fill pages.
std::string Shortened(const std::string& function) {
  constexpr size_t kMostLetters = 100;
  const size_t arguments = function.find('<');
  return function.size() > kMostLetters && arguments != std::string::npos ? function.substr(0, arguments) + "<...>"
                                                                          : function;
}

using Json = nlohmann::ordered_json;

constexpr int kReportFormat = 1;
constexpr std::string_view kKindNames[] = {"out-of-bounds", "misaligned",       "bad-argument",    "local-memory-full",
                                           "uninitialized", "unwritten-output", "pipe-race",       "core-race",
                                           "stream-race",   "flag-misuse",      "queue-misuse",    "deadlock",
                                           "bad-handle",    "timeout",          "not-device-code", "leak",
                                           "state-left",    "redundant-sync"};

std::string_view NameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

class Page {
 public:
  explicit Page(bool colour) : colour_(colour) {}

  void Entry(Site site, std::span<const SourceLocation> chain, std::string_view label, std::string_view text) {
    const std::string where = !chain.empty()    ? fmt::format("{}:{}", chain[0].file, chain[0].line)
                              : site != nullptr ? Describe(site)
                                                : "asctwin";
    const char* hue = label == "error" ? "1;31" : label == "warning" ? "1;35" : "1;36";
    text_ += fmt::format("{} {} {}\n", Paint("1", where + ":"), Paint(hue, fmt::format("{}:", label)),
                         label == "note" ? std::string(text) : Paint("1", text));
    if (chain.empty()) return;
    if (const std::string line = SourceLine(chain[0]); !line.empty())
      text_ += fmt::format("{:>6} | {}\n", chain[0].line, line);
    for (size_t i = 1; i < chain.size(); ++i) {
      Detail("in", fmt::format("{}, called at {}:{}", Shortened(chain[i - 1].function), chain[i].file, chain[i].line));
    }
  }

  void Detail(std::string_view label, std::string_view text) {
    text_ += fmt::format("       = {} {}\n", Paint("1;32", label), text);
  }
  std::string Text() && { return std::move(text_); }

 private:
  std::string Paint(std::string_view hue, std::string_view text) const {
    return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", hue, text) : std::string(text);
  }

  bool colour_;
  std::string text_;
};

void AddLocation(Json& entry, std::span<const SourceLocation> chain) {
  entry["file"] = chain.empty() ? "" : chain[0].file;
  entry["line"] = chain.empty() ? 0 : chain[0].line;
  entry["function"] = chain.empty() ? "" : chain[0].function;
  entry["called_from"] = Json::array();
  for (size_t i = 1; i < chain.size(); ++i) {
    entry["called_from"].push_back({{"file", chain[i].file}, {"line", chain[i].line}, {"function", chain[i].function}});
  }
}

}  // namespace

std::string_view NameOf(FaultKind kind) { return kKindNames[static_cast<int>(kind)]; }

std::optional<FaultKind> FaultKindNamed(std::string_view name) {
  const auto* found = std::find(std::begin(kKindNames), std::end(kKindNames), name);
  return found != std::end(kKindNames) ? std::optional(static_cast<FaultKind>(found - kKindNames)) : std::nullopt;
}

Finding::Finding(Fault cause)
    : fault(std::move(cause)), chain(fault.place ? std::vector{*fault.place} : Locate(fault.site)) {
  for (const Remark& remark : fault.related) related.push_back(Locate(remark.site));
}

bool Finding::HasTwoSides() const {
  return (fault.kind == FaultKind::PipeRace || fault.kind == FaultKind::CoreRace) && !related.empty();
}

std::string Finding::Identity() const {
  const auto line = [](Site site, std::span<const SourceLocation> calls) {
    return calls.empty() ? fmt::format("{}", site) : fmt::format("{}:{}", calls[0].file, calls[0].line);
  };
  std::string identity = fmt::format("{} {} {}", NameOf(fault.kind), line(fault.site, chain), fault.subject);
  return HasTwoSides() ? identity + line(fault.related[0].site, related[0]) : identity;
}

std::string Finding::Render(bool colour) const {
  Page page(colour);
  page.Entry(fault.site, chain, NameOf(fault.severity), fmt::format("{} [{}]", fault.message, NameOf(fault.kind)));
  if (fault.core != Fault::kHost) {
    std::string repeats = count > 1 ? fmt::format("; {} times in all", count) : "";
    if (cores.size() > 1) repeats += fmt::format(", on {} cores", cores.size());
    page.Detail("on", fmt::format("core {}{}", fault.core, repeats));
  }
  for (size_t i = 0; i < related.size(); ++i)
    page.Entry(fault.related[i].site, related[i], "note", fault.related[i].text);
  if (!fault.remedy.empty()) page.Detail("help:", fault.remedy);
  return std::move(page).Text();
}

std::string ToJson(std::span<const Finding> findings) {
  Json report = {{"format", kReportFormat}, {"findings", Json::array()}};
  for (const Finding& finding : findings) {
    const Fault& fault = finding.fault;
    Json entry = {{"kind", NameOf(fault.kind)}, {"severity", NameOf(fault.severity)}, {"message", fault.message}};
    AddLocation(entry, finding.chain);
    entry["related"] = Json::array();
    for (size_t i = 0; i < finding.related.size(); ++i) {
      Json remark = {{"message", fault.related[i].text}};
      AddLocation(remark, finding.related[i]);
      entry["related"].push_back(remark);
    }
    entry["help"] = fault.remedy;
    entry["count"] = finding.count;
    entry["cores"] = finding.cores;
    entry["fingerprint"] = FingerprintOf(finding);
    report["findings"].push_back(entry);
  }
  // A path need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace asctwin
