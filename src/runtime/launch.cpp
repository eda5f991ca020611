#include "runtime/launch.h"

#include "asctwin/kernel/launch.h"
#include "check/launch_checker.h"
#include "device/checked_twins.h"
#include "device/settings.h"
#include "runtime/api_call.h"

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

void LaunchKernel(const LaunchShape& shape, KernelEntry plain, KernelEntry checked, void* arguments,
                  std::initializer_list<const volatile void*> pointers) noexcept {
  Guard("a kernel launch", [&] {
    std::shared_ptr<Stream> stream;
    try {
      stream = Stream::From(shape.stream);
      if (IsChecking() && checked == nullptr)
        throw Error(
            "it has no checked build, or a function that it is given has none; compile them with asctwin cc, and keep "
            "their symbols");
      LaunchRequest request{&ChipForArchitecture(shape.architecture), BlocksOf(shape), IsChecking() ? checked : plain,
                            arguments};
      if (shape.grid != nullptr) request.grid = *shape.grid;
      request.dynamicLocalBytes = shape.dynamicLocalBytes;
      for (const volatile void* pointer : pointers) {
        const auto* address = const_cast<const void*>(pointer);
        if (IsChecking() && address != nullptr && !IsGlobalAddress(address)) request.hostPointers.push_back(address);
      }
      Submit(*stream, {std::move(request), shape.autoSync});
    } catch (const Error& error) {
      // `<<<>>>` returns nothing, so this must be said here.
      if (stream) stream->Fail(Error(error).WithCode(error.CodeOr(ACL_ERROR_RT_PARAM_INVALID)));
      Reporter::Instance().Submit(
          {FaultKind::BadArgument, CurrentCall().site, fmt::format("the kernel was not launched: {}", error.what())});
      throw;
    }
  });
}

}  // namespace asctwin
