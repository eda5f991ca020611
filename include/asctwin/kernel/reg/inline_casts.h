// The conversions that are quicker inline, where each element can stay in its 32-bit lane. Each gives exactly what the
// device's own function gives.
#pragma once

#include "asctwin/kernel/reg/chunks.h"
#include "asctwin/numerics/small_numbers.h"

namespace asctwin::lanes {

// The halves are in the upper 16 bits of their lanes. No step has a subnormal float, which some processors are slow on.
ASCTWIN_INLINE Chunk<uint32_t> WidenedHalves(Chunk<uint32_t> halves) {
  using Bits = Chunk<uint32_t>;
  using Floats = Chunk<float>;
  // The top exponent of a half is first moved to that of a float, which keeps infinities and NaNs.
  const Floats normal = Floats((halves & 0x7FFF0000) >> 3 | 0x70000000) * 0x1p-112F;
  // Where the half is subnormal, this takes the leading one away again. Elsewhere it is the larger of the two.
  const Floats subnormal = normal + (normal - 0x1p-14F);
  return Bits(subnormal < normal ? subnormal : normal) | (halves & float_bits::kSign);
}

template <class From, int kPart>
ASCTWIN_INLINE void WidenFloat16(Register& dst, const Register& src) {
  ASCTWIN_EACH_CHUNK(i, kChunks) {
    const Chunk<uint32_t> pairs = ChunkAt<uint32_t>(src, i);
    const Chunk<uint32_t> upper = kPart == 0 ? pairs << 16 : pairs & 0xFFFF0000;
    SetChunk(dst.bytes, i, std::is_same_v<From, Half> ? WidenedHalves(upper) : upper);
  }
}

// To nearest even, with Overflow::Saturate. Adding a float whose last bit is worth one step of the result does the
// rounding, and that float's own low bits turn the count of steps into the pattern.
template <class To, int kPart>
ASCTWIN_INLINE void NarrowToFloat8(Register& dst, const Register& src) {
  using Bits = Chunk<uint32_t>;
  using Floats = Chunk<float>;
  constexpr FloatLayout kLayout = LayoutOf(To::kElementType);
  constexpr int kDropped = 23 - kLayout.mantissaBits;
  constexpr uint32_t kLowest = float_bits::PowerOfTwo(kLayout.lowestExponent);
  constexpr uint32_t kLargest = kLowest - float_bits::kLeadingOne + (kLayout.largest << kDropped);
  const auto lowest = Floats(Bits{} + kLowest);
  const auto largest = Floats(Bits{} + kLargest);

  ASCTWIN_EACH_CHUNK(i, kChunks) {
    const Bits bits = ChunkAt<uint32_t>(src, i);
    const auto magnitude = Floats(bits & ~float_bits::kSign);
    const Floats bounded = magnitude < largest ? magnitude : largest;
    const auto power = Floats(Bits(bounded) & float_bits::kInfinity);
    const auto binade = Bits(power > lowest ? power : lowest);
    const Bits addend = binade + (binade >> kDropped) + ((kDropped << 23) - (kLowest >> kDropped));
    // The shift also drops the exponent.
    const Bits pattern = Bits(bounded + Floats(addend)) << 24 | (bits & float_bits::kSign);
    // NOLINTNEXTLINE(misc-redundant-expression): false for NaN.
    SetChunk(dst.bytes, i, (pattern & Bits(magnitude == magnitude)) >> (24 - 8 * kPart));
  }
}

}  // namespace asctwin::lanes
