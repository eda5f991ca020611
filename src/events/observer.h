// The device announces what it does, and any number of observers listen. Attaching one never changes a result.
#pragma once

#include <array>
#include <vector>

#include "asctwin/abi/blocks.h"
#include "chip/chip.h"
#include "events/access_log.h"
#include "events/fault.h"
#include "events/register_tape.h"
#include "events/sync_events.h"

namespace asctwin {

// The device builds no event that nobody is interested in.
enum Interest : uint8_t {
  kInstructions = 1 << 0,
  kSync = 1 << 1,           // Flags, barriers, queues, mutexes, and signals between cores.
  kScalars = 1 << 2,        // Scalar accesses and cache flushes. Only a checked build tells of raw pointers.
  kThreads = 1 << 3,        // The starts, ends and meetings of SIMT threads.
  kBrokenRules = 1 << 4,    // Arguments that the chip takes in silence, although its manual forbids them.
  kRegisterLanes = 1 << 5,  // Only a checked build tells of registers.
  kResults = 1 << 6,        // Each instruction runs before the next is announced, so that its results can be read.
};
using Interests = uint8_t;

struct CoreInfo {
  const Chip* chip;
  uint32_t index;  // AIVs have the numbers that GetBlockIdx gives them, and AICs come after those.
  uint32_t block;
  CoreRole role;
  CoresPerBlock cores;
  std::byte* ub;
  std::array<std::byte*, 3> ubsOfBlock;  // The AIC's comes first. It is never used, but stands for its AIVs'.
  std::byte* cubeMemories;               // Null if the block has no AIC.
};

// Elements that lie outside an API's domain. Padding often does, so one is only a fault if it holds defined data.
struct BadInputs {
  struct Element {
    const std::byte* address;
    uint64_t index;
    float value;
  };
  const Place& place;
  const std::vector<Element>& elements;
  std::function<Fault(const Element&)> faultOf;
};

// Listens to one core, on that core's thread. `site` is the API call or the access in the kernel's code.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;

  // ---- kInstructions
  // Comes before the instruction runs.
  virtual void OnInstruction(Site /*site*/, const InstructionEvent& /*instruction*/) {}
  // All instructions so far have changed memory. That may be later than their issue, since some wait in strips.
  virtual void OnInstructionsDone(Site /*site*/) {}
  virtual void OnTiledProduct(Site /*site*/, const TiledProduct& /*product*/) {}
  virtual void OnBufferClaimed(Site /*site*/, const Place& /*buffer*/) {}

  // ---- kSync
  virtual void OnFlag(Site /*site*/, const FlagEvent& /*flag*/) {}
  virtual void OnPipeBarrier(Site /*site*/, Pipe /*pipe*/, Origin /*origin*/) {}
  // The scalar unit waits for all earlier accesses to GM.
  virtual void OnGlobalBarrier(Site /*site*/) {}
  virtual void OnQueue(Site /*site*/, const QueueEvent& /*step*/) {}
  virtual void OnMutex(Site /*site*/, const MutexEvent& /*step*/) {}
  virtual void OnUnitFlag(Site /*site*/, const UnitFlagEvent& /*step*/) {}
  virtual void OnUnitFlagsCleared(Site /*site*/) {}
  // What `pipe` has finished when its core releases a channel comes before what any core does after acquiring it.
  virtual void OnRelease(Site /*site*/, Pipe /*pipe*/, uint64_t /*channel*/) {}
  virtual void OnAcquire(Site /*site*/, uint64_t /*channel*/) {}
  virtual void OnCrossCoreFlag(Site /*site*/, const CrossCoreFlagEvent& /*flag*/) {}
  virtual void OnFlagsReserved(Site /*site*/, const ReservedFlagsEvent& /*flags*/) {}
  virtual void OnSignalMemory(Site /*site*/, const SignalMemoryEvent& /*memory*/) {}

  // ---- kScalars
  // While SIMT threads run, this is an access of the one that ThreadRank names. A raw pointer into GM has no origin.
  virtual void OnScalarAccess(Site /*site*/, const Place& /*place*/, uint64_t /*bytes*/, ScalarUse /*use*/) {}
  // What the scalar store just before has written. Only SetValue in a checked build tells this.
  virtual void OnStoredValue(Site /*site*/, const void* /*value*/) {}
  virtual void OnCacheFlush(Site /*site*/, const void* /*lineOrNull*/) {}

  // ---- kThreads
  virtual void OnThreadsStart(Site /*site*/, uint32_t /*count*/) {}
  // Is asked once they have started. The log must last until they end.
  virtual AccessLog* LogOfThreads() { return nullptr; }
  virtual void OnThreadBarrier(Site /*site*/) {}
  virtual void OnWarpMeeting(Site /*site*/, uint32_t /*warp*/) {}
  virtual void OnThreadFence(Site /*site*/, bool /*acrossBlocks*/) {}
  // The access that comes next is of a type that is aligned to less than its size, and so goes in pieces.
  virtual void OnSplitAccess(Site /*site*/) {}
  // Between these two, the scalar unit goes on while the threads poll.
  virtual void OnThreadsPause(Site /*site*/) {}
  virtual void OnThreadsResume(Site /*site*/) {}
  virtual void OnThreadsEnd(Site /*site*/) {}

  // ---- kBrokenRules
  virtual void OnBrokenRule(Site /*site*/, const Fault& /*fault*/) {}
  virtual void OnBadInputs(Site /*site*/, const BadInputs& /*inputs*/) {}
  // DumpTensor is about to print these bytes. An observer that knows which of them are undefined marks those.
  virtual void OnDump(Site /*site*/, const Place& /*place*/, std::vector<bool>* /*isUndefined*/) {}

  // ---- kResults
  // A register operation of a checked build has made an infinity or a NaN from finite values.
  virtual void OnNonFiniteLanes(Site /*site*/) {}

  // ---- kRegisterLanes
  // Comes when a vector function ends, and before any other event that falls within one.
  virtual void OnRegisterCode(const RegisterTape& /*tape*/) {}

  // Every observer gets this. A core that a fault or a timeout has stopped has not `returned`.
  virtual void OnEnd(bool /*returned*/) {}
};

// Listens to one launch.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual Interests Wants() const = 0;
  // Cores start on several threads at once. The result must last until its OnEnd.
  virtual CoreObserver& OnCoreStart(const CoreInfo& core) = 0;
};

// Hands each event of one core to the observers that want it.
class CoreObservers {
 public:
  void Start(const std::vector<Observer*>& observers, const CoreInfo& core) {
    all_.clear();
    wanted_ = 0;
    told_ = 0;
    tape_.Clear();
    for (Observer* observer : observers)
      wanted_ |= all_.emplace_back(Entry{&observer->OnCoreStart(core), observer->Wants()}).interests;
  }

  void End(bool returned) {
    if (!tape_.IsEmpty()) TellOfRegisters(false);
    for (const Entry& entry : all_) entry.observer->OnEnd(returned);
    all_.clear();
    wanted_ = 0;
  }

  // How many events there have been since Start.
  uint64_t Told() const { return told_; }
  bool Want(Interest interest) const { return (wanted_ & interest) != 0; }

  template <class Event, class... Arguments>
  void Tell(Interest interest, Event event, const Arguments&... arguments) const {
    if (!Want(interest)) return;
    // A broken rule does not depend on what registers have done, and leaves their function in one piece.
    if (!tape_.IsEmpty() && (interest != kBrokenRules || !tape_.InVectorFunction())) [[unlikely]]
      TellOfRegisters(tape_.InVectorFunction() || (interest != kInstructions && interest != kSync));
    ++told_;
    for (const Entry& entry : all_) {
      if ((entry.interests & interest) != 0) (entry.observer->*event)(arguments...);
    }
  }

  // Null unless one observer alone wants the accesses of threads, and has a log for them.
  AccessLog* LogOfThreads() const {
    const auto wantsThem = [](const Entry& entry) { return (entry.interests & kScalars) != 0; };
    if (std::ranges::count_if(all_, wantsThem) != 1) return nullptr;
    return std::ranges::find_if(all_, wantsThem)->observer->LogOfThreads();
  }

  ASCTWIN_INLINE RegisterTape& Tape() const {
    if (tape_.IsFull()) [[unlikely]]
      TellOfRegisters(true);
    return tape_;
  }
  [[gnu::noinline]] void TellOfRegisters(bool keepsValues) const {
    told_ += tape_.Steps();
    for (const Entry& entry : all_) {
      if (!tape_.IsEmpty() && (entry.interests & kRegisterLanes) != 0) entry.observer->OnRegisterCode(tape_);
    }
    tape_.Rewind(keepsValues);
  }

 private:
  struct Entry {
    CoreObserver* observer;
    Interests interests;
  };

  std::vector<Entry> all_;
  Interests wanted_ = 0;
  mutable uint64_t told_ = 0;
  mutable RegisterTape tape_;
};

}  // namespace asctwin
