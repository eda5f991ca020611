// Integer rounding that comes with the header of Matmul. No page has it, but attention kernels use it throughout.
#pragma once

#include <cstdint>

namespace AscendC {

// clang-format off
template <class T> constexpr T CeilT(T value, T divisor) { return (value + divisor - 1) / divisor; }
template <class T> constexpr T CeilNoLog(T value, T divisor) { return divisor == 0 ? 0 : CeilT(value, divisor); }
template <class T> constexpr T CeilAlignT(T value, T unit) { return CeilT(value, unit) * unit; }
template <class T> constexpr T CeilAlign(T value, T unit) { return CeilAlignT(value, unit); }
template <class T> constexpr T Align(T value, T unit) { return CeilNoLog(value, unit) * unit; }

// Arguments of mixed types end here, and lose their upper bits as on the chip.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilT(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilAlignT(value, unit); }
// clang-format on

}  // namespace AscendC
