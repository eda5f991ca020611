#include "check/report/fingerprint.h"

#include <fmt/format.h>

#include <cctype>
#include <fstream>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace asctwin {
namespace {

// A formatter may change the spaces of a line, and its author the comment at its end.
std::string CodeOf(std::string line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  line = line.substr(0, line.find("//"));
  std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return line;
}

// Lines that read alike are told apart by their order, counted from where their function was last named.
std::string CodeAndOrdinal(const SourceLocation& location, const std::string& function) {
  std::ifstream file(location.file, std::ios::binary);
  std::map<std::string, int> seen;
  std::string line;
  for (int number = 0; number < location.line; ++number) {
    // Without the source, only the line's number is left.
    if (!std::getline(file, line)) return std::to_string(location.line);
    line = CodeOf(line);
    if (line.find(function + '(') != std::string::npos && !line.ends_with(';')) seen.clear();
    ++seen[line];
  }
  return fmt::format("{}\n{}", line, seen[line]);
}

// A finding may come again at each of a million launches, so a file is only read again if it has changed.
std::string Wherever(const SourceLocation& location) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::tuple<std::string, fs::file_time_type, int, std::string>, std::string>;
  const std::string function = location.function.substr(0, location.function.find('<'));
  const std::lock_guard lock(mutex);
  std::error_code isMissing;
  std::string& text = known[{location.file, fs::last_write_time(location.file, isMissing), location.line, function}];
  if (!text.empty()) return text;
  const fs::path path = PathInRepository(location.file).value_or(fs::path(location.file).filename());
  return text = fmt::format("{}\n{}\n{}\n", path.string(), function, CodeAndOrdinal(location, function));
}

// Sizes and addresses differ from run to run.
std::string WithoutNumbers(std::string_view text) {
  std::string words;
  bool isInNumber = false;
  for (const unsigned char letter : text) {
    isInNumber = std::isdigit(letter) != 0 || (isInNumber && std::isalpha(letter) != 0);
    if (!isInNumber) words += static_cast<char>(letter);
  }
  return words;
}

// The standard library's hash may differ between its versions.
uint64_t Fnv1a(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

}  // namespace

std::optional<fs::path> PathInRepository(const fs::path& file) {
  const fs::path whole = file.empty() ? file : fs::absolute(file).lexically_normal();
  for (fs::path folder = whole; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (std::error_code ignored; fs::exists(folder / ".git", ignored)) return whole.lexically_relative(folder);
  }
  return std::nullopt;
}

std::string FingerprintOf(const Finding& finding) {
  const Fault& fault = finding.fault;
  std::string text = fmt::format("{} {}\n", NameOf(fault.kind), fault.severity == Severity::Error);
  // A fault that brings its own place has that place's path as its subject.
  if (!fault.place) text += WithoutNumbers(fault.subject);
  text += finding.chain.empty() ? WithoutNumbers(fault.message) : Wherever(finding.chain[0]);
  if (finding.HasTwoSides() && !finding.related[0].empty()) text += Wherever(finding.related[0][0]);
  return fmt::format("{:016x}", Fnv1a(text));
}

std::set<std::string> ReadBaseline(std::string_view option, const fs::path& report) {
  if (!fs::is_regular_file(report)) throw Error("{} must name a report, but there is no {}", option, report.string());
  const nlohmann::json content = nlohmann::json::parse(ReadFile(report), nullptr, false);
  if (content.is_discarded()) throw Error("{} must name a report, but {} is not valid JSON", option, report.string());
  if (!content.contains("format") || !content.contains("findings") || !content["findings"].is_array())
    throw Error("{} must name a file that --report has written, but {} is none", option, report.string());
  std::set<std::string> fingerprints;
  for (const nlohmann::json& finding : content["findings"]) {
    if (!finding.contains("fingerprint") || !finding["fingerprint"].is_string()) {
      throw Error("{} needs a fingerprint in each finding, but {} is from before those; write it again with --report",
                  option, report.string());
    }
    fingerprints.insert(finding["fingerprint"].get<std::string>());
  }
  return fingerprints;
}

}  // namespace asctwin
