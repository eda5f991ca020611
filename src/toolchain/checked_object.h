// Turns what the compiler's thread sanitizer makes of a source into a checked build.
#pragma once

#include "device/files.h"

namespace asctwin {

// Points the object's sanitizer calls, and its memcpy and kin, at the device's hooks.
//
// A twin can then be linked beside the plain object of the same source: its functions get names of their own, its
// variables give way to the plain ones, and it keeps no constructor but the one that registers its launches.
void FinishCheckedObject(const fs::path& object, bool isTwin);

}  // namespace asctwin
