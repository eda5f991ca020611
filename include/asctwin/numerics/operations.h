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
  Log2,
  Log10,
  Sqrt,
  Rsqrt,
  Reciprocal,
  ToFinite,
  // Of two values.
  Add,
  Sub,
  Mul,
  MulHigh,
  Div,
  Max,
  Min,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,
  ShiftRightRounded,
  LeakyRelu,
  AddRelu,
  SubRelu,
  AbsSub,
  // Of two values and the destination's old one. These round once.
  MulAddDst,
  FusedMulAdd,
  MulAddRelu,
  // The same three, but the product is rounded to the element type before the sum.
  UnfusedMulAddDst,
  UnfusedMulAdd,
  UnfusedMulAddRelu,
  // These change the element type or take their own mode, so each has its own loop.
  Cast,
  Compare,
  Select,
  Iota,
  // The functions of the high-level API, of one value. Round is to nearest even, and Frac is what Trunc drops.
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atanh,
  Ceil,
  Cos,
  Cosh,
  Digamma,
  Erf,
  Erfc,
  FasterGelu,
  FasterGeluV2,
  Floor,
  Frac,
  Gelu,
  Lgamma,
  Round,
  Sigmoid,
  Sign,
  Silu,
  Sin,
  Sinh,
  Tan,
  Tanh,
  Trunc,
  // Of two. Swish is a * Sigmoid(a * b), and TaylorExp takes the exponential of a's fraction up to its power b.
  Fmod,
  Power,
  Swish,
  TaylorExp,
};

constexpr bool IsBitwise(Op op) { return op == Op::Copy || op == Op::Not || (op >= Op::And && op <= Op::Xor); }
constexpr bool IsHighLevel(Op op) { return op >= Op::Acos && op <= Op::TaylorExp; }
constexpr bool ReadsDestination(Op op) { return op >= Op::MulAddDst && op <= Op::UnfusedMulAddRelu; }
constexpr bool IsUnfused(Op op) { return op >= Op::UnfusedMulAddDst && op <= Op::UnfusedMulAddRelu; }
constexpr Op Unfused(Op op) {
  return op == Op::MulAddDst     ? Op::UnfusedMulAddDst
         : op == Op::FusedMulAdd ? Op::UnfusedMulAdd
         : op == Op::MulAddRelu  ? Op::UnfusedMulAddRelu
                                 : op;
}

// Numbered as AscendC::RoundMode is. None rounds as NearestEven does, where a conversion has to round.
enum class Rounding : uint8_t { None, NearestEven, Down, Up, NearestAway, TowardZero, ToOdd, Hybrid };

// What a conversion does with a value that its result cannot hold.
enum class Overflow : uint8_t {
  // Integers keep their low bits, but infinities saturate and NaN becomes 0. Floats give infinity, or else NaN.
  Natural,
  // Gives the nearest finite value, and 0 for NaN.
  Saturate,
  // The same, but the 8-bit floats keep NaN.
  SaturateKeepingNan,
};

// What one Cast asks for. The core's control register decides whether that counts.
enum class CastSaturation : uint8_t { Unstated, Off, On };

// Numbered as AscendC::CMPMODE is, which lacks the last. That differs from NotEqual in being false for a NaN.
enum class Comparison : uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual, LessOrGreater };

}  // namespace asctwin
