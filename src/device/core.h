// One vector or cube core, while it runs one block of a launch.
#pragma once

#include <fmt/core.h>

#include <atomic>
#include <string>
#include <utility>

#include "asctwin/device/calls.h"
#include "device/buffers.h"
#include "device/chip.h"
#include "device/cube_memory.h"
#include "device/cube_state.h"
#include "device/events.h"
#include "device/flags.h"
#include "device/launch.h"
#include "device/local_memory.h"
#include "device/mutexes.h"
#include "device/strips.h"
#include "device/team.h"
#include "device/threads.h"
#include "device/trap.h"

namespace asctwin {

class Scheduler;

// The values of a reduction to a maximum or minimum. Few kernels ask for the winner, so it is only found if one does.
struct Contest {
  Op op = Op::Max;
  ElementType type = ElementType::Undefined;
  uint64_t count = 0;
  std::vector<std::byte> values;
};

class Core {
 public:
  Core() : flags(*this), mutexes(*this), buffers(*this), threads(*this) {}

  // Makes it a member of the team. A mate may use its memory from then on.
  void Join(Scheduler& owner, Team& mates, size_t member);
  // Runs the kernel. What went wrong, if anything, is then in `fault` or `stoppedAt`.
  void Run();
  // Makes this the calling thread's core, at its start and whenever its fiber resumes.
  void MakeCurrent();

  uint32_t LocalBytes() const { return local.IsWhole() ? LocalMemory::kBytes : chip->architecture->ubBytes; }
  bool HasVectorRegisters() const { return chip->architecture->HasVectorRegisters(); }
  // A vector core lacks M, MTE1 and FIX, and a cube core lacks V.
  bool Has(Pipe pipe) const {
    if (pipe == Pipe::M || pipe == Pipe::MTE1 || pipe == Pipe::FIX) return role.isCube;
    return pipe == Pipe::V ? !role.isCube : pipe < Pipe::All;
  }
  bool Has(FlagKind kind) const { return Has(kind.from) && Has(kind.to); }
  // The cube core's memories are the whole block's.
  std::byte* StartOf(OnChip memory) const {
    return memory == OnChip::UB ? localMemory : team->members[0]->cubeMemory.Start(memory);
  }

  // Ends this core's run, and fails the launch.
  [[noreturn]] void Fail(Fault&& cause);
  template <class... Arguments>
  [[noreturn]] void Fail(FaultKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    Fail({kind, site, fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  // For a broken rule that the chip lets pass in silence, so that only a listener hears of it.
  void Notice(Fault cause) const;
  template <class... Arguments>
  void Notice(FaultKind kind, fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    if (listener != nullptr) Notice({kind, site, fmt::format(format, std::forward<Arguments>(arguments)...)});
  }
  // Ends this core's run because the launch has been stopped.
  [[noreturn]] void Stop();

  // Fails unless these bytes, counted from the place's address, are memory that the chip could reach.
  void RequireReachable(const Place& place, int64_t begin, int64_t end, const char* api, bool written);
  // The same, for the units that only reach GM and the UB.
  void RequireMapped(const Place& place, int64_t begin, int64_t end, const char* api, bool written);
  // The chip faults on a misaligned address. Under a listener the core goes on, to find more.
  void RequireAligned(const Place& place, uint32_t alignment, const char* api, const char* operand);

  void Drain(Pipe pipe);
  // Called at each look at memory that another core may be about to change. Lets other cores run now and then.
  void Poll();
  // Lets other threads or cores run.
  void GiveWay();

  // Says which stack the kernel's code now runs on.
  void UseStack(const void* start) { trap_.UseStack(start); }

  // Starts a fresh footprint, to be filled in and announced.
  Footprint& BeginFootprint(const char* api, Pipe pipe);
  void Announce();

  LocalMemory local;
  std::byte* const localMemory = local.Start();
  CubeMemory cubeMemory;
  const Chip* chip = nullptr;
  Team* team = nullptr;
  CoreRole role = {};
  bool knowsItsTeam = false;  // It has called RunOn.
  bool gaveWay = false;       // It is suspended while it polls.
  Scheduler* scheduler = nullptr;
  const std::atomic<bool>* stopping = nullptr;
  CoreListener* listener = nullptr;
  uint32_t index = 0;
  Site site = nullptr;  // Of the API call in progress, or else of the last one.

  Registers registers;
  Flags flags;
  Mutexes mutexes;
  Buffers buffers;
  Threads threads;
  Strips strips;
  CubeState cube;
  Contest lastExtreme;
  Place lastReference;  // What a tensor's operator() last gave.
  const void* lastCopiedFrom = nullptr;
  uint64_t storedBytes = 0;
  std::string printed;

  std::optional<Fault> fault;
  std::optional<Site> stoppedAt;

 private:
  Trap trap_;
  Footprint footprint_;
  uint32_t polls_ = 0;
};

extern __thread Core* currentCore;
// The same, but null unless it has a listener.
extern __thread Core* watchedCore;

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
