// The folder that a package is written to. It may also hold files of the user's, and those are never touched.
#pragma once

#include <set>

#include "base/files.h"

namespace asctwin {

class PackageFolder {
 public:
  // An Error unless the folder is missing, empty or a package.
  explicit PackageFolder(const fs::path& folder);

  // Where to put the new package together. Nothing changes in the folder until it is whole.
  fs::path Draft() const { return scratch_.Path() / "package"; }
  const fs::path& Scratch() const { return scratch_.Path(); }

  // Puts the draft's files in the place of those that an earlier build wrote. If that would harm any other file, or
  // one of the build's `inputs`, it is an Error and nothing changes.
  void Publish(const std::set<fs::path>& inputs) const;

 private:
  const fs::path folder_;
  const ScratchFolder scratch_;
};

}  // namespace asctwin
