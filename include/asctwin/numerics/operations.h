// What can be computed on elements. The kernel API names these, and src/simd gives each its meaning.
#pragma once

#include <cstdint>

namespace asctwin {

enum class Op : uint8_t {
  // Of one value. ToFinite turns infinities into the largest finite values, and NaN into 0.
  Copy,
  Abs,
  Neg,
  Not,
  Relu,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  ToFinite,
  // Of two values.
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  And,
  Or,
  ShiftLeft,
  ShiftRight,
  ShiftRightRounded,
  LeakyRelu,
  AddRelu,
  SubRelu,
  AbsSub,
  // Of two values and the destination's old one.
  MulAddDst,
  FusedMulAdd,
  MulAddRelu,
  // These change the element type or take their own mode, so each has its own loop.
  Cast,
  Compare,
  Select,
  Iota,
};

constexpr bool ReadsDestination(Op op) { return op >= Op::MulAddDst && op <= Op::MulAddRelu; }

// Numbered as AscendC::RoundMode is. None rounds as NearestEven does, where a conversion has to round.
enum class Rounding : uint8_t { None, NearestEven, Down, Up, NearestAway, TowardZero, ToOdd, Hybrid };

// Numbered as AscendC::CMPMODE is.
enum class Comparison : uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual };

}  // namespace asctwin
