// A fast path: the reduction of a whole register of floats, by the same tree of neighbouring pairs as the device's.
#pragma once

#include "asctwin/kernel/reg/lanes.h"

namespace asctwin::lanes {

// False if the result is a NaN, whose bits only the device gets right, or if an observer must hear of the mask.
template <Op op>
ASCTWIN_INLINE bool ReduceFloats(Register& dst, const Register& src, const Predicate& mask) {
  constexpr float kIdentity = op == Op::Add ? 0 : op == Op::Max ? -__builtin_inff() : __builtin_inff();
  constexpr uint32_t kLevels = 6;
  Register values;
  const bool isWhole = AllActive<4>(mask);
  if (kCheckedBuild && !isWhole) return false;
  ASCTWIN_EACH_CHUNK(i, kChunks)
  SetChunk(values.bytes, i, isWhole ? ChunkAt<float>(src, i) : Chunk<float>{} + kIdentity);
  if (!isWhole) Select<4>(values, src, values, mask);
  // Each level halves the lanes in use, and leaves zeros in the rest.
  Register level = values;
  ASCTWIN_EACH_CHUNK(i, kLevels) {
    Register even;
    Register odd;
    ShuffleChunks<kUnzip, 4, 0>(even, level, kZeros, std::make_index_sequence<kChunks>());
    ShuffleChunks<kUnzip, 4, 1>(odd, level, kZeros, std::make_index_sequence<kChunks>());
    ASCTWIN_EACH_CHUNK(j, kChunks)
    SetChunk(level.bytes, j, Meaning<op, float>(ChunkAt<float>(even, j), ChunkAt<float>(odd, j), Chunk<float>{}));
  }
  const float result = ChunkAt<float>(level, 0)[0];
  if (__builtin_isnan(result)) return false;

  if constexpr (op != Op::Add) {
    const LaneBits equal = WhereHolds<Comparison::Equal, float>(values, ScalarAs<float>(result));
    uint32_t word = 0;
    while (equal.words[word] == 0) ++word;
    Chunk<uint32_t> first = ChunkAt<uint32_t>(level, 0);
    first[1] = (64 * word + __builtin_ctzll(equal.words[word])) / sizeof(float);
    SetChunk(level.bytes, 0, first);
  }
  if constexpr (kCheckedBuild) SetUnwatched(dst.history, TraceReduction(op, sizeof(float), HistoryOf(src)));
  ASCTWIN_EACH_CHUNK(i, kChunks) SetChunk(dst.bytes, i, ChunkAt<float>(level, i));
  return true;
}

}  // namespace asctwin::lanes
