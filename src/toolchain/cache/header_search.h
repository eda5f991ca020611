// Where the preprocessor looks for headers. A compiler only says which files it has read, and not where it found none.
#pragma once

#include <set>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

// The headers that some code names, going by its directives alone, whether or not their conditions hold.
struct HeaderNames {
  explicit HeaderNames(std::string_view code);

  struct Name {
    std::string path;
    bool isQuoted;
  };
  // What #include and __has_include spell out.
  std::vector<Name> spelled;
  // Whether one of them takes a macro instead.
  bool hasComputed = false;
  // The words of other directives that such a macro may stand for.
  Arguments possible;
};

// The folders of CPATH and CPLUS_INCLUDE_PATH.
std::vector<fs::path> EnvironmentIncludes();

// Every path at which a file, by coming or going, could change what a compile with `flags` sees. There may be more
// than the compiler has really tried. `read` are the files that it has read.
std::set<fs::path> PathsSought(const std::set<fs::path>& read, const Arguments& flags,
                               const std::vector<fs::path>& systemIncludes);

}  // namespace asctwin
