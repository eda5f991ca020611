// Reads the calls in a project's CMake files without running them. Only `set` has an effect; conditions have none.
#pragma once

#include <string_view>

#include "toolchain/process.h"

namespace asctwin {

struct CMakeCall {
  // The words after `keyword`, up to the next word in capitals.
  Arguments After(std::string_view keyword) const;
  // The one word after `keyword`, even if it is in capitals. Empty if there is none.
  std::string ValueOf(std::string_view keyword) const;

  std::string name;  // In lower case.
  Arguments words;
};

std::vector<CMakeCall> ReadCMakeCalls(std::string_view text);

}  // namespace asctwin
