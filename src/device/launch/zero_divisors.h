// The chip does not trap a division by zero, and shipped kernels take remainders by zero that they never use.
#pragma once

#include <ucontext.h>

#include "base/source_location.h"

namespace asctwin {

// For a division at `site` that has trapped. If the source asks for a remainder there, this makes that the dividend and
// moves on to the next instruction. Otherwise it changes nothing, and returns false.
bool CompleteRemainder(Site site, mcontext_t& machine);

}  // namespace asctwin
