#include "device/core.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "device/global_memory.h"
#include "device/scheduler.h"

__thread int64_t block_idx;
__thread int64_t block_num;

namespace asctwin {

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

void Core::Run(Scheduler& owner, uint32_t block) {
  const LaunchRequest& request = owner.Request();
  scheduler = &owner;
  stopping = &owner.Stopping();
  chip = request.chip;
  index = block;
  site = nullptr;
  registers = {.systemWorkspace = request.systemWorkspace};
  flags.Clear();
  mutexes.Clear();
  buffers.Clear();
  local.Clear();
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
  block_idx = index;
  block_num = scheduler->Request().blocks;
  watchedCore = listener != nullptr ? this : nullptr;
  if (const std::optional<Dim3>& grid = scheduler->Request().grid) {
    builtin::gridDim = *grid;
    builtin::blockIdx = {index % grid->x, index / grid->x % grid->y, index / grid->x / grid->y};
  } else {
    builtin::gridDim = scheduler->Request().blocks;
    builtin::blockIdx = {index, 0, 0};
  }
  turnsLeft = kTurnsBeforeGivingWay;
  const GlobalMemory& memory = GlobalMemory::Instance();
  const bool open = listener == nullptr;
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
  const char* verb = written ? "writes" : "reads";
  if (place.space == Space::Global) {
    if (GlobalMemory::Instance().IsMapped(place.address + begin, end - begin)) return;
    if (!written && IsInProgramImage(place.address + begin, place.address + end - 1)) return;
    Fail(FaultKind::OutOfBounds, "{} {} {} bytes at {}, but {}", api, verb, end - begin,
         static_cast<const void*>(place.address + begin), WhyUnreachable(place));
  }
  if (place.origin == nullptr)
    Fail(FaultKind::OutOfBounds, "{} {} a LocalTensor that was never given memory", api, verb);
  const int64_t offset = place.address - localMemory;
  if (offset + begin < 0 || end > LocalBytes() - offset) {
    Fail(FaultKind::OutOfBounds, "{} {} UB bytes [{}, {}), but the UB has {} bytes", api, verb, offset + begin,
         offset + end, LocalBytes());
  }
}

void Core::RequireAligned(const Place& place, uint32_t alignment, const char* api, const char* operand) {
  if ((reinterpret_cast<uintptr_t>(place.address) & (alignment - 1)) == 0) return;
  Fault cause{FaultKind::Misaligned, site,
              fmt::format("{}: {} must start at a multiple of {} bytes, but starts at UB offset {}", api, operand,
                          alignment, place.address - localMemory)};
  if (listener == nullptr) Fail(std::move(cause));
  Notice(std::move(cause));
}

void Core::Drain(Pipe pipe) const {
  if (listener != nullptr) listener->OnPipeBarrier(pipe);
}

void Core::Poll() {
  constexpr uint32_t kPollsPerTurn = 32;
  if (++polls_ % kPollsPerTurn == 0) GiveWay();
}

void Core::GiveWay() { threads.Running() ? threads.GiveWay() : scheduler->Yield(*this); }

Footprint& Core::BeginFootprint(const char* api, Pipe pipe) {
  footprint_.api = api;
  footprint_.pipe = pipe;
  footprint_.atomic = footprint_.picksExtreme = false;
  footprint_.flows.clear();
  footprint_.trace = nullptr;
  return footprint_;
}

void Core::Announce() { listener->OnInstruction(footprint_); }

void ExitOutsideKernel(Site site) {
  fmt::print(
      stderr,
      "{}: error: the kernel API was called outside a kernel; launch a kernel with <<<blocks, nullptr, stream>>>\n",
      Describe(site));
  std::exit(2);
}

}  // namespace asctwin
