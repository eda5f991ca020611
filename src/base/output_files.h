// Guards the files that a user names as outputs, since a forgotten or mistyped value may name something precious.
#pragma once

#include <vector>

#include "base/files.h"

namespace asctwin {

// A kind of file that asctwin writes. An output only ever replaces an empty file, or one of its own kind.
struct OutputKind {
  std::string_view name;  // Such as "a report".
  bool (*isOne)(const fs::path& file);
};

bool StartsWith(const fs::path& file, std::string_view magic);

// An Error unless `option` can write `path` without harming another kind of file or one of `inputs`.
void RequireOutput(std::string_view option, const fs::path& path, const OutputKind& kind,
                   const std::vector<fs::path>& inputs = {});

// An Error if two of these would be written to one file.
void RequireDistinct(const std::vector<fs::path>& outputs);

}  // namespace asctwin
