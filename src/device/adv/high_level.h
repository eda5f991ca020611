// What the instructions of the high-level APIs share.
#pragma once

#include <span>

#include "asctwin/abi/high_level.h"
#include "device/core/core.h"
#include "device/core/execute.h"

namespace asctwin {

// Elements of an operand without gaps. Empty unless it is a tensor.
inline Span SpanOf(const Operand& operand, uint64_t first, uint64_t count) {
  if (operand.kind != Operand::Kind::Tensor) return {};
  const uint32_t bits = BitsOf(operand.type);
  return {&operand.place, BitAddress(operand.place.address) + first * bits, bits, count};
}

// Orders the API after earlier vector work, checks its contract, and spoils its temporary memory. The first `results`
// of the operands are written.
void BeginHighLevel(Core& core, const char* api, const Temporary& temporary, std::span<const Span> operands,
                    size_t results = 1);
// These two enclose an API that works lane by lane, once its operands are known to lie in the UB.
void BeginFunction(Core& core, const VectorInstruction& function, const Temporary& temporary);
void EndFunction(Core& core, const VectorInstruction& function, const Temporary& temporary);

// The step of a high-level API. Its Plan ends with BeginHighLevel.
template <class Instruction>
class HighLevelStep : public Step {
 public:
  HighLevelStep(Core& core, const Instruction& instruction) : core_(core), in_(instruction) {}

  void Finish() const { core_.Drain(Pipe::V); }

 protected:
  static Work WorkOf(const char* api, const Operand& dst, const Operand& src, uint64_t elements) {
    return {api, Operation::HighLevel, dst.type, src.type, elements};
  }

  Core& core_;
  const Instruction& in_;
};

// Fails unless the used part of a row is within its width. Also leaves the mask as any instruction with a count does.
void RequireRows(Core& core, const char* api, const Rows& rows);
// Fails unless rows that start `step` elements apart each start a block.
void RequireWholeBlocks(Core& core, const char* api, ElementType type, uint32_t step);

// Fails unless the operand lies in the UB, and is aligned.
void RequireSpan(Core& core, const char* api, const Span& operand, bool written, uint32_t alignment = kBlockBytes);
// The first `results` of these are written.
void RequireOperands(Core& core, const char* api, std::span<const Span> operands, size_t results);

// Tells observers that an API may have used its source as scratch memory, except where that holds `results`.
void SpoilSource(Footprint& footprint, const Span& source, const Span& results);

inline std::byte* AddressOf(const Operand& operand, uint64_t element) {
  return operand.place.address + element * BitsOf(operand.type) / 8;
}

// The elements from the start of the first row to the end of the last.
inline uint64_t ExtentOf(uint64_t rows, uint64_t step, uint64_t length) { return (rows - 1) * step + length; }

// Floats from elements of any type, and back to those of a float type.
void LoadFloats(float* floats, const Operand& operand, uint64_t first, uint64_t count);
void StoreFloats(const Core& core, const Operand& operand, uint64_t first, const float* floats, uint64_t count,
                 Rounding rounding = Rounding::NearestEven);

}  // namespace asctwin
