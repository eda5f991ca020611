// How the checked build of a kernel tells the device where it has put its tiling data.
#pragma once

#include <cstddef>

#include "asctwin/abi/instructions.h"

namespace asctwin {

// A kernel's own copy of its tiling data, while that is in scope.
struct TilingCopy {
  const void* address;
  size_t bytes;
  const void* source;
  TilingCopy* outer = nullptr;
};

// Ends the launch if `source` is device memory other than the operator's tiling data.
void RequireTilingSource(const void* source);
// Loads from the copy are checked between these two calls.
void WatchTilingCopy(TilingCopy& copy);
void ForgetTilingCopy(const TilingCopy& copy);

}  // namespace asctwin
