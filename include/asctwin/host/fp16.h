// The 16-bit floats of host code.
#pragma once

#include "asctwin/numerics/element_type.h"

namespace Ops::Base {

// Arithmetic between two of one type rounds to that type. All else goes through float.
struct fp16_t {
  static constexpr asctwin::ElementType kElementType = asctwin::ElementType::Float16;

  fp16_t() = default;
  // A uint16_t is taken as the bits, and any other number as the value.
  constexpr fp16_t(uint16_t bits) : val(bits) {}
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  constexpr fp16_t(Number value) : val(asctwin::Half(value).Bits()) {}
  // Assigning always takes the value.
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  constexpr fp16_t& operator=(Number value) {
    val = asctwin::Half(value).Bits();
    return *this;
  }

  constexpr operator float() const { return asctwin::Half::FromBits(val); }
  constexpr float toFloat() const { return *this; }
  constexpr double toDouble() const { return toFloat(); }
  // The sign, if it is an infinity.
  constexpr int IsInf() const { return val == 0x7C00 ? 1 : val == 0xFC00 ? -1 : 0; }

  uint16_t val = 0;
};

struct bfloat16 {
  static constexpr asctwin::ElementType kElementType = asctwin::ElementType::BFloat16;
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  constexpr bfloat16(Number number) : value(asctwin::BFloat16(number).Bits()) {}

  constexpr operator float() const { return asctwin::BFloat16::FromBits(value); }
  constexpr bool IsZero() const { return (value & 0x7FFF) == 0; }

  static constexpr bfloat16 round_to_bfloat16(float number) { return number; }
  static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
  static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
  static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
  static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }

  uint16_t value = 0;
};

template <class T>
using IfNarrowFloat = std::enable_if_t<std::is_same_v<T, fp16_t> || std::is_same_v<T, bfloat16>, int>;

#define ASCTWIN_ARITHMETIC(sign)                                    \
  template <class T, IfNarrowFloat<T> = 0>                          \
  constexpr T operator sign(T left, T right) {                      \
    return static_cast<float>(left) sign static_cast<float>(right); \
  }                                                                 \
  template <class T, IfNarrowFloat<T> = 0>                          \
  constexpr T& operator sign##=(T& left, float right) {             \
    return left = static_cast<float>(left) sign right;              \
  }
ASCTWIN_ARITHMETIC(+)
ASCTWIN_ARITHMETIC(-)
ASCTWIN_ARITHMETIC(*)
ASCTWIN_ARITHMETIC(/)
#undef ASCTWIN_ARITHMETIC

}  // namespace Ops::Base
