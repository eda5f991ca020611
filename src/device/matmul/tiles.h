// The parts into which a Matmul cuts one core's share of a product.
#pragma once

#include <algorithm>
#include <cstdint>

namespace asctwin {

// A is on the left, and B on the right.
enum class Side : uint8_t { Left, Right };

struct Slice {
  uint32_t first;
  uint32_t count;
};

inline Slice NthSlice(uint32_t index, uint32_t length, uint32_t total) {
  return {index * length, std::min(length, total - index * length)};
}

struct Tile {
  Slice rows;
  Slice columns;
  Slice depth;
};

}  // namespace asctwin
