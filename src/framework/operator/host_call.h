// Calls into an operator's host code, which may log, fail, throw or crash.
#pragma once

#include <functional>
#include <string>

#include "asctwin/host/ge_types.h"
#include "chip/chip.h"

namespace asctwin {

// Any failure is an Error with `code`, which quotes what the function logged. `what` is such as "the tiling of Relu".
void CallHost(const std::string& what, const Chip& chip, int code, const std::function<ge::graphStatus()>& function);

// Adds a reason to the host call in progress, or else prints it.
void LogError(const char* where, const std::string& reason);

// The chip of the host call in progress, or else the process's.
const Chip& ChipOfHostCall();

}  // namespace asctwin
