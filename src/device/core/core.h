// One AIC or AIV, while it runs one block of a launch.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <string>
#include <utility>

#include "asctwin/abi/calls.h"
#include "chip/chip.h"
#include "device/core/cube_memory.h"
#include "device/core/local_arrays.h"
#include "device/core/local_memory.h"
#include "device/core/modes.h"
#include "device/cube/cube_state.h"
#include "device/launch/block.h"
#include "device/launch/launch.h"
#include "device/launch/trap.h"
#include "device/reg/vector_function.h"
#include "device/simt/threads.h"
#include "device/sync/buffers.h"
#include "device/sync/flags.h"
#include "device/sync/mutexes.h"
#include "device/vector/strips.h"
#include "events/observer.h"

namespace asctwin {

class Scheduler;

// The values of a reduction to a maximum or minimum. Few kernels ask for the winner, so it is only found if one does.
struct Candidates {
  Op op = Op::Max;
  ElementType type = ElementType::Undefined;
  uint64_t count = 0;
  std::vector<std::byte> values;
};

class Core {
 public:
  Core()
      : modes(*this),
        flags(*this),
        mutexes(*this),
        buffers(*this),
        threads(*this),
        localArrays(*this),
        vectorFunction(*this) {}

  // Makes it a member of the block, whose other cores may use its memory from then on.
  void Join(Scheduler& owner, Block& own, size_t member);
  // Runs the kernel. What went wrong, if anything, is then in `fault` or `stoppedAt`.
  void Run();
  // Makes this the calling thread's core, at its start and whenever its fiber resumes.
  void MakeCurrent();

  uint32_t LocalBytes() const { return local.IsWhole() ? kUbRoom : chip->architecture->ubBytes; }
  const Architecture& Arch() const { return *chip->architecture; }
  // A vector core lacks M, MTE1 and FIX, and a cube core lacks V.
  bool Has(Pipe pipe) const {
    if (pipe == Pipe::M || pipe == Pipe::MTE1 || pipe == Pipe::FIX) return role.isAic;
    return pipe == Pipe::V ? !role.isAic : pipe < Pipe::All;
  }
  bool Has(FlagKind kind) const { return Has(kind.from) && Has(kind.to); }
  // The cube core's memories are the whole block's.
  std::byte* StartOf(OnChip memory) const {
    if (memory == OnChip::UB) return localMemory;
    return (cube.standIn != nullptr ? *cube.standIn : block->members[0]->cubeMemory).Start(memory);
  }

  // Ends this core's run, and fails the launch.
  [[noreturn]] void Fail(Fault&& cause);
  template <class... Arguments>
  [[noreturn]] void Fail(FaultKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    Fail({kind, site, fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  // For a broken rule that the chip lets pass in silence, so that only observers hear of it.
  void Notice(Fault cause) const;
  template <class... Arguments>
  void Notice(FaultKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (Wants(kBrokenRules)) Notice({kind, site, fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  void Check(const char* api, std::initializer_list<Limit> limits) const {
    for (const Limit& limit : limits) {
      if (!limit.Holds()) Notice(api, limit);
    }
  }
  void Notice(const char* api, const Limit& broken) const;
  // Shipped kernels give the cube unit tensors that they never set up, and count on those starting at offset 0.
  void PlaceIfUnset(Place& place, OnChip memory, const char* api, const char* name) const;
  // Ends this core's run because the launch has been stopped.
  [[noreturn]] void Stop();

  // Fails unless these bytes, counted from the place's address, are memory that the chip could reach.
  void RequireReachable(const Place& place, int64_t begin, int64_t end, const char* api, bool written);
  // The same, for the units that only reach GM and the UB.
  void RequireMapped(const Place& place, int64_t begin, int64_t end, const char* api, bool written);
  // The chip faults on a misaligned address. The launch's policy may let the core go on, but not from within an
  // element, which the host's loops cannot read.
  void RequireAligned(const Place& place, uint32_t alignment, const char* api, const char* operand,
                      uint32_t elementBytes = 1);

  // A PipeBarrier: later work of the pipe comes after all its earlier work.
  void Drain(Pipe pipe, Origin origin = Origin::Model);
  // Called at each look at memory that another core may be about to change. Lets other cores run now and then.
  void Poll();
  // Lets other threads or cores run.
  void GiveWay();

  // Says which stack the kernel's code now runs on.
  void UseStack(const void* start) { trap_.UseStack(start); }

  bool Wants(Interest interest) const { return observers_.Want(interest); }
  template <class Event, class... Arguments>
  void Tell(Interest interest, Event event, const Arguments&... arguments) const {
    observers_.Tell(interest, event, site, arguments...);
  }
  template <class AddFlows>
  void Announce(const Work& work, const AddFlows& addFlows) {
    if (work.pipe != Pipe::S && Wants(kBrokenRules)) vectorFunction.CheckOutside(work.api);
    footprint_.Clear();
    isWithinInstruction_ = true;
    Tell(kInstructions, &CoreObserver::OnInstruction, InstructionEvent(work, footprint_, addFlows));
  }
  // The announced instruction has run, or waits in strips.
  void EndAnnounced() {
    isWithinInstruction_ = false;
    AnnounceIfDone();
  }
  void AnnounceIfDone() const {
    if (!isWithinInstruction_ && !strips.AreWaiting()) Tell(kInstructions, &CoreObserver::OnInstructionsDone);
  }
  // From when threads start or resume until they pause or end.
  void UseLogOfThreads(bool areRunning);
  // These two are only for a core that wants kRegisterLanes.
  RegisterTape& Tape() const { return observers_.Tape(); }
  void EndTape() const { observers_.TellOfRegisters(false); }

  LocalMemory local;
  std::byte* const localMemory = local.Start();
  CubeMemory cubeMemory;
  const Chip* chip = nullptr;
  Block* block = nullptr;
  CoreRole role = {};
  bool gaveWay = false;  // It is suspended while it polls.
  Scheduler* scheduler = nullptr;
  const std::atomic<bool>* stopping = nullptr;
  const LaunchRequest* request = nullptr;
  uint32_t index = 0;
  Site site = nullptr;  // Of the API call in progress, or else of the last one.

  SpecialRegisters registers;
  Modes modes;
  Flags flags;
  Mutexes mutexes;
  Buffers buffers;
  Threads threads;
  LocalArrays localArrays;
  VectorFunction vectorFunction;
  Strips strips;
  CubeState cube;
  std::map<const void*, std::unique_ptr<void, void (*)(void*)>> variables;  // By their declarations.
  Candidates lastExtreme;
  Place lastReference;  // What a tensor's operator() last gave.
  const void* lastCopiedFrom = nullptr;
  TilingCopy* tilingCopies = nullptr;  // The innermost of those that have a field which tiling never set.
  uint64_t storedBytes = 0;
  std::string printed;

  std::optional<Fault> fault;
  std::optional<Site> stoppedAt;

 private:
  void RunEntry();

  static void NoticeZeroRemainder(Site site);

  Trap trap_{NoticeZeroRemainder};
  CoreObservers observers_;
  Footprint footprint_;
  bool isWithinInstruction_ = false;
  uint32_t polls_ = 0;
  AccessLog* logOfThreads_ = nullptr;
};

extern __thread Core* currentCore;
// The same, but null unless the launch watches raw pointers.
extern __thread Core* watchedCore;
// That core's, while its threads run.
extern __thread AccessLog* threadAccessLog;

[[noreturn]] void ExitOutsideKernel(Site site);

// For a function that does not look at the UB, or that sees to waiting strips and paused threads itself.
ASCTWIN_INLINE Core& EnterWithStripsWaiting() {
  const Site site = __builtin_return_address(0);
  Core* core = currentCore;
  if (core == nullptr) ExitOutsideKernel(site);
  core->site = site;
  if (core->stopping->load(std::memory_order_relaxed)) core->Stop();
  return *core;
}

// The first step of every other function that a kernel calls. All that pipe V has been given is then done.
ASCTWIN_INLINE Core& Enter() {
  Core& core = EnterWithStripsWaiting();
  core.threads.Finish();
  core.strips.Run();
  return core;
}

}  // namespace asctwin
