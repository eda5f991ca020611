// Quick looks at the tokens that decide whether a source needs its syntax tree, which takes as long as a third of a
// compile to make. A wrong yes only costs that time.
#pragma once

#include "toolchain/lower/device_code.h"

namespace asctwin {

bool MayDeclareOnChipVariables(const DeviceCode& code);
bool MayPoll(const DeviceCode& code);
bool MayUseWarps(const DeviceCode& code);

// Whether this token is the `while` or `for` of a loop that could wait for something. A `for` that goes over a range,
// or steps a counter which it also tests, cannot, and is left free to be vectorised.
bool MayGoOnForever(const Tokens& tokens, size_t keyword);

}  // namespace asctwin
