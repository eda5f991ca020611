#include "device/core/core.h"

#include "base/coverage.h"

#include <cstdio>
#include <cstdlib>

#include "base/addresses.h"
#include "base/modules.h"
#include "device/global_memory.h"
#include "device/launch/debugger.h"
#include "device/launch/scheduler.h"

__thread int64_t block_idx;
__thread int64_t block_num;

namespace asctwin {

__thread CoreRole coreRole;
__thread Core* currentCore;
__thread Core* watchedCore;
__thread AccessLog* threadAccessLog;
__thread ScalarWindow scalarWindows[2];

namespace {

// A kernel's own constants are in device memory on the chip, and in the program's image here.
bool IsInProgramImage(const std::byte* first, const std::byte* last) {
  const std::optional<Module> atFirst = ModuleAt(first);
  const std::optional<Module> atLast = ModuleAt(last);
  return atFirst && atLast && atFirst->bias == atLast->bias;
}

std::string WhyUnreachable(const GlobalMemory& memory, const Place& place) {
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

void Core::Join(Scheduler& owner, Block& own, size_t member) {
  scheduler = &owner;
  stopping = &owner.Stopping();
  request = &owner.Request();
  chip = request->chip;
  block = &own;
  own.members[member] = this;
  const auto [aics, aivs] = own.cores;
  role = member < aics ? CoreRole{true, aivs != 0, 0, 1}
                       : CoreRole{false, aics != 0, static_cast<uint8_t>(member - aics), aivs};
  index = CoreNumber(own.cores, request->blocks, own.index, member);
  gaveWay = false;
}

void Core::RunEntry() {
  const KernelEntry entry = role.isAic ? request->kernel.onAic : request->kernel.onAiv;
  if (request->threads && !request->kernel.loopsOverThreads)
    RunThreads(*request->threads, [entry, arguments = request->arguments] { entry(arguments); });
  else
    entry(request->arguments);
  threads.Finish();
  strips.Run();
  if (Wants(kBrokenRules)) modes.NoticeThoseLeftOn();
  flags.RequireNoWaiter();
}

void Core::Run() {
  site = nullptr;
  registers = {.systemWorkspace = request->systemWorkspace};
  modes.Clear();
  flags.Clear();
  mutexes.Clear();
  buffers.Clear();
  local.Clear();
  localArrays.Clear();
  strips.Clear();
  cube.Clear();
  vectorFunction.Clear();
  lastExtreme.count = 0;
  lastReference = {};
  lastCopiedFrom = nullptr;
  tilingCopies = nullptr;
  storedBytes = 0;
  isWithinInstruction_ = false;
  polls_ = 0;
  fault.reset();
  stoppedAt.reset();
  if (!request->observers.empty()) {
    CoreInfo info{chip, index, block->index, role, block->cores, localMemory};
    std::ranges::transform(block->Members(), info.ubsOfBlock.begin(), &Core::localMemory);
    if (block->Aic() != nullptr) info.cubeMemories = StartOf(OnChip::L1);
    observers_.Start(request->observers, info);
    if (Wants(kResults)) strips.Stop();
  }
  MakeCurrent();

  const auto outcome = trap_.Run([](void* self) { static_cast<Core*>(self)->RunEntry(); }, this);
  if (outcome == Trap::Outcome::Crashed) fault = trap_.Explain();
  if (outcome == Trap::Outcome::Interrupted) stoppedAt = trap_.Explain().site;
  threads.Abandon();
  UseLogOfThreads(false);
  variables.clear();
  watchedCore = nullptr;
  if (fault) fault->core = static_cast<int>(index);
  if (observers_.Told() != 0) CountObservedEvents(observers_.Told());
  observers_.End(outcome == Trap::Outcome::Returned);
}

void Core::MakeCurrent() {
  currentCore = this;
  coreRole = role;
  const uint32_t number = block->index;
  block_idx = number;
  block_num = request->blocks;
  watchedCore = request->policy.watchesPointers ? this : nullptr;
  threadAccessLog = logOfThreads_;
  if (const std::optional<Dim3>& grid = request->grid) {
    builtin::gridDim = *grid;
    builtin::blockIdx = {number % grid->x, number / grid->x % grid->y, number / grid->x / grid->y};
  } else {
    builtin::gridDim = request->blocks;
    builtin::blockIdx = {number * role.subBlocks + role.subBlock, 0, 0};
  }
  turnsLeft = kTurnsBeforeGivingWay;
  const GlobalMemory& memory = request->device->memory;
  const bool open = !Wants(kScalars) && !threads.MayPause();
  scalarWindows[static_cast<int>(Space::Local)] = {reinterpret_cast<uintptr_t>(localMemory), open ? LocalBytes() : 0};
  scalarWindows[static_cast<int>(Space::Global)] = {reinterpret_cast<uintptr_t>(memory.Begin()),
                                                    open ? memory.MappedBytes() : 0};
}

void Core::UseLogOfThreads(bool areRunning) {
  threadAccessLog = logOfThreads_ = areRunning && watchedCore == this ? observers_.LogOfThreads() : nullptr;
}

void Core::Fail(Fault&& cause) {
  if (DebuggerWantsFindings()) StopAtFinding(fmt::format("{}: error: {}\n", Describe(cause.site), cause.message));
  fault = std::move(cause);
  trap_.Leave();
}

void Core::Stop() {
  stoppedAt = site;
  trap_.Leave();
}

void Core::NoticeZeroRemainder(Site site) {
  currentCore->Notice({FaultKind::BadArgument,
                       site,
                       "this takes a remainder by zero, whose value on the chip is not documented",
                       {},
                       "test the divisor first; here the result is the dividend",
                       Severity::Warning});
}

void Core::Notice(Fault cause) const {
  cause.core = static_cast<int>(index);
  Tell(kBrokenRules, &CoreObserver::OnBrokenRule, cause);
}

void Core::RequireMapped(const Place& place, int64_t begin, int64_t end, const char* api, bool written) {
  if (place.memory != OnChip::UB)
    Fail(FaultKind::BadArgument, "{} needs a tensor in the UB, but this one is in the {}", api, NameOf(place.memory));
  RequireReachable(place, begin, end, api, written);
}

void Core::PlaceIfUnset(Place& place, OnChip memory, const char* api, const char* name) const {
  if (place.space != Space::Local || place.origin != nullptr) return;
  std::byte* const start = StartOf(memory);
  place = {start + reinterpret_cast<uintptr_t>(place.address), start, SizeOf(memory, Arch()), -1, Space::Local, memory};
  if (!Wants(kBrokenRules)) return;
  Notice({FaultKind::BadArgument,
          site,
          fmt::format("{}: {} is a LocalTensor that was never given memory, and is taken to start the {}", api, name,
                      NameOf(memory)),
          {},
          "get it from a buffer, or construct it with a position, an address and a size",
          Severity::Warning});
}

void Core::RequireReachable(const Place& place, int64_t begin, int64_t end, const char* api, bool written) {
  const char* verb = written ? "writes" : "reads";
  if (place.space == Space::Global) {
    const GlobalMemory& memory = request->device->memory;
    const std::byte* const first = Displaced(place.address, begin);
    if (memory.IsMapped(first, end - begin)) return;
    if (!written && IsInProgramImage(first, Displaced(place.address, end - 1))) return;
    Fail(FaultKind::OutOfBounds, "{} {} {} bytes at {}, but {}", api, verb, end - begin,
         static_cast<const void*>(first), WhyUnreachable(memory, place));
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

void Core::RequireAligned(const Place& place, uint32_t alignment, const char* api, const char* operand,
                          uint32_t elementBytes) {
  const auto address = reinterpret_cast<uintptr_t>(place.address);
  if ((address & (alignment - 1)) == 0) return;
  Fault cause{FaultKind::Misaligned, site,
              fmt::format("{}: {} must start at a multiple of {} bytes, but starts at {} offset {}", api, operand,
                          alignment, NameOf(place.memory), place.address - StartOf(place.memory))};
  if (!request->policy.continuesAfterMisalignment || address % elementBytes != 0) Fail(std::move(cause));
  Notice(std::move(cause));
}

void Core::Drain(Pipe pipe, Origin origin) {
  threads.FinishFor(pipe);
  Tell(kSync, &CoreObserver::OnPipeBarrier, pipe, origin);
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

const LaunchRequest* RunningLaunch() { return currentCore != nullptr ? currentCore->request : nullptr; }

void ExitOutsideKernel(Site site) {
  fmt::print(
      stderr,
      "{}: error: the kernel API was called outside a kernel; launch a kernel with <<<blocks, nullptr, stream>>>\n",
      Describe(site));
  std::exit(2);
}

}  // namespace asctwin
