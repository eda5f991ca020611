// One instruction for all the high-level APIs that apply a formula to each row, in float.
#pragma once

#include <initializer_list>

#include "asctwin/abi/high_level.h"

namespace asctwin {

// Each comment lists the results, and then the sources. src/device/adv/row_formulas.cpp has their meanings.
enum class RowFormula : uint8_t {
  // In these, an element depends only on its own column.
  AntiQuantize,          // y; x, scale, offset
  AntiQuantizeInHalves,  // y; x, scale, offset
  ExpSub,                // y; a, b
  Fma,                   // y; a, b, c
  GeGlu,                 // y; x, gate
  Hypot,                 // y; a, b
  IsFinite,              // y; x
  IsInf,                 // y; x
  IsNan,                 // y; x
  LogicalAnd,            // y; a, b
  LogicalNot,            // y; x
  LogicalOr,             // y; a, b
  LogicalXor,            // y; a, b
  Normalize,             // y, rstd; x, mean, variance, gamma, beta, epsilon
  Quantize,              // y; x, scale, offset
  ReGlu,                 // y; x, gate
  Scale,                 // y; x, scale
  SimpleSoftMax,         // y; x, sum, max
  SwiGlu,                // y; x, gate, beta
  WelfordUpdate,         // mean, squares; x, old mean, old squares, 1 / samples
  // In these, it depends on its whole row.
  ComplexAbs,       // y; a
  ComplexAdd,       // y; a, b, and the two parts of a number that is added to b
  ComplexDiv,       // The same
  ComplexMul,       // The same
  ComplexSub,       // The same
  DeepNorm,         // y, mean, variance; x, gx, gamma, beta, alpha, epsilon
  LayerNorm,        // y, mean, variance, rstd; x, gamma, beta, epsilon
  LayerNormGrad,    // dx, normalised x; dy, x, mean, variance, gamma, epsilon
  LogSoftMax,       // y, sum, max; x
  SoftmaxFlash,     // y, sum, max, the old sum's share; x, old sum, old max
  SoftmaxFlashV2,   // y, sum, max, the old sum's factor, the row's own max; x, old sum, old max
  SoftmaxFlashV3,   // y, mean, sum, max, the old sum's factor; x, old mean, old sum, old max, turn, alpha
  SoftmaxGrad,      // dx, the sum of dy * y; dy, y
  WelfordFinalize,  // mean, variance; means, squares, head counts, tail count, head length, their two factors
  XorSum,           // sum; a, b
};

constexpr bool IsByColumn(RowFormula formula) { return formula < RowFormula::ComplexAbs; }

// An operand's value for a row and a column is its element `row / rowGroup * rowStep + column / columnGroup *
// columnStep`. A source that is no tensor is `constant` everywhere, and such a result is dropped.
struct RowOperand {
  // A result with this columnGroup fills its rowStep with copies.
  static constexpr uint32_t kWholeRow = UINT32_MAX;

  Operand tensor;
  uint32_t rowStep = 0;
  uint32_t columnGroup = 1;
  uint32_t rowGroup = 1;
  uint32_t columnStep = 1;
  float constant = 0;
  uint32_t rowPeriod = UINT32_MAX;  // After this many rows, the operand starts again.
};

struct RowsInstruction {
  const char* api;
  RowFormula formula;
  Rows rows;
  std::initializer_list<RowOperand> results;
  std::initializer_list<RowOperand> sources;
  Temporary temporary = {};
  Rounding rounding = Rounding::NearestEven;  // Of results that are not floats.
};

void Issue(const RowsInstruction& instruction);

// Each column has a mean and a variance, and each row a gamma and a beta.
struct BatchNormInstruction {
  uint32_t rows;
  uint32_t width;
  Operand dst, means, variances, src, gamma, beta;
  float epsilon;
  Temporary temporary;
};

void Issue(const BatchNormInstruction& instruction);

}  // namespace asctwin
