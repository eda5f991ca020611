// For code of asctwin's own that writes device memory through its address, as the PyTorch device does.
#pragma once

#include <cstdint>

namespace asctwin {

bool IsChecking();

// The checker takes these bytes as defined from now on.
void NoteWritten(const void* address, uint64_t bytes);

}  // namespace asctwin
