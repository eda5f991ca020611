// How much temporary memory one call of a high-level API takes.
#pragma once

#include <cstdint>

namespace asctwin {

struct TemporarySizes {
  // The vendor's query has numbers for some calls that never touch their buffer.
  constexpr TemporarySizes UnusedIf(bool isUnused) const { return {least, most, certain, isUsed && !isUnused}; }
  // For a query that covers several ways of computing, some of which take less.
  constexpr TemporarySizes SurelyUsing(uint64_t bytes) const { return {least, most, bytes, isUsed}; }

  // What Get...MaxMinTmpSize answers, in bytes.
  uint64_t least = 0;
  uint64_t most = least;
  // A call is known to use this much, if its buffer has it. A broken rule about the rest is only a warning.
  uint64_t certain = least;
  bool isUsed = true;
  // With isReuseSource, the source serves as one of the temporary operands.
  bool borrowsSource = false;
};

}  // namespace asctwin
