// Which files and lines a preprocessed text comes from.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/source_location.h"

namespace asctwin {

// Such as `# 12 "file.h" 1 3`.
struct LineMarker {
  std::string_view Flags() const { return text.substr(text.rfind('"') + 1); }
  std::string_view QuotedFile() const { return text.substr(text.find('"'), text.rfind('"') + 1 - text.find('"')); }
  bool Enters() const { return Flags().starts_with(" 1"); }
  bool Returns() const { return Flags().starts_with(" 2"); }
  bool EntersSystemHeader() const { return Flags().starts_with(" 1 3"); }

  std::string_view text;
  int line;
  std::string file;
};
void ForEachMarker(std::string_view preprocessed, const std::function<void(const LineMarker&)>& visit);

// The files that the line markers name, as they spell them.
std::set<fs::path> FilesOf(std::string_view preprocessed);
// The same, without system headers.
std::set<fs::path> UsersFilesOf(std::string_view preprocessed);
// The stretches of text that are not from system headers, which asctwin's own are too.
std::vector<std::string_view> UsersPartsOf(std::string_view preprocessed);
SourceLocation LocationIn(std::string_view preprocessed, std::string_view token);
// "file:line"
std::string PlaceIn(std::string_view preprocessed, std::string_view token);

}  // namespace asctwin
