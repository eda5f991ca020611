// The instructions behind the high-level APIs. On the chip each is a series of vector instructions with barriers
// between them; here it is one.
#pragma once

#include "asctwin/abi/instructions.h"
#include "asctwin/abi/temporary_sizes.h"

namespace asctwin {

// The temporary memory of a call. Nothing is kept there, but the checker takes it as overwritten.
struct Temporary {
  enum class Source : uint8_t {
    None,    // This is a further step of a call, whose first step has been checked.
    Buffer,  // The call's sharedTmpBuffer.
    FreeUb,  // What the TPipe has not handed out.
  };
  constexpr Temporary Needing(const TemporarySizes& needed) const { return {source, place, bytes, needed}; }

  Source source = Source::None;
  Place place = {};
  uint32_t bytes = 0;
  TemporarySizes sizes = {};
};
constexpr Temporary kWithoutBuffer{Temporary::Source::FreeUb};

// Warns if the TPipe has handed out UB already.
void CheckFillPrecedesBuffers();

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

// Combines the used elements of each row, or else of each column, in a tree.
struct AxisReduceInstruction {
  const char* api;
  Op op;
  bool byColumn;
  Rows rows;
  Operand dst;
  Operand src;
  Temporary temporary;
  bool spoilsSource = false;
  bool averages = false;
  bool inFloat = false;
  Operand weights = {};  // Shaped as the source, which they multiply first.
};

// Running sums along each row, or else down each column.
struct ScanInstruction {
  bool byColumn;
  bool isSklansky;  // It adds in a tree, and not in sequence.
  Rows rows;
  Operand dst;
  Operand lastRow;
  Operand src;
  Temporary temporary;
};

// Sorts each row, stably, and keeps its first `kept` elements.
struct AxisSortInstruction {
  struct Matrix {
    Operand tensor;
    uint32_t rowStep = 0;
  };
  const char* api;
  Rows rows;
  uint32_t kept;
  bool descends;
  bool nanComesFirst;  // Otherwise it is the largest value.
  Matrix dst;
  Matrix dstIndices;
  Operand src;
  Matrix srcIndices;  // The columns' numbers, if absent.
  Operand finished;   // A row whose flag is set gets `rows.used` for each index.
  Temporary temporary;
  bool spoilsSource = false;
};

// Copies one element at each point of a nest of loops.
struct MoveInstruction {
  static constexpr uint32_t kMostAxes = 9;
  struct Axis {
    uint32_t count = 1;
    uint64_t dstStep = 0;  // In elements.
    uint64_t srcStep = 0;
  };
  const char* api;
  Operand dst;
  Operand src;
  Axis axes[kMostAxes];  // Outermost first.
  Temporary temporary = {};
  uint64_t scalar = 0;
  uint64_t dstOffset = 0;
  uint64_t srcOffset = 0;
};

// Repeats the axes of the source whose length is 1.
struct BroadcastInstruction {
  uint32_t rank;
  const uint32_t* dstShape;
  const uint32_t* srcShape;
  Operand dst;
  Operand src;
  Temporary temporary;
};

// Numbered as AscendC::TransposeType is. NZ keeps each 16 columns of a matrix together.
enum class Permutation : uint8_t {
  // Of [B, N, S, D], from NZ.
  SwapHeads = 1,
  SwapHeadsToNz,
  SplitHeadsToNz,
  SplitHeads,
  JoinHeads,
  JoinHeadsToNz,
  // Of the last two or three axes.
  Matrix,
  Order021 = 13,
  Order102,
  Order210,
};

struct PermuteInstruction {
  Permutation permutation;
  uint32_t shape[4];
  Operand dst;
  Operand src;
  Temporary temporary;
};

// Between NCDHW, whose planes fill whole blocks, and NDC1HWC0 or FRACTAL_Z_3D.
struct PackChannelsInstruction {
  bool packs;
  bool isFractal;
  uint32_t batch;
  uint32_t channels;
  uint32_t depth;
  uint32_t plane;
  Operand dst;
  Operand src;
  Temporary temporary;
};

// dst = mask != 0 ? sources[0] : sources[1], on rows without gaps.
struct ChooseInstruction {
  struct Source {
    Operand operand;
    uint64_t scalar = 0;
  };
  const char* api;
  uint32_t rows;
  uint32_t width;
  Operand dst;
  Source sources[2];
  Operand mask;  // Of integers or of bits.
  uint64_t maskRowStep;
  Temporary temporary;
};

// Rows of Philox 4x32 numbers, whose counters start `stride` numbers apart.
struct PhiloxInstruction {
  Operand dst;
  const uint32_t* key;
  const uint32_t* counter;
  uint32_t rounds;
  uint32_t rows;
  uint32_t columns;
  uint32_t stride;
};

void Issue(const AxisReduceInstruction& instruction);
void Issue(const ScanInstruction& instruction);
void Issue(const AxisSortInstruction& instruction);
void Issue(const MoveInstruction& instruction);
void Issue(const BroadcastInstruction& instruction);
void Issue(const PermuteInstruction& instruction);
void Issue(const PackChannelsInstruction& instruction);
void Issue(const ChooseInstruction& instruction);
void Issue(const PhiloxInstruction& instruction);
void Issue(const SoftMaxInstruction& instruction);
// Returns whether it filled any.
bool Issue(const AdjustRowsInstruction& instruction);
void Issue(const RmsNormInstruction& instruction);
void Issue(const QuantizeInstruction& instruction);

}  // namespace asctwin
