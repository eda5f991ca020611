// What the instructions of the high-level APIs share.
#pragma once

#include <initializer_list>

#include "asctwin/device/high_level.h"
#include "device/core.h"

namespace asctwin {

// Elements of an operand without gaps. Empty unless it is a tensor.
inline Span SpanOf(const Operand& operand, uint64_t first, uint64_t count) {
  if (operand.kind != Operand::Kind::Tensor) return {};
  const uint32_t bits = BitsOf(operand.type);
  return {&operand.place, BitAddress(operand.place.address) + first * bits, bits, count};
}

// These go around an instruction. They order it with other vector work, and spoil its temporary buffer.
void BeginHighLevel(Core& core, const char* api, const Temporary& temporary, std::initializer_list<Span> operands);
inline void EndHighLevel(const Core& core) { core.Drain(Pipe::V); }

// Fails unless all of these lie in the UB, and are aligned. The first `results` of them are written.
void RequireOperands(Core& core, const char* api, std::initializer_list<Span> operands, size_t results);

// Floats from elements of any float type, and back.
void LoadFloats(float* floats, const Operand& operand, uint64_t first, uint64_t count);
void StoreFloats(const Core& core, const Operand& operand, uint64_t first, const float* floats, uint64_t count);

}  // namespace asctwin
