// The 16-bit float of host code.
#pragma once

#include "asctwin/numerics/float16.h"

namespace Ops::Base {

// Arithmetic and comparisons go through float.
struct fp16_t {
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

  uint16_t val = 0;
};

}  // namespace Ops::Base
