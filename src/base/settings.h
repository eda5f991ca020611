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
// The widest vectors that this processor has, or those of ASCTWIN_VECTOR_BITS if they are narrower: 128, 256 or 512.
int HostVectorBits();
// False under ASCTWIN_FAST_PATHS=0, with which tests compare the checker's fast paths with its plain ones.
bool TakesFastPaths();
// ASCTWIN_TIMEOUT. 0 means none.
double TimeoutSeconds();

}  // namespace asctwin
