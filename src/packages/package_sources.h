// A package's own copy of its sources.
#pragma once

#include <map>
#include <set>

#include "toolchain/project/project.h"

namespace asctwin {

// The files keep their places relative to each other, symbolic links included, so that each #include means the same.
class PackageSources {
 public:
  // Takes the files that the compiler has read, and all that other variants and chips may include.
  PackageSources(Project original, const std::set<fs::path>& read);

  const std::set<fs::path>& Files() const { return files_; }
  // Gives the project with the paths of the copy, relative to `folder`.
  Project CopyTo(const fs::path& folder) const;

 private:
  void Add(const fs::path& spelled);
  std::string TextOf(const fs::path& file) const;

  Project project_;
  std::set<fs::path> files_;
  std::set<fs::path> folders_;
  std::map<fs::path, fs::path> links_;
};

}  // namespace asctwin
