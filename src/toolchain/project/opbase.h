// The user's copy of the vendor's opbase, which holds the atvoss template library and base classes of tiling.
#pragma once

#include "toolchain/project/project.h"

namespace asctwin {

// Gives the project the headers and host sources of the copy that ASCTWIN_OPBASE names. Without that variable, it is
// the first of `candidates` that is one, if any is.
void AddOpbase(Project& project, const std::vector<fs::path>& candidates);

}  // namespace asctwin
