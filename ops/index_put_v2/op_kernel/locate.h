// Turns the indices into a move for each piece of a tile.
#pragma once

#include "index_put_v2_tiling.h"
#include "kernel_operator_list_tensor_intf.h"
#include "threads.h"

namespace index_put {

constexpr uint32_t kMovesPerThread = kMostPerTile / kMostThreads;

THREAD_CALLEE uint64_t CoordinateOf(int64_t index, int64_t length, int32_t axis) {
  const auto coordinate = static_cast<uint64_t>(index < 0 ? index + length : index);
  ascendc_assert(coordinate < static_cast<uint64_t>(length),
                 "index %ld is out of range for axis %d, whose length is %ld", index, axis, length);
  return coordinate;
}

// Each thread takes a run of pieces, so that it divides once and then only counts. `indices` is null for an axis that
// is taken whole.
template <class Index, bool kIsFirst>
THREAD_ENTRY void AddAxis(__ubuf__ Move* moves, uint64_t first, uint32_t count, __gm__ const Axis* axis,
                          __gm__ const Index* indices) {
  const uint64_t step = axis->step;
  const uint64_t size = axis->size;
  const int64_t length = axis->length;
  const int32_t number = axis->number;
  const uint32_t begin = ThreadNumber() * kMovesPerThread;
  const uint32_t end = begin + kMovesPerThread < count ? begin + kMovesPerThread : count;
  const uint64_t stride = axis->stride << kPlaceBits;
  uint64_t position = (first + begin) / step % size;
  uint64_t untilNext = step - (first + begin) % step;
  for (uint32_t place = begin; place < end; ++place) {
    const uint64_t coordinate = indices == nullptr ? position : CoordinateOf(indices[position], length, number);
    moves[place] = (kIsFirst ? place : moves[place]) + coordinate * stride;
    if (--untilNext != 0) continue;
    untilNext = step;
    if (++position == size) position = 0;
  }
}

template <class Index>
__aicore__ inline void LocateWith(__gm__ const Tiling* tiling, ListTensorDesc& list, __ubuf__ Move* moves,
                                  uint64_t first, uint32_t count) {
  const uint32_t threads = Ceil(count, kMovesPerThread);
  for (uint32_t i = 0; i < tiling->axisCount; ++i) {
    __gm__ const Axis* axis = tiling->axes + i;
    __gm__ const Index* indices = axis->indexTensor < 0 ? nullptr : list.GetDataPtr<Index>(axis->indexTensor);
    if (i == 0)
      RunThreads<AddAxis<Index, true>>(threads, moves, first, count, axis, indices);
    else
      RunThreads<AddAxis<Index, false>>(threads, moves, first, count, axis, indices);
  }
}

__aicore__ inline void Locate(__gm__ const Tiling* tiling, GM_ADDR indices, const LocalTensor<Move>& moves,
                              uint64_t first, uint32_t count) {
  if (count == 0) return;
  ListTensorDesc list(indices);
  if (tiling->indexBytes == sizeof(int64_t))
    LocateWith<int64_t>(tiling, list, PointerTo(moves), first, count);
  else
    LocateWith<int32_t>(tiling, list, PointerTo(moves), first, count);
  PipeBarrier<PIPE_ALL>();
}

}  // namespace index_put
