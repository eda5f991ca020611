#include "runtime/launch.h"

#include "asctwin/kernel/launch.h"
#include "check/launch_checker.h"
#include "device/settings.h"
#include "runtime/api_call.h"

namespace asctwin {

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

void LaunchKernel(const LaunchShape& shape, void (*kernel)(void*), void* arguments) noexcept {
  Guard("a kernel launch", [&] {
    std::shared_ptr<Stream> stream;
    try {
      stream = Stream::From(shape.stream);
      if (shape.blocks < 1 || shape.blocks > kMaxBlocks)
        throw Error("a launch takes 1 to {} blocks, but got {}", kMaxBlocks, shape.blocks);
      Submit(*stream,
             {{&ChipForArchitecture(shape.architecture), static_cast<uint32_t>(shape.blocks), kernel, arguments},
              shape.autoSync});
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
