#include "check/report/sarif.h"

#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "check/report/fingerprint.h"

namespace asctwin {
namespace {

using Json = nlohmann::ordered_json;

bool IsOwnSarif(const fs::path& file) {
  const Json content = Json::parse(ReadFile(file), nullptr, false);
  const Json::json_pointer tool("/runs/0/tool/driver/name");
  return content.contains(tool) && content[tool] == "asctwin";
}

std::string PercentEncoded(const fs::path& path) {
  std::string text;
  for (const unsigned char byte : path.native()) {
    const bool isPlain = byte < 128 && (std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != text.npos);
    text += isPlain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return text;
}

// In SARIF, a text in brackets starts a link, and one in braces stands for an argument.
Json MessageOf(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == '\\') escaped += '\\';
    escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return {{"text", escaped}};
}

// Code hosts want paths from the root of the repository.
Json LocationOf(const Json& entry) {
  const fs::path file = entry["file"].get<std::string>();
  const auto relative = PathInRepository(file);
  const Json artifact = relative ? Json{{"uri", PercentEncoded(*relative)}, {"uriBaseId", "%SRCROOT%"}}
                                 : Json{{"uri", "file://" + PercentEncoded(fs::absolute(file).lexically_normal())}};
  return {{"physicalLocation", {{"artifactLocation", artifact}, {"region", {{"startLine", entry["line"]}}}}}};
}

Json ResultOf(const Json& finding) {
  const std::string message = finding["message"], help = finding["help"];
  Json result = {{"ruleId", finding["kind"]},
                 {"level", finding["severity"]},
                 {"message", MessageOf(help.empty() ? message : message + "\nhelp: " + help)},
                 {"occurrenceCount", std::max<uint64_t>(finding["count"].get<uint64_t>(), 1)},
                 {"partialFingerprints", {{"asctwin/v1", finding["fingerprint"]}}}};
  if (finding["line"] > 0) result["locations"].push_back(LocationOf(finding));
  const auto relate = [&](const Json& entry, const std::string& text) {
    if (entry["line"] <= 0) return;
    Json& related = result["relatedLocations"];
    Json location = LocationOf(entry);
    location.update({{"id", related.size()}, {"message", MessageOf(text)}});
    related.push_back(location);
  };
  for (const Json& remark : finding["related"]) relate(remark, remark["message"]);
  for (const Json& caller : finding["called_from"]) relate(caller, "called from here");
  return result;
}

}  // namespace

constexpr OutputKind kSarif{"a SARIF file of asctwin's", IsOwnSarif};

std::string AsSarif(const std::string& report) {
  const Json content = Json::parse(report);
  Json results = Json::array(), rules = Json::array();
  for (const Json& finding : content["findings"]) {
    results.push_back(ResultOf(finding));
    const Json rule = {{"id", finding["kind"]}, {"shortDescription", {{"text", finding["kind"]}}}};
    if (std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
  }
  const Json run = {{"tool", {{"driver", {{"name", "asctwin"}, {"rules", rules}}}}}, {"results", results}};
  const Json log = {
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  return log.dump(2) + "\n";
}

}  // namespace asctwin
