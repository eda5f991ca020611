// Tiling data as the kernel's own struct names it.
#pragma once

#include <cstddef>
#include <span>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

// One "name = value" for each field. `kernel` is a variant built with full debug information. Where it does not load a
// struct of this size, the data is shown as 32-bit words.
Arguments DescribeTilingData(const fs::path& kernel, std::span<const std::byte> data);

}  // namespace asctwin
