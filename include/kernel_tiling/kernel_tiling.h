#pragma once

// The vendor declares the tiling structs of its high-level APIs here. Most kernels only need the integer types.
#include <cstdint>
