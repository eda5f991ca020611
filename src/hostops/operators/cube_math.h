// cubeMathType: the precision in which the cube unit may take its operands.
#pragma once

#include "hostops/checks.h"
#include "hostops/dense.h"
#include "numerics/elements.h"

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
  return math == kUseFloat16 && operand.type == ElementType::Float32;
}

// As floats.
inline DenseArray ReadOperand(const TensorArgument& operand, int8_t math) {
  if (!IsRoundedFirst(operand, math)) return DenseArray::ForReading(operand, ElementType::Float32);
  return DenseArray::ForReading(DenseArray::ForReading(operand, ElementType::Float16).View(), ElementType::Float32);
}

}  // namespace asctwin::hostops
