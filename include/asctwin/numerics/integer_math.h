// Rounded division, which host code and kernels both take from Ops::Base.
#pragma once

#include <type_traits>

namespace Ops::Base {

// A divisor of 0 leaves the value as it is, and an alignment of 0 gives 0.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor) {
  if (divisor == 0) return value;
  return value / divisor + (value % divisor != 0 && (value > 0) == (divisor > 0) ? 1 : 0);
}
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T alignment) {
  return FloorDiv(value, alignment) * alignment;
}
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T alignment) {
  return CeilDiv(value, alignment) * alignment;
}

}  // namespace Ops::Base
