// The environment variables that steer the device. Each is read once; a bad value is an Error.
#pragma once

#include <optional>
#include <string>

namespace asctwin {

// Empty counts as not set.
std::optional<std::string> Environment(const char* name);

// Those that this process may use.
int UsableProcessors();
// ASCTWIN_THREADS, or else the usable processors.
int ThreadCount();
// ASCTWIN_TIMEOUT. 0 means none.
double TimeoutSeconds();

}  // namespace asctwin
