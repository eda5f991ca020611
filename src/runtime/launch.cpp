#include "runtime/launch.h"

#include <cstring>

#include "asctwin/kernel/launch.h"
#include "check/launch_checker.h"
#include "device/checked_twins.h"
#include "device/settings.h"
#include "runtime/api_call.h"
#include "runtime/memory.h"

namespace asctwin {
namespace {

uint32_t BlocksOf(const LaunchShape& shape) {
  if (const Dim3* grid = shape.grid) {
    const double blocks = static_cast<double>(grid->x) * grid->y * grid->z;
    if (blocks < 1 || blocks > kMaxBlocks)
      throw Error("a launch takes 1 to {} blocks, but got {} x {} x {}", kMaxBlocks, grid->x, grid->y, grid->z);
    return static_cast<uint32_t>(blocks);
  }
  if (shape.blocks < 1 || shape.blocks > kMaxBlocks)
    throw Error("a launch takes 1 to {} blocks, but got {}", kMaxBlocks, shape.blocks);
  return shape.blocks;
}

KernelTask TaskOf(const LaunchShape& shape, KernelEntry entry, void* arguments,
                  std::initializer_list<const volatile void*> pointers) {
  if (entry == nullptr)
    throw Error(
        "it has no checked build, or a function that it is given has none; compile them with asctwin cc, and keep "
        "their symbols");
  LaunchRequest request{&ChipForArchitecture(shape.architecture), BlocksOf(shape), entry, arguments};
  if (shape.grid != nullptr) request.grid = *shape.grid;
  request.dynamicLocalBytes = shape.dynamicLocalBytes;
  for (const volatile void* pointer : pointers) {
    const auto* address = const_cast<const void*>(pointer);
    if (IsChecking() && address != nullptr && !IsGlobalAddress(address)) request.hostPointers.push_back(address);
  }
  return {std::move(request), shape.autoSync};
}

void RunLaunch(Stream& stream, KernelTask task, size_t argumentBytes) {
  const std::span arguments(static_cast<const std::byte*>(task.request.arguments), argumentBytes);
  Submit(stream, std::move(task));
  NoteUncheckedLaunch(arguments);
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

}  // namespace

TaskOutcome Submit(Stream& stream, KernelTask task) {
  if (!stream.RunsTasks()) return {};
  Reporter& reporter = Reporter::Instance();
  const ApiCall call = CurrentCall();
  std::optional<LaunchChecker> checker;
  if (reporter.Mode() != CheckMode::Off)
    task.request.listener = &checker.emplace(std::move(task.regions), task.autoSync, call.site);

  LaunchResult result = RunKernel(task.request);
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
    if (auto race = StreamRaces::Instance().OnTask(stream.number, call.name, call.site, checker->Touched()))
      faults.Add(std::move(*race));
  }
  if (const auto error = reporter.Submit(faults); error && reporter.Mode() == CheckMode::Error) {
    stream.Fail(Error("{}", *error).WithCode(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
  }
  return {!result.fault, result.localBytesUsed};
}

void* FunctionToRun(void* function) noexcept {
  Guard("a kernel launch", [&] { function = IsChecking() ? CheckedTwinOf(function) : function; });
  return function;
}

void LaunchKernel(const LaunchShape& shape, KernelEntry plain, KernelEntry checked, const BoundArguments& arguments,
                  std::initializer_list<const volatile void*> pointers) noexcept {
  std::shared_ptr<Stream> stream;
  const int code = Guard("a kernel launch", [&] {
    stream = Stream::From(shape.stream);
    KernelTask task = TaskOf(shape, IsChecking() ? checked : plain, arguments.address, pointers);
    if (stream->IsBehind() && arguments.mayBeCopied) return DeferLaunch(*stream, std::move(task), arguments.bytes);
    stream->AwaitBacklog();
    RunLaunch(*stream, std::move(task), arguments.bytes);
  });
  if (code != ACL_SUCCESS)
    ReportNotLaunched(stream.get(), code == ACL_ERROR_INVALID_PARAM ? ACL_ERROR_RT_PARAM_INVALID : code);
}

}  // namespace asctwin
