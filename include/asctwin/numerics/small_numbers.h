// The 8-bit floats and the 4-bit numbers, as literal types, and the narrowing of one float in any rounding mode.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/numerics/element_type.h"
#include "asctwin/numerics/float16.h"
#include "asctwin/numerics/operations.h"

namespace asctwin {

// A float of sign, exponent and mantissa, with subnormals. Its patterns count up with the magnitude.
struct FloatLayout {
  int mantissaBits;
  int lowestExponent;  // That of the smallest normal value.
  uint32_t signBit;
  uint32_t largest;   // The last finite pattern.
  uint32_t overflow;  // Infinity, or else NaN, or else the largest value.
  uint32_t nan;       // 0 if there is none.
};

constexpr FloatLayout LayoutOf(ElementType type) {
  switch (type) {
    case ElementType::Float16: return {10, -14, 0x8000, 0x7BFF, 0x7C00, 0x7E00};
    case ElementType::BFloat16: return {7, -126, 0x8000, 0x7F7F, 0x7F80, 0x7FC0};
    case ElementType::Float8E5M2: return {2, -14, 0x80, 0x7B, 0x7C, 0x7E};
    case ElementType::Float8E4M3: return {3, -6, 0x80, 0x7E, 0x7F, 0x7F};
    case ElementType::Float4E2M1: return {1, 0, 0x8, 0x7, 0x7, 0};
    case ElementType::Float4E1M2: return {2, 0, 0x8, 0x7, 0x7, 0};
    default: return {};
  }
}

namespace float_bits {

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kInfinity = 0x7F800000;
constexpr uint32_t kNan = 0x7FC00000;
constexpr uint32_t kLeadingOne = 1U << 23;

constexpr uint32_t PowerOfTwo(int exponent) { return static_cast<uint32_t>(exponent + 127) << 23; }
constexpr int ExponentOf(uint32_t magnitude) { return static_cast<int>(magnitude >> 23) - 127; }

constexpr uint32_t Widen(const FloatLayout& layout, uint32_t pattern) {
  const uint32_t sign = (pattern & layout.signBit) != 0 ? kSign : 0;
  const uint32_t magnitude = pattern & (layout.signBit - 1);
  if (magnitude > layout.largest)
    return sign | (magnitude == layout.overflow && magnitude != layout.nan ? kInfinity : kNan);
  if (magnitude >> layout.mantissaBits != 0)
    return sign | ((magnitude << (23 - layout.mantissaBits)) + PowerOfTwo(layout.lowestExponent - 1));
  const auto step = __builtin_bit_cast(float, PowerOfTwo(layout.lowestExponent - layout.mantissaBits));
  return sign | __builtin_bit_cast(uint32_t, static_cast<float>(magnitude) * step);
}

constexpr bool RoundsAway(Rounding rounding, bool negative, uint32_t kept, uint32_t dropped, uint32_t half) {
  switch (rounding) {
    case Rounding::Down: return dropped != 0 && negative;
    case Rounding::Up: return dropped != 0 && !negative;
    case Rounding::NearestAway: return dropped >= half;
    case Rounding::TowardZero: return false;
    case Rounding::ToOdd: return dropped != 0 && kept % 2 == 0;
    default: return dropped + kept % 2 > half;
  }
}

constexpr uint32_t Narrow(const FloatLayout& layout, uint32_t wide, Rounding rounding, Overflow overflow) {
  const uint32_t sign = wide >= kSign ? layout.signBit : 0;
  const uint32_t magnitude = wide & ~kSign;
  if (magnitude > kInfinity) return overflow == Overflow::Saturate || layout.nan == 0 ? 0 : sign | layout.nan;
  const uint32_t limit = overflow == Overflow::Natural ? layout.overflow : layout.largest;
  if (magnitude == kInfinity) return sign | limit;

  const bool normal = magnitude >= kLeadingOne;
  const uint32_t significand = magnitude % kLeadingOne + (normal ? kLeadingOne : 0);
  const int aboveLowest = (normal ? ExponentOf(magnitude) : -126) - layout.lowestExponent;
  const int excess = 23 - layout.mantissaBits - (aboveLowest < 0 ? aboveLowest : 0);
  const int shift = excess < 25 ? excess : 25;
  // The leading one adds itself to the exponent field, and so does a carry out of the mantissa.
  uint32_t kept = (aboveLowest > 0 ? aboveLowest << layout.mantissaBits : 0) + (significand >> shift);
  uint32_t dropped = significand & ((1U << shift) - 1);
  if (kept > layout.largest) {
    // As if just short of the step after the largest value, so that modes that round inward stay finite.
    kept = layout.largest;
    dropped = (1U << shift) - 1;
  }
  kept += RoundsAway(rounding, sign != 0, kept, dropped, 1U << (shift - 1)) ? 1 : 0;
  return sign | (kept > layout.largest ? limit : kept);
}

}  // namespace float_bits

// e8m0 is a float's exponent field and nothing else, so it has neither sign nor zero.
namespace e8m0 {

constexpr uint32_t kLargest = 0xFE;
constexpr uint32_t kNan = 0xFF;

constexpr uint32_t Widen(uint32_t pattern) {
  return pattern == kNan ? float_bits::kNan : pattern == 0 ? float_bits::kLeadingOne / 2 : pattern << 23;
}

constexpr uint32_t Narrow(uint32_t wide) {
  const uint32_t magnitude = wide & ~float_bits::kSign;
  return magnitude == float_bits::kInfinity ? kLargest : magnitude >> 23;
}

}  // namespace e8m0

// hifloat8 trades mantissa for exponent. After the sign, a prefix tells how many bits the exponent's magnitude has.
// The exponent's own sign follows, then that magnitude without its leading one, and then the mantissa.
namespace hifloat8 {

constexpr uint32_t kSignBit = 0x80;
constexpr uint32_t kNan = 0x80;
constexpr uint32_t kLargest = 0x6E;
constexpr uint32_t kInfinity = 0x6F;
// Patterns 1 to 7 are the powers of two above this one.
constexpr int kZeroExponent = -23;
// A value rounds away from zero if this many of its dropped bits reach a threshold.
constexpr int kThresholdBits = 14;
constexpr uint32_t kHalfway = 1U << (kThresholdBits - 1);

// By the number of bits in the exponent's magnitude.
constexpr uint32_t kPrefixes[] = {0x08, 0x10, 0x20, 0x40, 0x60};
constexpr int kMantissaBits[] = {3, 3, 3, 2, 1};

constexpr int WidthOf(int exponent) {
  return exponent == 0 ? 0 : 32 - __builtin_clz(exponent < 0 ? -exponent : exponent);
}

constexpr uint32_t Widen(uint32_t pattern) {
  if (pattern % kSignBit == 0) return pattern == kNan ? float_bits::kNan : 0;
  const uint32_t sign = pattern >= kSignBit ? float_bits::kSign : 0;
  const uint32_t magnitude = pattern % kSignBit;
  if (magnitude == kInfinity) return sign | float_bits::kInfinity;
  if (magnitude < kPrefixes[0]) return sign | float_bits::PowerOfTwo(kZeroExponent + static_cast<int>(magnitude));
  int width = 4;
  while (magnitude < kPrefixes[width]) --width;
  const auto field = static_cast<int>((magnitude - kPrefixes[width]) >> kMantissaBits[width]);
  const int leadingOne = 1 << width >> 1;
  const int exponent = field < leadingOne ? field + leadingOne : -field;
  return sign | float_bits::PowerOfTwo(exponent) | (magnitude << (23 - kMantissaBits[width])) % float_bits::kLeadingOne;
}

// The pattern of a float's magnitude, rounded toward zero.
constexpr uint32_t Truncate(uint32_t magnitude) {
  const int exponent = float_bits::ExponentOf(magnitude);
  if (exponent > 15) return kInfinity;
  if (exponent < -15) return exponent < kZeroExponent ? 0 : exponent - kZeroExponent;
  const int width = WidthOf(exponent);
  const int field = exponent > 0 ? exponent - (1 << width >> 1) : -exponent;
  return kPrefixes[width] | field << kMantissaBits[width] |
         magnitude % float_bits::kLeadingOne >> (23 - kMantissaBits[width]);
}

// Hybrid rounding takes its threshold from the value's own lowest bits, of which a half has fewer.
constexpr uint32_t HybridThreshold(uint32_t wide, bool fromHalf) {
  return fromHalf ? (wide & kHalfway) | kHalfway / 2 : wide % (1U << kThresholdBits);
}

constexpr uint32_t Narrow(uint32_t wide, bool fromHalf, Rounding rounding, Overflow overflow) {
  const uint32_t magnitude = wide & ~float_bits::kSign;
  if (magnitude > float_bits::kInfinity) return overflow == Overflow::Saturate ? 0 : kNan;
  const int exponent = float_bits::ExponentOf(magnitude);
  if (exponent < kZeroExponent) return 0;
  const int width = WidthOf(exponent);
  const int shift = exponent == kZeroExponent ? 24 : width > 4 ? 23 : 23 - kMantissaBits[width];
  const uint32_t dropped = (magnitude | float_bits::kLeadingOne) % (1U << shift);
  const uint32_t threshold = rounding == Rounding::Hybrid && width > 2 ? HybridThreshold(wide, fromHalf) : kHalfway;
  const bool away = dropped >> (shift - kThresholdBits) >= threshold;
  const uint32_t step = 1U << (shift < 23 ? shift : 23);
  uint32_t pattern = Truncate(away ? (magnitude | (step - 1)) + 1 : magnitude);
  if (pattern == kInfinity && overflow != Overflow::Natural) pattern = kLargest;
  return pattern != 0 && wide != magnitude ? pattern | kSignBit : pattern;
}

}  // namespace hifloat8

// Narrows a float or a 16-bit float to a 16-bit float or a SmallFloat, as the chip's Cast does. hifloat8 rounds ties
// away unless the mode is Hybrid, e8m0 always drops the sign and the mantissa, and the 4-bit floats always saturate.
template <class To, class From>
constexpr To NarrowFloat(From value, Rounding rounding, Overflow overflow = Overflow::Natural) {
  constexpr ElementType kType = ElementTypeOf<To>();
  const auto wide = __builtin_bit_cast(uint32_t, static_cast<float>(value));
  if constexpr (kType == ElementType::HiFloat8) {
    return To::FromBits(hifloat8::Narrow(wide, std::is_same_v<From, Half>, rounding, overflow));
  } else if constexpr (kType == ElementType::Float8E8M0) {
    return To::FromBits(e8m0::Narrow(wide));
  } else {
    static_assert(LayoutOf(kType).signBit != 0, "NarrowFloat gives a float of 16 bits or fewer");
    return To::FromBits(float_bits::Narrow(LayoutOf(kType), wide, rounding, overflow));
  }
}

// An 8-bit float, or two 4-bit ones. As a number, a pair stands for its first member, which is in the low four bits.
template <ElementType kType>
struct SmallFloat {
  static constexpr ElementType kElementType = kType;

  SmallFloat() = default;

  // Implicit both ways, because kernels treat these as built-in arithmetic types.
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>
  constexpr SmallFloat(Number value) : SmallFloat(NarrowFloat<SmallFloat>(value, Rounding::None)) {}

  constexpr operator float() const {
    if constexpr (kType == ElementType::HiFloat8)
      return __builtin_bit_cast(float, hifloat8::Widen(bits));
    else if constexpr (kType == ElementType::Float8E8M0)
      return __builtin_bit_cast(float, e8m0::Widen(bits));
    else
      return __builtin_bit_cast(float, float_bits::Widen(LayoutOf(kType), bits));
  }
  template <int kExponentBits>
  constexpr operator Float16Format<kExponentBits>() const {
    return operator float();
  }

  ASCTWIN_VOLATILE_NUMBER(SmallFloat, bits, float)

  static constexpr SmallFloat FromBits(uint8_t pattern) { return __builtin_bit_cast(SmallFloat, pattern); }

  uint8_t bits;
};

using HiFloat8 = SmallFloat<ElementType::HiFloat8>;
using Float8E5M2 = SmallFloat<ElementType::Float8E5M2>;
using Float8E4M3 = SmallFloat<ElementType::Float8E4M3>;
using Float8E8M0 = SmallFloat<ElementType::Float8E8M0>;
using Float4E2M1Pair = SmallFloat<ElementType::Float4E2M1>;
using Float4E1M2Pair = SmallFloat<ElementType::Float4E1M2>;

template <class T>
constexpr bool kIsSmallFloat = false;
template <ElementType kType>
inline constexpr bool kIsSmallFloat<SmallFloat<kType>> = true;

// Two 4-bit integers, which likewise stand for the first. Tensors and registers each have their own type of these.
template <bool kOfRegisters>
struct PackedInt4 {
  static constexpr ElementType kElementType = ElementType::Int4;

  PackedInt4() = default;
  constexpr PackedInt4(int value) : bits(static_cast<uint8_t>(value)) {}
  constexpr operator int() const { return (bits & 7) - (bits & 8); }

  uint8_t bits;
};

using Int4Pair = PackedInt4<false>;
using RegisterInt4Pair = PackedInt4<true>;

}  // namespace asctwin
