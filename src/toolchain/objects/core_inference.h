// Finds out which cores each kernel needs, from what its compiled code can reach.
#pragma once

#include "toolchain/objects/object_file.h"

namespace asctwin {

// Writes the answers into the kernels' KernelBuilds in `forAiv`. Both objects must have a section for each function,
// and they are the same one if the source was compiled once.
void InferCores(ObjectFile& forAiv, ObjectFile& forAic);

}  // namespace asctwin
