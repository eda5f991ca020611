// For code of asctwin's own that uses device memory through its address, as the PyTorch device does.
#pragma once

#include <cstdint>

namespace asctwin {

bool IsChecking();

// From now on, which bytes of device memory nothing has written is also followed while the checker is off, since a
// later call may turn it on.
void TrackUnwrittenMemory();
bool HoldsUnwritten(const void* address, uint64_t bytes);
// The checker takes these bytes as defined from now on.
void NoteWritten(const void* address, uint64_t bytes);

}  // namespace asctwin
