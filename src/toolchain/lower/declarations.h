// Finds the names of the variables that a place in a device function can see. It leaves out what it cannot read.
#pragma once

#include <set>
#include <string_view>

#include "toolchain/lower/device_code.h"

namespace asctwin {

// The function's parameters, its local variables at `place`, and the data members of its class and of that class's
// plain bases. Constants, static variables and those in on-chip memory are not among them.
std::set<std::string_view> VariablesAt(const DeviceCode& code, const DeviceFunction& function, size_t place);

}  // namespace asctwin
