// Makes the object file of one build fit to be linked beside the other builds of the same source.
#pragma once

#include "toolchain/objects/object_file.h"

namespace asctwin {

// Points the thread sanitizer's calls, and those of memcpy and its kin, at the device's hooks.
void UseDeviceHooks(ObjectFile& file);

// Its functions and constants get `suffix` after their names, and its variables give way to those of the first build.
// Of its constructors, it keeps at most those that register its kernels.
void MakeTwin(ObjectFile& file, const std::string& suffix, bool keepsKernels);

}  // namespace asctwin
