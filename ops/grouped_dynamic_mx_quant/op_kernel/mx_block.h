// Quantises one block of rows in registers. A lane is a column, so no step looks across lanes.
#pragma once

#include "kernel_operator.h"
#include "mx_tiling.h"

// Registers can only stay where they are if the steps of a vector function are inlined into it.
#define REGISTER_STEP __simd_callee__ inline __attribute__((always_inline))

namespace library {

using namespace AscendC;
using Reg::MaskReg;
using Reg::RegLayout;
using Reg::RegTensor;

constexpr int16_t kFloatMantissaBits = 23;
constexpr int32_t kFloatInfinity = 0x7F800000;
constexpr int32_t kFloatNan = 0x7FC00000;
constexpr int32_t kScaleOfOne = 127;
constexpr int32_t kScaleOfNan = 0xFF;

// The largest value of Y is 1.75 * 2^kTopExponent.
template <class Y>
constexpr int32_t kTopExponent = IsSameType<Y, fp8_e4m3fn_t>::value ? 8 : 15;
// Added to a float's bits, this carries into the exponent just when the significand is above 1.75.
constexpr int32_t kCarryAboveTop = (1 << (kFloatMantissaBits - 2)) - 1;

template <RegLayout kLayout>
constexpr Reg::CastTrait kWiden = {kLayout, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
template <RegLayout kLayout>
constexpr Reg::CastTrait kNarrow = {kLayout, Reg::SatMode::SAT, Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

template <class To, class From>
REGISTER_STEP RegTensor<To>& As(RegTensor<From>& value) {
  return reinterpret_cast<RegTensor<To>&>(value);
}

// A register of X makes two of floats, so the even and the odd columns are worked on apart.
template <class X, class Y, bool kOdd>
struct AlternateColumns {
  static constexpr RegLayout kInX = kOdd ? RegLayout::ONE : RegLayout::ZERO;
  static constexpr RegLayout kInY = kOdd ? RegLayout::TWO : RegLayout::ZERO;

  // Gives the scales as e8m0 bytes in 32-bit lanes, and keeps their reciprocals.
  REGISTER_STEP void ChooseScales(RegTensor<int32_t>& scales, RegTensor<X>& largest, int32_t carry, MaskReg& all) {
    RegTensor<int32_t> bits;
    MaskReg finite;
    Reg::Cast<float, X, kWiden<kInX>>(As<float>(bits), largest, all);
    Reg::Compares<int32_t, CMPMODE::LT>(finite, bits, kFloatInfinity, all);
    Reg::Adds(scales, bits, carry - (kTopExponent<Y> << kFloatMantissaBits), all);
    Reg::ShiftRights(scales, scales, kFloatMantissaBits, all);
    Reg::Maxs(scales, scales, 0, all);

    RegTensor<int32_t> nan;
    Reg::Duplicate(bits, 2 * kScaleOfOne);
    Reg::Sub(bits, bits, scales, all);
    Reg::ShiftLefts(bits, bits, kFloatMantissaBits, all);
    Reg::Duplicate(nan, kFloatNan);
    Reg::Select(As<int32_t>(reciprocals), bits, nan, finite);
    Reg::Duplicate(nan, kScaleOfNan);
    Reg::Select(scales, scales, nan, finite);
  }

  // Each result goes to the low byte of its element's lane, and the other bytes are 0. Saturation makes a NaN +0.
  REGISTER_STEP void Quantise(RegTensor<Y>& y, RegTensor<X>& x, MaskReg& all) {
    RegTensor<float> scaled;
    Reg::Cast<float, X, kWiden<kInX>>(scaled, x, all);
    Reg::Mul(scaled, scaled, reciprocals, all);
    Reg::Cast<Y, float, kNarrow<kInY>>(y, scaled, all);
  }

  RegTensor<float> reciprocals;
};

// Magnitudes are in the order of their bits, with infinity and NaN on top.
template <class X>
REGISTER_STEP void FindLargest(RegTensor<int16_t>& largest, __ubuf__ X* x, uint16_t rows, uint32_t pitch,
                               MaskReg& all) {
  RegTensor<int16_t> allButSign;
  RegTensor<int16_t> bits;
  Reg::Duplicate(allButSign, int16_t{0x7FFF});
  Reg::Duplicate(largest, int16_t{0});
  for (uint16_t row = 0; row < rows; ++row) {
    Reg::LoadAlign(As<X>(bits), x + row * pitch);
    Reg::And(bits, bits, allButSign, all);
    Reg::Max(largest, largest, bits, all);
  }
}

// Rows are `pitch` elements apart, a whole number of registers, and what lies in their padding does not matter.
// Each column's scale is added to its entry in `scalePairs`, `shift` bits up.
template <class X, class Y>
__simd_vf__ void QuantiseBlock(__ubuf__ uint8_t* y, __ubuf__ uint16_t* scalePairs, __ubuf__ X* x, uint16_t rows,
                               uint32_t pitch, int16_t shift, int32_t carry) {
  MaskReg all = Reg::CreateMask<uint8_t>();
  // To 16-bit elements, this is every other lane.
  MaskReg evenLanes = Reg::CreateMask<uint32_t>();
  AlternateColumns<X, Y, false> even;
  AlternateColumns<X, Y, true> odd;
  RegTensor<X> values;
  RegTensor<uint16_t> evenBits;
  RegTensor<uint16_t> oddBits;
  RegTensor<uint16_t> pairs;

  const auto turns = static_cast<uint16_t>(pitch / kRegisterColumns);
  for (uint16_t turn = 0; turn < turns; ++turn) {
    const uint32_t column = turn * kRegisterColumns;
    FindLargest(As<int16_t>(values), x + column, rows, pitch, all);
    even.ChooseScales(As<int32_t>(evenBits), values, carry, all);
    odd.ChooseScales(As<int32_t>(oddBits), values, carry, all);

    Reg::ShiftLefts(As<uint32_t>(oddBits), As<uint32_t>(oddBits), int16_t{16}, all);
    Reg::Select(evenBits, evenBits, oddBits, evenLanes);
    Reg::ShiftLefts(evenBits, evenBits, shift, all);
    Reg::LoadAlign(pairs, scalePairs + column);
    Reg::Or(pairs, pairs, evenBits, all);
    Reg::StoreAlign(scalePairs + column, pairs, all);

    for (uint16_t row = 0; row < rows; ++row) {
      Reg::LoadAlign(values, x + row * pitch + column);
      even.Quantise(As<Y>(evenBits), values, all);
      odd.Quantise(As<Y>(oddBits), values, all);
      Reg::Or(evenBits, evenBits, oddBits, all);
      Reg::StoreAlign<uint8_t, Reg::StoreDist::DIST_PACK_B16>(y + row * pitch + column, As<uint8_t>(evenBits), all);
    }
  }
}

}  // namespace library
