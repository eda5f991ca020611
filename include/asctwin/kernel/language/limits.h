// The extreme and special values of each type.
#pragma once

#include <limits>

#include "asctwin/kernel/vector/move.h"

namespace AscendC {

template <class T>
class NumericLimits {
 public:
// `bits` is the value of a 16-bit float, and `value` that of any other type.
#define ASCTWIN_LIMIT(Name, forIntegers, bits, value)                                    \
  ASCTWIN_INLINE static constexpr T Name() {                                             \
    static_assert((forIntegers) || !std::is_integral_v<T>, "only floats have a " #Name); \
    if constexpr (std::is_arithmetic_v<T>)                                               \
      return value;                                                                      \
    else                                                                                 \
      return T::FromBits(bits);                                                          \
  }                                                                                      \
  ASCTWIN_INLINE static void Name(const LocalTensor<T>& dst, uint32_t count) {           \
    Duplicate(dst, Name(), static_cast<int32_t>(count));                                 \
  }

  ASCTWIN_LIMIT(Max, true, T::kInfinity - 1, std::numeric_limits<T>::max())
  ASCTWIN_LIMIT(Lowest, true, T::kSignBit | (T::kInfinity - 1), std::numeric_limits<T>::lowest())
  ASCTWIN_LIMIT(Min, true, 1 << T::kMantissaBits, std::numeric_limits<T>::min())
  ASCTWIN_LIMIT(DeNormMin, false, 1, std::numeric_limits<T>::denorm_min())
  ASCTWIN_LIMIT(Infinity, false, T::kInfinity, std::numeric_limits<T>::infinity())
  ASCTWIN_LIMIT(NegativeInfinity, false, T::kSignBit | T::kInfinity, -std::numeric_limits<T>::infinity())
  ASCTWIN_LIMIT(QuietNaN, false, T::kInfinity | T::kQuietBit, std::numeric_limits<T>::quiet_NaN())
  ASCTWIN_LIMIT(SignalingNaN, false, T::kInfinity | T::kQuietBit >> 1, std::numeric_limits<T>::signaling_NaN())
#undef ASCTWIN_LIMIT
};

}  // namespace AscendC
