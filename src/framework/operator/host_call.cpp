#include "framework/operator/host_call.h"

#include <execinfo.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "asctwin/acl/descriptors.h"
#include "asctwin/host/log.h"
#include "asctwin/host/tensors.h"
#include "base/error.h"
#include "base/settings.h"
#include "device/core/printing.h"
#include "device/launch/trap.h"
#include "runtime/api_call.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

struct HostCall {
  const Chip& chip;
  const std::function<ge::graphStatus()>& function;
  bool isTrial = false;
  ge::graphStatus status = ge::GRAPH_FAILED;
  std::string errors = {};
  FaultList faults = {};
  std::optional<Fault> undeclaredRead = {};  // The last one.
};

__thread HostCall* activeCall;

void Keep(LogLevel level, const std::string& where, const std::string& text) {
  constexpr const char* kLevels[] = {"debug", "info", "warning", "error"};
  constexpr size_t kMostKept = 16 << 10;
  if (IsTrialRun()) return;
  if (level != LogLevel::Error || activeCall == nullptr) {
    fmt::print(stderr, "{}: {}: {}\n", where, kLevels[static_cast<int>(level)], text);
  } else if (activeCall->errors.size() < kMostKept) {
    activeCall->errors += fmt::format("\n  {}: {}", where, text);
  }
}

// Helpers of the library may lie between the host code and the function that asks.
Site SiteInHostCode() {
  std::array<void*, 8> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  const std::vector<Site> stack(frames.begin(), frames.begin() + depth);
  return FirstUserSite(stack);
}

// Gives the crash, if there is one.
std::optional<Fault> RunTrapped(HostCall& call) {
  HostCall* const outer = std::exchange(activeCall, &call);
  Trap trap;
  const Trap::Outcome outcome = trap.Run([](void*) { activeCall->status = activeCall->function(); }, nullptr);
  activeCall = outer;
  return outcome != Trap::Outcome::Returned ? std::optional(trap.Explain()) : std::nullopt;
}

// Shipped operators try for the values, and go on without them. So this is only an error if the call has failed.
void JudgeUndeclaredRead(HostCall& call, bool hasFailed) {
  Fault& read = *call.undeclaredRead;
  read.severity = hasFailed ? Severity::Error : Severity::Warning;
  call.errors += fmt::format("\n  {}; {}", read.message, read.remedy);
  if (IsChecking()) call.faults.Add(read);
}

}  // namespace

bool IsLogged(LogLevel level) {
  static const int lowest = std::atoi(Environment("ASCEND_GLOBAL_LOG_LEVEL").value_or("3").c_str());
  return level == LogLevel::Error || static_cast<int>(level) >= lowest;
}

void Log(LogLevel level, const char* file, int line, const PrintCall& call) {
  std::string text = Format(call);
  while (text.ends_with('\n')) text.pop_back();
  Keep(level, line != 0 ? fmt::format("{}:{}", file, line) : file, text);
}

void LogError(const char* where, const std::string& reason) { Keep(LogLevel::Error, where, reason); }

const Chip& ChipOfHostCall() { return activeCall != nullptr ? activeCall->chip : CurrentChip(); }

bool IsTrialRun() { return activeCall != nullptr && activeCall->isTrial; }

void NoticeInHostCode(Severity severity, std::string message, std::string remedy) {
  if (activeCall == nullptr || activeCall->isTrial || !IsChecking()) return;
  activeCall->faults.Add(
      {FaultKind::BadArgument, SiteInHostCode(), std::move(message), {}, std::move(remedy), severity});
}

void NoticeUndeclaredRead(const char* input) {
  if (activeCall == nullptr || activeCall->isTrial) return;
  activeCall->undeclaredRead = {
      FaultKind::BadArgument,
      IsChecking() ? SiteInHostCode() : nullptr,
      fmt::format("the values of input {} stay on the device, so host code gets null for them", input),
      {},
      "declare the input with ValueDepend, or list it in InputsDataDependency"};
}

std::optional<std::string> ReportHostCode(const FaultList& faults) {
  if (faults.Entries().empty()) return std::nullopt;
  const auto error = Reporter::Instance().Submit(faults);
  return Reporter::Instance().Mode() == CheckMode::Error ? error : std::nullopt;
}

std::optional<std::string> CallHost(const std::string& what, const Chip& chip, int code,
                                    const std::function<ge::graphStatus()>& function) {
  HostCall call{chip, function};
  const std::optional<Fault> crash = RunTrapped(call);
  if (call.undeclaredRead) JudgeUndeclaredRead(call, crash || call.status != ge::GRAPH_SUCCESS);
  auto error = ReportHostCode(call.faults);
  if (crash) {
    throw Error("{} crashed{}: {}{}", what, crash->site != nullptr ? " at " + Describe(crash->site) : "",
                crash->message, call.errors)
        .WithCode(code)
        .Because(Error::Cause::Crash);
  }
  if (call.status != ge::GRAPH_SUCCESS) {
    // A caller who knows the outputs' shapes needs no infershape.
    const bool lacksValues = call.undeclaredRead && code == ACLNN_ERR_INNER_INFERSHAPE_ERROR;
    throw Error("{} failed{}", what, call.errors.empty() ? ", and logged no reason" : ":" + call.errors)
        .WithCode(code)
        .Because(lacksValues ? Error::Cause::UnknownShape : Error::Cause::Refusal);
  }
  return error;
}

Trial TryHost(const Chip& chip, const std::function<ge::graphStatus()>& function) {
  HostCall call{chip, function, true};
  std::optional<Fault> crash = RunTrapped(call);
  return {call.status == ge::GRAPH_SUCCESS, std::move(crash)};
}

}  // namespace asctwin
