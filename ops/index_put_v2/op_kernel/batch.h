// What both ways of writing are given.
#pragma once

#include "index_put_v2_tiling.h"
#include "kernel_operator.h"

namespace index_put {

// Moves that one core carries out in order, in each of its slices.
struct Batch {
  __ubuf__ const Move* moves;
  uint32_t count;
  uint64_t firstPiece;  // Of the tile that the moves come from.
  uint64_t firstSlice;
  uint64_t slices;
};

}  // namespace index_put
