// cubeMathType: the precision in which the cube unit may take its operands.
#pragma once

#include <bit>
#include <span>

#include "hostops/checks.h"
#include "hostops/loops/dense.h"
#include "numerics/elements.h"
#include "runtime/system.h"

namespace asctwin::hostops {

enum CubeMath : int8_t { kKeepType, kAllowLowerPrecision, kUseFloat16, kUseHFloat32, kUseFloat32Add };

// Which values an operator takes. Each one's page has rules of its own.
struct CubeMathRules {
  void Require(int8_t math, ElementType operands) const {
    if (math < 0 || math > highest) throw Error("cubeMathType must be 0 to {}, but is {}", +highest, +math);
    const TypeSet allowed = math == kUseFloat16 ? forFloat16 : math == kUseHFloat32 ? forHFloat32 : kAny;
    if ((SetOf(operands) & allowed) == 0)
      throw Error("cubeMathType must not be {} for operands of {}", +math, NameOf(operands));
  }

  static constexpr TypeSet kAny = types::kFloats | types::kBF16;
  int8_t highest = kUseHFloat32;
  TypeSet forFloat16 = types::kFloats;
  TypeSet forHFloat32 = kAny;
};

inline bool IsRoundedFirst(const TensorArgument& operand, int8_t math) {
  return operand.type == ElementType::Float32 && math != kKeepType && math != kUseFloat32Add;
}

// To the nearest, with ties to even, and with as many bits as a kernel's Mmad keeps in that mode.
inline void RoundToHFloat32(std::span<float> values) {
  const int dropped = CurrentChip().architecture->hf32DroppedBits;
  for (float& value : values) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t bias = (1U << (dropped - 1)) - 1 + (bits >> dropped & 1);
    value = value == value ? std::bit_cast<float>((bits + bias) >> dropped << dropped) : value;
  }
}

// As floats.
inline DenseArray ReadOperand(const TensorArgument& operand, int8_t math) {
  if (!IsRoundedFirst(operand, math)) return DenseArray::ForReading(operand, ElementType::Float32);
  if (math == kUseFloat16)
    return DenseArray::ForReading(DenseArray::ForReading(operand, ElementType::Float16).View(), ElementType::Float32);
  DenseArray copy = DenseArray::CopyOf(operand);
  RoundToHFloat32({copy.As<float>(), operand.Count()});
  return copy;
}

}  // namespace asctwin::hostops
