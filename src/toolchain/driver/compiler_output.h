// The file that `asctwin cc` has the compiler write. Compilers replace whatever is there, and remove it if they fail.
#pragma once

#include <vector>

#include "base/files.h"

namespace asctwin {

class CompilerOutput {
 public:
  // An Error if `path` holds something that the compiler has not written. `isText` is for -E, -S and lists of headers.
  CompilerOutput(std::string_view option, const fs::path& path, bool isText, const std::vector<fs::path>& inputs);
  // Puts the old file back, unless the new one has been kept.
  ~CompilerOutput();

  // What to tell the compiler, which would replace a symbolic link and not write through it.
  const fs::path& Path() const { return path_; }
  void Keep();

 private:
  fs::path Backup() const { return scratch_->Path() / "old"; }

  fs::path path_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace asctwin
