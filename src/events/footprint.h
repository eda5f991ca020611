// The bytes that an instruction reads and writes, and how the results depend on the sources.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "asctwin/abi/instructions.h"

namespace asctwin {

// Neighbouring elements of one operand.
struct Span {
  const Place* place = nullptr;  // Null for an operand that is not in memory.
  uint64_t firstBit = 0;         // Eight times the address, as some elements are smaller than a byte.
  uint32_t elementBits = 0;
  uint64_t count = 0;

  uint64_t EndBit() const { return firstBit + count * elementBits; }
};

inline uint64_t BitAddress(const void* address) { return 8 * reinterpret_cast<uintptr_t>(address); }
inline Span ByteSpan(const Place& place, const void* address, uint64_t bytes) {
  return {&place, BitAddress(address), 8, bytes};
}

// A piece of an instruction's work: what it writes, and how that depends on what it reads.
struct Flow {
  enum class Kind : uint8_t {
    Lanes,    // Element i of dst comes from element i of each source. A source of one element serves all.
    Select,   // The same, but from only one of src[0] and src[1], as src[2] chooses.
    Merge,    // All of dst comes from all of the sources.
    More,     // Further sources of the Merge before it.
    Garbage,  // dst gets values that mean nothing.
    Address,  // The sources are used as addresses.
    Shuffle,  // Only what is read and written. The footprint's trace says what goes where.
    Also,     // In a trace: a further destination of the Merge before it.
  };
  Kind kind;
  Span dst;
  Span src[3] = {};
};

// Which bytes of its lane's result a byte of an integer can change. Kernels rely on it to compute on packed bytes.
struct ByteReach {
  int shift = 0;         // In bytes, towards the top.
  bool carries = false;  // It also changes all that are above.
  bool extendsSign = false;
};

struct Footprint {
  // Keeps the memory of its flows, since a core reuses one footprint.
  void Clear() {
    atomic = false;
    reach.reset();
    flows.clear();
    trace = nullptr;
  }

  bool atomic = false;             // Its writes combine with what is there.
  std::optional<ByteReach> reach;  // Of its Lanes. Without one, each byte can change the whole lane.
  std::vector<Flow> flows;
  // Appends Lanes or Merges for the elements of the Shuffles, all of which happen at once and write one memory. That is
  // slow, and so on demand.
  std::function<void(std::vector<Flow>&)> trace;
};

}  // namespace asctwin
