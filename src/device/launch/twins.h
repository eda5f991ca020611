// A source is compiled once for each kind of core, and once more for the checker. All of its builds end up in one
// object file, where the functions of each further build, or twin, have a suffix after their names.
#pragma once

#include <string>

namespace asctwin {

inline std::string TwinSuffix(bool isAic, bool isChecked) {
  return std::string(isAic ? ".aic" : "") + (isChecked ? ".checked" : "");
}

}  // namespace asctwin
