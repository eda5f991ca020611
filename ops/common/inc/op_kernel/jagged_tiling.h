// What the tiling of concat and split tells their kernels. Both relate two parts, A and B, to one merged tensor.
#pragma once

#include "split.h"

namespace library {

// Data is only moved, so one kernel serves every type whose size is a multiple of this one's.
using Word = uint16_t;

constexpr int kParts = 2;
constexpr int64_t kMostOffsets = 1024;

struct JaggedTiling {
  // Of all the words that get written: first the copied ones, in the merged order, and then the zeros.
  Split split;
  uint64_t rowWords;
  uint64_t prefixRows;
  uint64_t zeroRows[kParts];  // At the end of each output.
  uint32_t slices;
  uint64_t offsets[kParts][kMostOffsets];
};

}  // namespace library
