#include "toolchain/lower/line_markers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace asctwin {

void ForEachMarker(std::string_view preprocessed, const std::function<void(const LineMarker&)>& visit) {
  for (size_t at = 0, end = 0; (at = preprocessed.find('#', end)) != std::string_view::npos;) {
    end = std::min(preprocessed.find('\n', at), preprocessed.size());
    const std::string_view line = preprocessed.substr(at, end - at);
    if (at != 0 && preprocessed[at - 1] != '\n') continue;
    if (line.size() < 3 || !line.starts_with("# ") || std::isdigit(static_cast<unsigned char>(line[2])) == 0 ||
        line.find('"') == std::string_view::npos)
      continue;
    std::string name;
    for (size_t i = line.find('"') + 1; i < line.size() && line[i] != '"'; ++i) {
      if (line[i] != '\\' || ++i == line.size()) {
        name += line[std::min(i, line.size() - 1)];
      } else if (std::isdigit(static_cast<unsigned char>(line[i])) != 0) {
        name += static_cast<char>(std::stoi(std::string(line.substr(i, 3)), nullptr, 8));
        i += 2;
      } else {
        name += line[i] == 'n' ? '\n' : line[i] == 't' ? '\t' : line[i];
      }
    }
    visit(LineMarker{line, std::atoi(line.data() + 2), std::move(name)});
  }
}

std::set<fs::path> FilesOf(std::string_view preprocessed) {
  std::set<std::string> names;
  ForEachMarker(preprocessed, [&](const LineMarker& marker) { names.insert(marker.file); });
  std::set<fs::path> files;
  for (const std::string& name : names) {
    if (fs::is_regular_file(name)) files.insert(name);
  }
  return files;
}

std::set<fs::path> UsersFilesOf(std::string_view preprocessed) {
  std::set<fs::path> files = FilesOf(preprocessed);
  ForEachMarker(preprocessed, [&](const LineMarker& marker) {
    if (marker.EntersSystemHeader()) files.erase(marker.file);
  });
  return files;
}

std::vector<std::string_view> UsersPartsOf(std::string_view preprocessed) {
  std::set<std::string> systemHeaders;
  std::vector<std::string_view> parts;
  const char* start = nullptr;
  ForEachMarker(preprocessed, [&](const LineMarker& marker) {
    if (start != nullptr) parts.emplace_back(start, marker.text.data());
    if (marker.EntersSystemHeader()) systemHeaders.insert(marker.file);
    start = systemHeaders.contains(marker.file) ? nullptr : marker.text.end();
  });
  if (start != nullptr) parts.emplace_back(start, preprocessed.end());
  return parts;
}

SourceLocation LocationIn(std::string_view preprocessed, std::string_view token) {
  LineMarker last{preprocessed.substr(0, 0), 2, ""};
  ForEachMarker({preprocessed.data(), token.data()}, [&](const LineMarker& marker) { last = marker; });
  return {last.file, last.line - 1 + static_cast<int>(std::count(last.text.end(), token.data(), '\n'))};
}

std::string PlaceIn(std::string_view preprocessed, std::string_view token) {
  const SourceLocation location = LocationIn(preprocessed, token);
  return fmt::format("{}:{}", location.file, location.line);
}

}  // namespace asctwin
