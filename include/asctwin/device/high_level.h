// The instructions behind the high-level APIs. On the chip each is a series of vector instructions with barriers
// between them; here it is one.
#pragma once

#include "asctwin/device/instructions.h"

namespace asctwin {

// An API's sharedTmpBuffer, if it was given one. Nothing is kept there, but the checker takes it as overwritten.
struct Temporary {
  Place place;
  uint32_t bytes = 0;
};

// Takes a count, and operands without gaps.
void Issue(const VectorInstruction& instruction, const Temporary& temporary);

// Rows that lie side by side. The elements of a row past `used` are padding: they get results, but affect no others.
struct Rows {
  uint32_t count;
  uint32_t width;
  uint32_t used;
};

struct SoftMaxInstruction {
  Rows rows;
  Operand dst;
  Operand src;
  Operand sums;  // These two get one block for each row, unless they are absent.
  Operand maxima;
  Temporary temporary;
};

// Fills each row whose maximum has the bits `from` with the element `to`.
struct AdjustRowsInstruction {
  Rows rows;
  Operand dst;
  Operand maxima;
  uint32_t maximaStep;  // In elements.
  uint32_t from;
  uint64_t to;
};

// dst = src / sqrt(the row's sum of squares * reciprocalOfUsed + epsilon) * gamma.
struct RmsNormInstruction {
  Rows rows;
  Operand dst;
  Operand src;
  Operand gamma;
  float reciprocalOfUsed;
  float epsilon;
  Temporary temporary;
};

// dst = src * scale + offset, rounded to 8 bits.
struct QuantizeInstruction {
  // One value for each of `channels` columns, or else `scalar` for all.
  struct Parameter {
    Operand tensor;
    uint32_t channels;
    float scalar;
  };
  uint32_t count;
  Operand dst;
  Operand src;
  Parameter scale;
  Parameter offset;
  Temporary temporary;
};

void Issue(const SoftMaxInstruction& instruction);
// Returns whether it filled any.
bool Issue(const AdjustRowsInstruction& instruction);
void Issue(const RmsNormInstruction& instruction);
void Issue(const QuantizeInstruction& instruction);

}  // namespace asctwin
