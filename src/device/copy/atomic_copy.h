// Copies to GM that combine with what is there. The mode is kept in the control register, as on the chip.
#pragma once

#include <algorithm>
#include <iterator>
#include <mutex>
#include <optional>

#include "asctwin/abi/calls.h"

namespace asctwin {

struct AtomicMode {
  Op op;
  ElementType type;
};

constexpr int kAtomicTypeBit = 6;
constexpr int kAtomicOpBit = 9;
constexpr ElementType kAtomicTypes[] = {ElementType::Undefined, ElementType::Float32,  ElementType::Float16,
                                        ElementType::Int16,     ElementType::Int32,    ElementType::Int8,
                                        ElementType::BFloat16,  ElementType::Undefined};
constexpr Op kAtomicOps[] = {Op::Add, Op::Max, Op::Min, Op::Add};

inline std::mutex& AtomicCopyMutex() {
  static std::mutex mutex;
  return mutex;
}

inline std::optional<AtomicMode> AtomicModeOf(const SpecialRegisters& registers) {
  const ElementType type = kAtomicTypes[registers.control >> kAtomicTypeBit & 7];
  if (type == ElementType::Undefined) return std::nullopt;
  return AtomicMode{kAtomicOps[registers.control >> kAtomicOpBit & 3], type};
}

inline void SetAtomicMode(SpecialRegisters& registers, Op op, ElementType type) {
  const uint64_t typeCode = (std::find(std::begin(kAtomicTypes), std::end(kAtomicTypes), type) - kAtomicTypes) & 7;
  const uint64_t opCode = (std::find(std::begin(kAtomicOps), std::end(kAtomicOps), op) - kAtomicOps) & 3;
  registers.control =
      (registers.control & ~(0x1FULL << kAtomicTypeBit)) | typeCode << kAtomicTypeBit | opCode << kAtomicOpBit;
}

}  // namespace asctwin
