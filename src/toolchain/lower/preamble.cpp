#include "toolchain/lower/preamble.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace asctwin {
namespace {

constexpr std::string_view kEndMark = "# 1 \"<end of the preamble>\"\n";

struct Stretch {
  bool IsBlank() const { return body.find_first_not_of(" \t\r\n") == std::string_view::npos; }

  LineMarker marker;
  std::string_view body;
  bool isSystem;
  bool leavesSystem;
};

std::vector<Stretch> StretchesOf(std::string_view text) {
  std::vector<Stretch> stretches;
  std::vector<bool> isSystem = {false};
  ForEachMarker(text, [&](const LineMarker& marker) {
    if (!stretches.empty()) stretches.back().body = {stretches.back().marker.text.end(), marker.text.begin()};
    const bool wasSystem = isSystem.back();
    if (marker.Enters()) isSystem.push_back(wasSystem || marker.EntersSystemHeader());
    if (marker.Returns() && isSystem.size() > 1) isSystem.pop_back();
    stretches.push_back({marker, {marker.text.end(), text.end()}, isSystem.back(), wasSystem && !isSystem.back()});
  });
  return stretches;
}

// The markers that lead through the same includes to the place where the last stretch starts.
std::string MarkersUpTo(std::span<const Stretch> stretches) {
  struct Open {
    std::string_view file;
    int64_t line;
  };
  std::vector<Open> open(1);
  for (const auto& [marker, body, isSystem, leavesSystem] : stretches) {
    if (marker.Enters()) open.emplace_back();
    if (marker.Returns() && open.size() > 1) open.pop_back();
    const bool isLast = &marker == &stretches.back().marker;
    open.back() = {marker.QuotedFile(), marker.line + (isLast ? 0 : std::ranges::count(body, '\n') - 1)};
  }
  std::string markers;
  for (const auto& [file, line] : open)
    markers += fmt::format("{}# {} {}\n", markers.empty() ? "" : fmt::format("# 1 {} 1\n", file), line, file);
  markers.pop_back();
  return markers;
}

}  // namespace

size_t FindPreamble(const DeviceCode& code, bool keepsWarnings) {
  constexpr size_t kLeastBytes = 256 << 10;
  const Tokens& tokens = code.tokens;
  const auto firstOfUsers = std::ranges::find_if(
      code.functions, [&](const DeviceFunction& function) { return code.IsUsers(function.keyword); });
  const size_t limit = firstOfUsers != code.functions.end() ? firstOfUsers->start : 0;
  const std::vector<Stretch> stretches = StretchesOf(code.text);
  size_t best = 0;
  size_t systemBytes = 0;
  int depth = 0;
  for (size_t i = 0, token = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    for (; token < tokens.size() && tokens[token].data() < stretch.marker.text.data(); ++token)
      depth += Nesting(tokens[token]);
    if (token > limit) break;
    // A small header after the large ones would only make the preamble differ from other sources'.
    if (stretch.leavesSystem && systemBytes >= kLeastBytes && depth == 0 &&
        (tokens[token - 1] == ";" || tokens[token - 1] == "}"))
      best = i;
    systemBytes = stretch.isSystem ? systemBytes + stretch.body.size() : 0;
    if (keepsWarnings && !stretch.isSystem && !stretch.IsBlank()) break;
  }
  return best;
}

std::string WithPreamble(std::string_view preprocessed, size_t markers, const fs::path& scratch) {
  const std::vector<Stretch> stretches = StretchesOf(preprocessed);
  if (markers == 0 || markers >= stretches.size() || !stretches[markers].leavesSystem) return std::string(preprocessed);
  constexpr std::string_view kReturn = "# 1 \"<preamble>\" 2\n";
  std::string text = "# 1 \"<preamble>\"\n";
  for (const Stretch& stretch : std::span(stretches).first(markers)) {
    const LineMarker& marker = stretch.marker;
    if (stretch.leavesSystem) text += kReturn;
    if (stretch.isSystem) {
      text.append(marker.text).append(stretch.body);
    } else if (!stretch.IsBlank()) {
      const bool isGenerated = marker.file.starts_with(scratch.native());
      text +=
          fmt::format("# {} {}{}", marker.line, isGenerated ? "\"<generated>\"" : marker.QuotedFile(), stretch.body);
    }
  }
  text.append(kReturn).append(kEndMark).append(MarkersUpTo(std::span(stretches).first(markers + 1)));
  return text.append(stretches[markers].marker.text.end(), preprocessed.end());
}

std::string_view WithoutPreamble(std::string_view text) {
  const size_t end = text.find(kEndMark);
  return text.substr(end != std::string_view::npos ? end + kEndMark.size() : 0);
}

std::string_view PreambleOf(std::string_view text) {
  const size_t end = text.find(kEndMark);
  return text.substr(0, end != std::string_view::npos ? end : 0);
}

}  // namespace asctwin
