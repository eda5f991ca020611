#include "device/core.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "device/global_memory.h"
#include "device/scheduler.h"

__thread int64_t block_idx;
__thread int64_t block_num;

namespace asctwin {

__thread CoreRole coreRole;
__thread Core* currentCore;
__thread Core* watchedCore;
__thread ScalarWindow scalarWindows[2];

namespace {

// A kernel's own constants are in device memory on the chip, and in the program's image here.
bool IsInProgramImage(const std::byte* first, const std::byte* last) {
  Dl_info atFirst;
  Dl_info atLast;
  return dladdr(first, &atFirst) != 0 && dladdr(last, &atLast) != 0 && atFirst.dli_fbase == atLast.dli_fbase;
}

std::string WhyUnreachable(const Place& place) {
  const GlobalMemory& memory = GlobalMemory::Instance();
  if (place.origin == nullptr)
    return "the tensor's address is null; SetGlobalBuffer was not called, or got an absent input";
  if (memory.IsNearMissingWorkspace(place.origin)) {
    return fmt::format(
        "the workspace has no room for the kernel; tiling must ask for the system's {} bytes and then its own",
        kSystemWorkspaceBytes);
  }
  const auto allocation = memory.Nearest(place.origin);
  if (!allocation) return "it is not device memory; kernels can only use what aclrtMalloc returned";
  return fmt::format("it is outside device memory, at offset {} from an allocation of {} bytes",
                     place.address - allocation->address, allocation->bytes);
}

}  // namespace

void Core::Join(Scheduler& owner, Team& mates, size_t member) {
  scheduler = &owner;
  stopping = &owner.Stopping();
  chip = owner.Request().chip;
  team = &mates;
  mates.members[member] = this;
  const auto [cubes, vectors] = mates.cores;
  role = member < cubes ? CoreRole{true, vectors != 0, 0, 1}
                        : CoreRole{false, cubes != 0, static_cast<uint8_t>(member - cubes), vectors};
  index = CoreNumber(mates.cores, owner.Request().blocks, mates.block, member);
  knowsItsTeam = gaveWay = false;
}

void Core::Run() {
  const LaunchRequest& request = scheduler->Request();
  site = nullptr;
  registers = {.systemWorkspace = request.systemWorkspace};
  flags.Clear();
  mutexes.Clear();
  buffers.Clear();
  local.Clear();
  strips.Clear();
  cube.Clear();
  lastExtreme.count = 0;
  lastReference = {};
  lastCopiedFrom = nullptr;
  storedBytes = 0;
  polls_ = 0;
  fault.reset();
  stoppedAt.reset();
  listener = request.listener != nullptr ? &request.listener->OnCoreStart(*this) : nullptr;
  MakeCurrent();

  const auto outcome = trap_.Run(
      [](void* self) {
        Core& core = *static_cast<Core*>(self);
        core.scheduler->Request().kernel(core.scheduler->Request().arguments);
        core.threads.Finish();
        core.buffers.CheckSettled();
        core.flags.CheckSettled();
        core.mutexes.CheckSettled();
      },
      this);
  if (outcome == Trap::Outcome::Crashed) fault = trap_.Explain();
  if (outcome == Trap::Outcome::Interrupted) stoppedAt = trap_.Explain().site;
  threads.Abandon();
  watchedCore = nullptr;
  if (fault) fault->core = static_cast<int>(index);
  if (listener != nullptr) listener->OnEnd();
}

void Core::MakeCurrent() {
  currentCore = this;
  coreRole = role;
  const uint32_t block = team->block;
  block_idx = block;
  block_num = scheduler->Request().blocks;
  watchedCore = listener != nullptr ? this : nullptr;
  if (const std::optional<Dim3>& grid = scheduler->Request().grid) {
    builtin::gridDim = *grid;
    builtin::blockIdx = {block % grid->x, block / grid->x % grid->y, block / grid->x / grid->y};
  } else {
    builtin::gridDim = scheduler->Request().blocks;
    builtin::blockIdx = {block * role.subBlocks + role.subBlock, 0, 0};
  }
  turnsLeft = kTurnsBeforeGivingWay;
  const GlobalMemory& memory = GlobalMemory::Instance();
  const bool open = listener == nullptr && !threads.MayPause();
  scalarWindows[static_cast<int>(Space::Local)] = {reinterpret_cast<uintptr_t>(localMemory), open ? LocalBytes() : 0};
  scalarWindows[static_cast<int>(Space::Global)] = {reinterpret_cast<uintptr_t>(memory.Begin()),
                                                    open ? memory.MappedBytes() : 0};
}

void Core::Fail(Fault&& cause) {
  fault = std::move(cause);
  trap_.Leave();
}

void Core::Stop() {
  stoppedAt = site;
  trap_.Leave();
}

void Core::Notice(Fault cause) const {
  cause.core = static_cast<int>(index);
  if (listener != nullptr) listener->OnFault(std::move(cause));
}

void Core::RequireMapped(const Place& place, int64_t begin, int64_t end, const char* api, bool written) {
  if (place.memory != OnChip::UB)
    Fail(FaultKind::BadArgument, "{} needs a tensor in the UB, but this one is in the {}", api, NameOf(place.memory));
  RequireReachable(place, begin, end, api, written);
}

void Core::RequireReachable(const Place& place, int64_t begin, int64_t end, const char* api, bool written) {
  const char* verb = written ? "writes" : "reads";
  if (place.space == Space::Global) {
    if (GlobalMemory::Instance().IsMapped(place.address + begin, end - begin)) return;
    if (!written && IsInProgramImage(place.address + begin, place.address + end - 1)) return;
    Fail(FaultKind::OutOfBounds, "{} {} {} bytes at {}, but {}", api, verb, end - begin,
         static_cast<const void*>(place.address + begin), WhyUnreachable(place));
  }
  if (place.origin == nullptr)
    Fail(FaultKind::OutOfBounds, "{} {} a LocalTensor that was never given memory", api, verb);
  const int64_t offset = place.address - StartOf(place.memory);
  const int64_t size = place.memory == OnChip::UB ? LocalBytes() : SizeOf(place.memory, *chip->architecture);
  if (offset + begin < 0 || end > size - offset) {
    Fail(FaultKind::OutOfBounds, "{0} {1} {2} bytes [{3}, {4}), but the {2} has {5} bytes", api, verb,
         NameOf(place.memory), offset + begin, offset + end, size);
  }
}

void Core::RequireAligned(const Place& place, uint32_t alignment, const char* api, const char* operand) {
  if ((reinterpret_cast<uintptr_t>(place.address) & (alignment - 1)) == 0) return;
  Fault cause{FaultKind::Misaligned, site,
              fmt::format("{}: {} must start at a multiple of {} bytes, but starts at {} offset {}", api, operand,
                          alignment, NameOf(place.memory), place.address - StartOf(place.memory))};
  if (listener == nullptr) Fail(std::move(cause));
  Notice(std::move(cause));
}

void Core::Drain(Pipe pipe) {
  threads.FinishFor(pipe);
  if (listener != nullptr) listener->OnPipeBarrier(pipe);
}

void Core::Poll() {
  constexpr uint32_t kPollsPerTurn = 32;
  if (++polls_ % kPollsPerTurn == 0) GiveWay();
}

void Core::GiveWay() {
  strips.Run();
  if (threads.Running()) return threads.GiveWay();
  threads.TakeTurn();
  gaveWay = true;
  scheduler->Yield(*this);
  gaveWay = false;
}

Footprint& Core::BeginFootprint(const char* api, Pipe pipe) {
  footprint_.api = api;
  footprint_.pipe = pipe;
  footprint_.atomic = false;
  footprint_.reach.reset();
  footprint_.flows.clear();
  footprint_.trace = nullptr;
  return footprint_;
}

void Core::Announce() { listener->OnInstruction(footprint_); }

void RunOn(CoresPerBlock cores) {
  Core& core = Enter();
  const CoresPerBlock given = core.team->cores;
  if (std::exchange(core.knowsItsTeam, true) || (cores.cubes == given.cubes && cores.vectors == given.vectors)) return;
  if (cores.cubes > 1 || cores.vectors > cores.cubes + 1 || cores.cubes + cores.vectors == 0) {
    core.Fail(FaultKind::BadArgument,
              "a block has 1:0, 0:1, 1:1 or 1:2 cube and vector cores, but this kernel has {}:{}", cores.cubes,
              cores.vectors);
  }
  core.scheduler->StartOverWith(cores);
  core.Stop();
}

void ExitOutsideKernel(Site site) {
  fmt::print(
      stderr,
      "{}: error: the kernel API was called outside a kernel; launch a kernel with <<<blocks, nullptr, stream>>>\n",
      Describe(site));
  std::exit(2);
}

}  // namespace asctwin
