// One description for each kind of instruction. The kernel API fills one in and issues it; the device runs it, and
// the checker reads the same value. The call site is the return address of Issue.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/numerics/element_type.h"
#include "asctwin/numerics/operations.h"

// Always inlined, even at -O0, so that calls into the device return to a line of the kernel.
#if defined(__clang__) && !defined(__OPTIMIZE__) && !defined(ASCTWIN_INLINE)
// The code of a call then belongs to the kernel's own line, so that a debugger can stop there.
#define ASCTWIN_INLINE __attribute__((always_inline, nodebug, no_sanitize("array-bounds"))) inline
#elif defined(ASCTWIN_CHECKED) && defined(__clang__) && !defined(ASCTWIN_INLINE)
// Only the indices of the kernel's own arrays are checked.
#define ASCTWIN_INLINE __attribute__((always_inline, no_sanitize("array-bounds"))) inline
#elif !defined(ASCTWIN_INLINE)
#define ASCTWIN_INLINE __attribute__((always_inline)) inline
#endif
// One load away, also in a kernel that is loaded late.
#define ASCTWIN_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

namespace asctwin {

// The checked build of device code lets an observer see its registers and raw pointers.
#ifdef ASCTWIN_CHECKED
constexpr bool kCheckedBuild = true;
#else
constexpr bool kCheckedBuild = false;
#endif

constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
// The cube unit works on fractals, which are 16 rows of one block each.
constexpr uint32_t kFractalRows = 16;
constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;

enum class Space : uint8_t { Local, Global };
// The scales of an MX product and the index of a sparse one lie in buffers beside L0A and L0B, which a kernel cannot
// name. TSCM is the part of L1 that a vector core fills for a Matmul.
enum class OnChip : uint8_t { UB, L1, L0A, L0B, L0C, Bias, Fix, ScalesA, ScalesB, Index, TSCM };

constexpr uint8_t kReadsPastL2 = 1;
constexpr uint8_t kWritesPastL2 = 2;

// An address, and what it was derived from.
struct Place {
  std::byte* address = nullptr;
  std::byte* origin = nullptr;  // The start of the on-chip buffer, or the address given to SetGlobalBuffer.
  uint32_t bufferBytes = 0;
  int8_t buffer = -1;  // The index in the TPipe, if the buffer came from one.
  Space space = Space::Local;
  OnChip memory = OnChip::UB;  // Of a local place.
  uint8_t pastL2 = 0;  // Which of kReadsPastL2 and kWritesPastL2 the kernel has asked for. They change no result.
};

// Which lanes of a vector instruction work.
struct Lanes {
  enum class Form : uint8_t {
    Count,     // The first mask[0] elements.
    Leading,   // The first mask[0] lanes of each repeat.
    Bits,      // One bit for each lane of a repeat.
    CoreMask,  // What SetVectorMask left.
  };
  Form form;
  uint32_t repeats;  // As the kernel gave them. Most instructions keep only the low 8 bits.
  uint64_t mask[2];
};

struct Operand {
  enum class Kind : uint8_t {
    Absent,
    Tensor,
    Scalar,           // The instruction's scalar.
    FirstElement,     // Of the tensor, for every lane.
    CompareRegister,  // As bits for each lane, or else its first element for every lane.
  };
  Place place;
  Kind kind = Kind::Absent;
  ElementType type = ElementType::Undefined;
  // From start to start, in blocks. Bits for each lane lie packed, and start over each repeat if its stride is 0.
  uint16_t blockStride = 1;
  uint16_t repeatStride = 8;
};

// dst = op(src...), lane by lane. Select takes its bits from src[2].
struct VectorInstruction {
  const char* api;
  Op op;
  uint8_t mode;  // A Rounding for Cast, a Comparison for Compare, otherwise kKeepSubnormals or 0.
  Lanes lanes;
  Operand dst;
  Operand src[3];
  uint64_t scalar;
};
constexpr uint8_t kKeepSubnormals = 1;

struct ReduceInstruction {
  enum class Scope : uint8_t { Pair, Block, Repeat, All };
  // Numbered as AscendC::ReduceOrder is.
  enum class Result : uint8_t { ValueThenIndex, IndexThenValue, Value, Index };
  const char* api;
  Op op;
  Scope scope;
  Result result;
  Lanes lanes;
  Operand dst;  // Its repeat stride counts the results of one repeat.
  Operand src;
  Operand scratch;
};

// Moves elements or blocks within the UB, to or from places that the data chooses.
struct IndexedInstruction {
  enum class Kind : uint8_t {
    Gather,        // dst lane = the element `offsets` bytes into src.
    Scatter,       // The element `offsets` bytes into dst = src lane.
    GatherBlocks,  // dst block = the block `offsets` bytes into src.
    Spread,        // dst block i = src element i, repeated.
  };
  const char* api;
  Kind kind;
  Lanes lanes;
  Operand dst;
  Operand src;
  Operand offsets;
  uint32_t baseOffset;
};

// Copies one burst of bytes at each point of a nest of loops.
struct CopyInstruction {
  struct Loop {
    uint64_t count = 1;
    int64_t dstStep = 0;  // From start to start, in bytes.
    int64_t srcStep = 0;
  };
  // Bytes written around each burst.
  struct Padding {
    enum class Source : uint8_t { FirstElement, Value, Register };
    uint32_t before = 0;
    uint32_t after = 0;
    Source source = Source::Value;
    bool lastBurstOnly = false;  // Of the innermost loop.
    uint64_t value = 0;
  };
  static constexpr int kMaxLoops = 8;

  const char* api;
  ElementType type;
  Place dst;
  Place src;
  uint64_t burstBytes;
  int loopCount = 0;
  Loop loops[kMaxLoops] = {};  // Innermost first.
  Padding padding = {};
  bool takesLoopMode = false;
  bool fills = false;         // Writes the padding value in place of the source.
  bool anyAlignment = false;  // For the later parts of a copy that takes several instructions.
  uint8_t subBlock = 0;       // Whose UB a cube core writes.
  // Only the rules read these two.
  uint32_t droppedBytes = 0;   // What rounding has taken off the length.
  uint32_t ubTensorBytes = 0;  // The declared length of the tensor in the UB, for a copy of padded rows.
};

void Issue(const VectorInstruction& instruction);
void Issue(const ReduceInstruction& instruction);
void Issue(const IndexedInstruction& instruction);
void Issue(const CopyInstruction& instruction);

struct PaddedAxis {
  CopyInstruction::Loop loop;
  uint32_t before;
  uint32_t after;
};
// Copies `element` along the axes. Their padding holds its padding value, or else repeats the nearest element.
void IssueWithPaddedAxes(const CopyInstruction& element, const PaddedAxis* axes, int rank, bool repeatsEdges);

}  // namespace asctwin
