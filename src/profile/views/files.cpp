#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/source_location.h"
#include "profile/views/views.h"

namespace asctwin::profile {
namespace {

using Document = nlohmann::ordered_json;

constexpr std::string_view kPageStart = "<!doctype html><!-- A profile by asctwin. -->";

bool HasKeys(const fs::path& file, const char* first, const char* second) {
  const Document content = Document::parse(ReadFile(file), nullptr, false);
  return content.contains(first) && content.contains(second);
}

std::string TextOf(const Document& document, int indent) {
  return document.dump(indent, ' ', false, Document::error_handler_t::replace) + '\n';
}

// The lines that did work, and a few around each.
Document SourcesOf(const Document& profile) {
  constexpr int kContext = 3;
  std::map<std::string, std::set<int>> wanted;
  for (const Document& launch : profile["launches"]) {
    for (const char* list : {"lines", "advice"}) {
      for (const Document& entry : launch[list]) {
        const int line = entry["line"];
        for (int near = std::max(line - kContext, 1); line != 0 && near <= line + kContext; ++near)
          wanted[entry["file"]].insert(near);
      }
    }
  }
  Document sources = Document::object();
  for (const auto& [file, lines] : wanted) {
    for (const int line : lines) sources[file].push_back({line, SourceLine({file, line})});
  }
  return sources;
}

}  // namespace

constexpr OutputKind kProfileReport{"a profile of asctwin's",
                                    [](const fs::path& file) { return HasKeys(file, "format", "launches"); }};
constexpr OutputKind kProfileTrace{"a trace of asctwin's",
                                   [](const fs::path& file) { return HasKeys(file, "asctwin", "traceEvents"); }};
constexpr OutputKind kProfilePage{"a profile's page",
                                  [](const fs::path& file) { return StartsWith(file, kPageStart); }};

std::string AsReport(const std::string& profile) {
  return TextOf(Document::parse(profile,
                                [](int, Document::parse_event_t event, const Document& key) {
                                  return event != Document::parse_event_t::key || key != "timeline";
                                }),
                2);
}

// A core is a process, and each of its pipes a thread. The launches follow one another.
std::string AsTrace(const std::string& profile) {
  Document events = Document::array();
  std::map<std::string, size_t> cores;
  std::map<std::pair<size_t, std::string>, size_t> rows;
  const auto name = [&](const char* what, size_t core, size_t row, const std::string& text) {
    events.push_back({{"ph", "M"}, {"name", what}, {"pid", core}, {"tid", row}, {"args", {{"name", text}}}});
  };
  name("process_name", 0, 0, "Launches (estimated times)");
  double origin = 0;
  const Document whole = Document::parse(profile);
  for (const Document& launch : whole["launches"]) {
    const Document timeline = launch.value("timeline", Document{{"is_whole", false}, {"cores", Document::array()}});
    events.push_back({{"ph", "X"},
                      {"name", launch["kernel"]},
                      {"pid", 0},
                      {"tid", 0},
                      {"ts", origin},
                      {"dur", launch["duration_us"]},
                      {"args", {{"bound_by", launch["bound_by"]}, {"has_every_instruction", timeline["is_whole"]}}}});
    for (const Document& core : timeline["cores"]) {
      const auto [process, isNewCore] = cores.try_emplace(core["core"], cores.size() + 1);
      if (isNewCore) name("process_name", process->second, 0, process->first);
      for (const Document& slice : core["slices"]) {
        const auto [row, isNewRow] = rows.try_emplace({process->second, slice[0]}, rows.size() + 1);
        if (isNewRow) name("thread_name", process->second, row->second, slice[0]);
        const Document& source = timeline["sources"][slice[4].get<size_t>()];
        events.push_back(
            {{"ph", "X"},
             {"name", slice[1]},
             {"pid", process->second},
             {"tid", row->second},
             {"ts", origin + slice[2].get<double>()},
             {"dur", slice[3]},
             {"args",
              {{"source", fmt::format("{}:{}", source["file"].get<std::string>(), source["line"].get<int>())}}}});
      }
    }
    origin += launch["duration_us"].get<double>();
  }
  return TextOf({{"asctwin", {{"format", 1}}}, {"displayTimeUnit", "ns"}, {"traceEvents", std::move(events)}}, -1);
}

std::string AsPage(const std::string& profile, std::string page) {
  Document data = Document::parse(profile);
  data["sources"] = SourcesOf(data);
  // Within a script element, only this character can start markup.
  std::string text;
  for (const char character : TextOf(data, -1)) character == '<' ? text += "\\u003c" : text += character;
  constexpr std::string_view kPlaceholder = "PROFILE_GOES_HERE";
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), text);
}

}  // namespace asctwin::profile
