#include "runtime/launch.h"

#include <cstring>

#include "check/launch_checker.h"
#include "profile/recorder.h"
#include "runtime/api_call.h"
#include "runtime/memory/device_memory.h"
#include "runtime/memory/leaks.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

thread_local PendingLaunch* innermostLaunch;
thread_local Site latestStub;

bool HasCores(CoresPerBlock cores) { return cores.aics + cores.aivs != 0; }

// A program of `asctwin run` has only the build that it was asked for, and that serves an unchecked launch too.
KernelImage ImageOf(const KernelCall& call, CoresPerBlock cores, bool isChecked) {
  const KernelBuilds& builds = *call.builds;
  if (builds.isAmbiguous)
    throw Error("two instances of this kernel have the same name; give their template arguments different names");
  const auto& [onAiv, onAic] = builds.entries[isChecked || builds.entries[0][0] == nullptr ? 1 : 0];
  if (onAiv == nullptr) throw Error("it has no checked build; compile it with asctwin cc");
  // A source that cannot tell the two kinds of core apart is compiled only once.
  return {onAiv, onAic != nullptr ? onAic : onAiv,
          HasCores(cores)         ? cores
          : HasCores(call.stated) ? call.stated
                                  : builds.inferred,
          call.mayHaveThreads};
}

TaskOutcome RunTask(Stream& stream, KernelTask task) {
  if (!stream.RunsTasks()) return {};
  System& system = System::Instance();
  Reporter& reporter = Reporter::Instance();
  const ApiCall call = CurrentCall();
  LaunchRequest& request = task.request;
  std::optional<LaunchChecker> checker;
  if (reporter.Mode() != CheckMode::Off) {
    request.policy = {.continuesAfterMisalignment = true, .watchesPointers = true};
    request.observers.push_back(&checker.emplace(Regions(request.device->memory, std::move(task.regions)),
                                                 system.undefinedMemory, task.autoSync, call.site));
  }
  std::optional<profile::LaunchProfiler> profiler;
  if (profile::IsProfiling()) {
    request.policy.watchesPointers = true;
    request.observers.push_back(&profiler.emplace(request));
  }
  const auto observers = system.ObserversFor(request);
  for (const auto& observer : observers) request.observers.push_back(observer.get());
  LaunchResult result = RunKernel(request);
  if (profiler && !result.fault) profile::Recorder::Instance().Add(profiler->Record());
  if (!checker && !result.fault) return {true, result.localBytesUsed};

  FaultList faults = checker ? checker->Finish(!result.fault) : FaultList();
  if (result.fault) {
    if (result.fault->site == nullptr) result.fault->site = call.site;
    faults.Add(*result.fault);
    // A fault that stops a core fails the launch in every mode, even where its report is suppressed.
    stream.Fail(Error("{}", Finding(*result.fault).Render(false))
                    .WithCode(result.hung ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  }
  if (checker) {
    if (auto race = FindStreamRace(stream.number, checker->Touched())) faults.Add(std::move(*race));
  }
  if (const auto error = reporter.Submit(faults); error && reporter.Mode() == CheckMode::Error) {
    stream.Fail(Error("{}", *error).WithCode(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  }
  return {!result.fault, result.localBytesUsed};
}

uint32_t BlocksOf(const LaunchShape& shape, bool hasThreads) {
  if (const Dim3& grid = shape.grid; hasThreads) {
    const double blocks = static_cast<double>(grid.x) * grid.y * grid.z;
    if (blocks < 1 || blocks > kMaxBlocks)
      throw Error("a launch takes 1 to {} blocks, but got {} x {} x {}", kMaxBlocks, grid.x, grid.y, grid.z);
    return static_cast<uint32_t>(blocks);
  }
  if (shape.blocks < 1 || shape.blocks > kMaxBlocks)
    throw Error("a launch takes 1 to {} blocks, but got {}", kMaxBlocks, shape.blocks);
  return shape.blocks;
}

LaunchRequest RequestOf(const LaunchShape& shape, int architecture, const KernelCall& call, CoresPerBlock cores) {
  const bool hasThreads = shape.simt == LaunchShape::Threads::Yes ||
                          (shape.simt == LaunchShape::Threads::IfTheKernelMay && call.mayHaveThreads);
  LaunchRequest request{&CurrentDevice(), &System::Instance().ChipForArchitecture(architecture),
                        BlocksOf(shape, hasThreads), ImageOf(call, cores, WantsCheckedBuild()), call.arguments};
  request.stub = latestStub;
  if (hasThreads) std::tie(request.grid, request.threads) = std::pair(shape.grid, shape.threads);
  request.dynamicLocalBytes = hasThreads ? shape.localBytesWithThreads : shape.localBytes;
  for (const volatile void* pointer : call.pointers) {
    const auto* address = const_cast<const void*>(pointer);
    if (IsChecking() && address != nullptr && !request.device->memory.IsReserved(address))
      request.hostPointers.push_back(address);
  }
  return request;
}

void RunLaunch(Stream& stream, KernelTask task, size_t argumentBytes) {
  const std::span arguments(static_cast<const std::byte*>(task.request.arguments), argumentBytes);
  RunTask(stream, std::move(task));
  NoteUncheckedLaunch(arguments);
  leaks::OnPassed(arguments);
}

// As on the chip, the arguments are those of the moment of the launch.
void DeferLaunch(Stream& stream, KernelTask task, size_t argumentBytes) {
  struct alignas(512) Chunk {
    std::byte bytes[512];
  };
  std::vector<Chunk> copy(argumentBytes / sizeof(Chunk) + 1);
  std::memcpy(copy.data(), task.request.arguments, argumentBytes);
  stream.Defer([task = std::move(task), copy = std::move(copy), argumentBytes](Stream& on) mutable {
    task.request.arguments = copy.data();
    RunLaunch(on, std::move(task), argumentBytes);
  });
}

// `<<<>>>` returns nothing, so its failure must be printed, and be kept for the next synchronise.
void ReportNotLaunched(Stream* stream, int code) noexcept try {
  if (stream != nullptr) stream->FailWithRecentError(code);
  // Finding the source line takes memory and stack, and libdw crashes without them.
  const bool isExhausted =
      code == ACL_ERROR_BAD_ALLOC || code == ACL_ERROR_RT_MEMORY_ALLOCATION || code == ACL_ERROR_RT_RESOURCE_ALLOC_FAIL;
  Reporter::Instance().Submit({FaultKind::BadArgument, isExhausted ? nullptr : CurrentCall().site,
                               fmt::format("the kernel was not launched: {}", RecentReason())});
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the stream has the failure, even if nothing can be
                                   // printed.
}

constexpr const char* kLaunchApi = "a kernel launch";

// `start` gives the stream as soon as it knows it.
template <class Start>
void GuardLaunch(Site site, Start start) noexcept {
  std::shared_ptr<Stream> stream;
  const int code = Guard({kLaunchApi, site}, ACL_ERROR_RT_PARAM_INVALID, [&] { start(stream); });
  if (code != ACL_SUCCESS) ReportNotLaunched(stream.get(), code);
}

class TaskLaunch final : public PendingLaunch {
 public:
  TaskLaunch(Stream& stream, KernelTask& task) : stream_(stream), task_(task) {}

  void Start(const KernelCall& call) noexcept override try {
    task_.request.kernel = ImageOf(call, cores, WantsCheckedBuild());
    task_.request.arguments = call.arguments;
    task_.request.stub = latestStub;
    outcome_ = RunTask(stream_, std::move(task_));
  } catch (...) {
    failure_ = std::current_exception();
  }

  TaskOutcome Outcome() const {
    if (failure_) std::rethrow_exception(failure_);
    return outcome_;
  }

 private:
  Stream& stream_;
  KernelTask& task_;
  TaskOutcome outcome_;
  std::exception_ptr failure_;
};

}  // namespace

PendingLaunch::PendingLaunch() noexcept : outer_(std::exchange(innermostLaunch, this)) {}

PendingLaunch::~PendingLaunch() { innermostLaunch = outer_; }

PendingLaunch* PendingLaunch::Take() noexcept {
  PendingLaunch* launch = innermostLaunch;
  while (launch != nullptr && std::exchange(launch->isTaken_, true)) launch = launch->outer_;
  return launch;
}

void OverrideCores(CoresPerBlock cores) noexcept {
  if (innermostLaunch != nullptr) innermostLaunch->cores = cores;
}

void NoteCpuModeLaunch() noexcept {
  if (innermostLaunch != nullptr) innermostLaunch->isOfCpuMode = true;
}

StatedLaunch::StatedLaunch(int architecture, bool autoSync, const LaunchShape& shape) noexcept
    : architecture_(architecture), autoSync_(autoSync), shape_(shape), site_(__builtin_return_address(0)) {}

StatedLaunch::~StatedLaunch() {
  if (isTaken_ || std::uncaught_exceptions() != 0) return;
  GuardLaunch(site_, [&](std::shared_ptr<Stream>& stream) {
    stream = Stream::From(shape_.stream);
    throw Error("<<<>>> needs a __global__ function that asctwin has compiled, but this one is none");
  });
}

void StatedLaunch::Start(const KernelCall& call) noexcept {
  GuardLaunch(site_, [&](std::shared_ptr<Stream>& stream) {
    stream = Stream::From(shape_.stream);
    KernelTask task{RequestOf(shape_, architecture_, call, cores), autoSync_};
    task.request.mayStartInParts = !isOfCpuMode;
    task.request.isOfCpuMode = isOfCpuMode;
    if (stream->IsBehind() && call.mayBeCopied) return DeferLaunch(*stream, std::move(task), call.argumentBytes);
    stream->AwaitBacklog();
    RunLaunch(*stream, std::move(task), call.argumentBytes);
  });
}

void CallKernel(const KernelCall& call) noexcept {
  latestStub = __builtin_return_address(0);
  const LaunchRequest* running = RunningLaunch();
  if (PendingLaunch* launch = running == nullptr ? PendingLaunch::Take() : nullptr) return launch->Start(call);
  const auto& entries = call.builds->entries;
  const bool isChecked = entries[0][0] == nullptr || (running != nullptr && running->policy.watchesPointers);
  const auto& [onAiv, onAic] = entries[isChecked && entries[1][0] != nullptr ? 1 : 0];
  (running != nullptr && coreRole.isAic && onAic != nullptr ? onAic : onAiv)(call.arguments);
}

TaskOutcome Submit(Stream& stream, KernelTask task, void (*callStub)(void*), void* arguments) {
  TaskLaunch launch(stream, task);
  callStub(arguments);
  return launch.Outcome();
}

}  // namespace asctwin
