// What the device announces. It never asks who listens, and with no listener it builds none of this.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "asctwin/device/calls.h"
#include "device/fault.h"
#include "device/register_events.h"

namespace asctwin {

class Core;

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

// An instruction as a listener sees it, just before it runs.
struct Footprint {
  const char* api = nullptr;
  Pipe pipe = Pipe::V;
  bool atomic = false;             // Its writes combine with what is there.
  std::optional<ByteReach> reach;  // Of its Lanes. Without one, each byte can change the whole lane.
  std::vector<Flow> flows;
  // Appends Lanes or Merges for the elements of the Shuffles, all of which happen at once and write one memory. That is
  // slow, and so on demand.
  std::function<void(std::vector<Flow>&)> trace;
};

// The threads of one SIMT function. They take turns, and ThreadRank names the one that runs.
class ThreadListener {
 public:
  virtual ~ThreadListener() = default;
  virtual void OnBarrier() = 0;
  virtual void OnWarpMeeting(uint32_t warp) = 0;
  virtual void OnFence(bool acrossBlocks) = 0;
  // The scalar unit goes on for a while.
  virtual void OnPause() = 0;
};

// The site of each event is the core's.
class CoreListener {
 public:
  virtual ~CoreListener() = default;
  virtual void OnInstruction(const Footprint& footprint) = 0;
  // Also that of a thread. A raw pointer into GM has no origin.
  virtual void OnScalarAccess(const Place& place, uint64_t bytes, ScalarUse use) = 0;
  virtual RegisterListener& Registers() = 0;
  // The listener lasts until OnThreadsEnd.
  virtual ThreadListener& OnThreadsStart(uint32_t count) = 0;
  virtual void OnThreadsEnd() = 0;
  virtual void OnCacheFlush(const void* lineOrNull) = 0;
  virtual void OnBufferClaimed(const Place& buffer) = 0;
  // `slot` is below kListenerSlots and tells the core's flags apart.
  virtual void OnSetFlag(FlagKind kind, int slot) = 0;
  virtual void OnWaitFlag(FlagKind kind, int slot) = 0;
  virtual void OnPipeBarrier(Pipe pipe) = 0;
  // What a core has finished when it releases a channel comes before what any core does after acquiring it.
  virtual void OnRelease(uint64_t channel) = 0;
  // The same, but only for what has finished once this pipe has.
  virtual void OnReleaseAfter(Pipe pipe, uint64_t channel) = 0;
  virtual void OnAcquire(uint64_t channel) = 0;
  // A broken rule that the core carries on after.
  virtual void OnFault(Fault fault) = 0;
  virtual void OnEnd() = 0;
};

class LaunchListener {
 public:
  virtual ~LaunchListener() = default;
  // Called on the core's own thread. The listener must last until its OnEnd.
  virtual CoreListener& OnCoreStart(const Core& core) = 0;
};

}  // namespace asctwin
