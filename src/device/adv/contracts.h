// What the reference asks of a call of a high-level API, apart from the ranges of its arguments.
#pragma once

#include <span>

#include "asctwin/abi/high_level.h"
#include "device/core/core.h"

namespace asctwin {

// The values that the chip's algorithm is documented for.
struct Domain {
  const char* words = nullptr;  // Null if it takes all.
  bool (*holds)(float value) = nullptr;
  Severity severity = Severity::Warning;
};

// Whether a result may overlap a source.
enum class InPlace : uint8_t {
  Allowed,
  Forbidden,  // By the reference. The chip's result is right all the same, and shipped operators rely on that.
  // Unless the chip computes in registers, it writes the destination before its last read of a source.
  Breaks,
  BreaksFloats,
};

struct Contract {
  std::string_view api;
  InPlace inPlace = InPlace::Forbidden;
  bool usesReservedUb = false;
  Domain domain = {};
};

const Contract& ContractOf(std::string_view api);

// The part of an operand that lies in its buffer. An overrun is reported as such, and not as an overlap too.
Span WithinItsBuffer(const Span& operand);

// The first `results` of the operands are written.
void CheckInPlace(const Core& core, const char* api, std::span<const Span> operands, size_t results);
// Judges the used elements of rows that lie in the UB.
void CheckDomain(Core& core, const char* api, const Operand& src, const Rows& rows);

}  // namespace asctwin
