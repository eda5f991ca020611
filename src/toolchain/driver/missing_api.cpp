#include "toolchain/driver/missing_api.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include "toolchain/cache/cache.h"

namespace asctwin {
namespace {

constexpr size_t kMostNamed = 5;
constexpr std::string_view kOpbase = "opbase";

// How clang and g++ say that a name is unknown. It stands between the two texts.
constexpr std::pair<std::string_view, std::string_view> kWordings[] = {
    {"error: '", "' file not found"},
    {"error: ", ": No such file or directory"},
    {"member named '", "'"},
    {"no type named '", "'"},
    {"no template named '", "'"},
    {"undeclared identifier '", "'"},
    {"unknown type name '", "'"},
    {"error: '", "' is not a member of"},
    {"error: '", "' was not declared"},
    {"error: '", "' has not been declared"},
    {"error: '", "' does not name a"},
    {"error: '", "' in namespace"},
    {"no arguments to '", "' that depend"},
    {"error: '", "' is not a template"},
    {"error: '", "' is not a class or namespace"},
    {"error: '", "' is not a namespace-name"},
    {"undefined reference to `", "("},
};

std::string WithPlainQuotes(std::string text) {
  for (const std::string_view quote : {"\u2018", "\u2019"}) {
    for (size_t at = 0; (at = text.find(quote, at)) != std::string::npos;) text.replace(at, quote.size(), 1, '\'');
  }
  return text;
}

Arguments UnknownNames(const std::string& complaint) {
  Arguments names;
  std::istringstream lines(complaint);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") == std::string::npos && line.find("undefined reference") == std::string::npos) continue;
    line = WithPlainQuotes(line);
    for (const auto& [before, after] : kWordings) {
      const size_t start = line.find(before);
      const size_t end = start == std::string::npos ? start : line.find(after, start + before.size());
      if (end == std::string::npos) continue;
      std::string name = line.substr(start + before.size(), end - start - before.size());
      name.erase(0, name.rfind(':') + 1);
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return names;
}

// By name, the part of the vendor's software that has it. That is empty where the name says enough.
std::map<std::string, std::string> ReadVendorNames() {
  const fs::path path = ToolkitHome() / "share/asctwin/vendor_names.txt";
  std::map<std::string, std::string> names;
  std::istringstream lines(fs::exists(path) ? ReadFile(path) : "");
  std::string part;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#')) continue;
    if (line.starts_with("==")) {
      part = line.substr(std::min<size_t>(3, line.size()));
      continue;
    }
    std::istringstream words(line);
    for (std::string name; words >> name;) names.emplace(name, part);
  }
  return names;
}

std::optional<std::string> PartWith(const std::string& name) {
  static const auto names = ReadVendorNames();
  // A folder stands for all headers in it.
  const auto found =
      names.find(name.ends_with(".h") && !names.contains(name) ? name.substr(0, name.find('/') + 1) : name);
  return found != names.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

std::string MissingApiNote(const std::string& complaint) {
  Arguments missing;
  for (const std::string& name : UnknownNames(complaint)) {
    const auto part = PartWith(name);
    // A complaint that mentions opbase's folders comes from a build that has a copy.
    if (part == kOpbase && complaint.find("pkg_inc/op_common/") == std::string::npos) {
      return fmt::format(
          "\nasctwin: {} is part of opbase. Clone https://gitcode.com/cann/opbase beside the repository, or name your "
          "copy with --opbase DIR",
          name);
    }
    if (part && part != kOpbase && missing.size() < kMostNamed)
      missing.push_back(part->empty() ? name : fmt::format("{} (of {})", name, *part));
  }
  if (missing.empty()) return "";
  return fmt::format("\nasctwin: {} {} not supported yet", fmt::join(missing, ", "),
                     missing.size() == 1 ? "is" : "are");
}

}  // namespace asctwin
