// The calls that a project's CMake files make, as CMake itself has evaluated them.
#pragma once

#include <string_view>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

struct CMakeCall {
  // The words after `keyword`, up to the next word in capitals.
  Arguments After(std::string_view keyword) const;
  // The one word after `keyword`, even if it is in capitals. Empty if there is none.
  std::string ValueOf(std::string_view keyword) const;

  std::string name;  // In lower case.
  Arguments words;
  std::string chip = {};  // What ASCEND_COMPUTE_UNIT was, if the files were run once for each chip.
};

// Reads the notes that share/cmake writes: on each line the name of a call and its words, as a CMake list.
std::vector<CMakeCall> ReadCMakeNotes(const fs::path& notes);

// Runs the CMakeLists.txt of those of these folders that have one, once for each family of chips. `variables` are set
// to ON. Nothing is built, downloaded or written.
std::vector<CMakeCall> RunCMakeFiles(const std::vector<fs::path>& folders, const Arguments& variables,
                                     const fs::path& root = {});

struct ConfiguredRepository {
  std::vector<CMakeCall> notes;
  std::string complaint;  // Empty unless CMake has stopped early.
};

// In the same way, configures the repository at `root` for one of its operators. share/cmake/read/repository lists the
// notes.
ConfiguredRepository ConfigureRepository(const fs::path& root, const fs::path& operatorFolder, const std::string& chip);

}  // namespace asctwin
