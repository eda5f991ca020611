// The rules of a kernel that reads its operator's tiling data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "asctwin/abi/tiling_data.h"
#include "base/source_location.h"

namespace asctwin {

class Core;

// What a checked launch of an operator knows of its tiling data.
struct LaunchTiling {
  const void* address = nullptr;
  size_t bytes = 0;
  std::vector<size_t> unsetFields = {};  // The offsets at which they start, in order.
};

// For an access through a raw pointer, which may be to the tiling data or to one of the core's copies of it.
void CheckTilingAccess(Core& core, const void* address, uint64_t bytes, bool writes, Site site);

}  // namespace asctwin
