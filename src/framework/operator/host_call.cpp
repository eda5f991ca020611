#include "framework/operator/host_call.h"

#include <cstdio>
#include <cstdlib>

#include "asctwin/host/log.h"
#include "base/error.h"
#include "base/settings.h"
#include "device/core/printing.h"
#include "device/launch/trap.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

struct HostCall {
  const Chip& chip;
  const std::function<ge::graphStatus()>& function;
  ge::graphStatus status = ge::GRAPH_FAILED;
  std::string errors;
};

__thread HostCall* activeCall;

void Keep(LogLevel level, const std::string& where, const std::string& text) {
  constexpr const char* kLevels[] = {"debug", "info", "warning", "error"};
  constexpr size_t kMostKept = 16 << 10;
  if (level != LogLevel::Error || activeCall == nullptr) {
    fmt::print(stderr, "{}: {}: {}\n", where, kLevels[static_cast<int>(level)], text);
  } else if (activeCall->errors.size() < kMostKept) {
    activeCall->errors += fmt::format("\n  {}: {}", where, text);
  }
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

void CallHost(const std::string& what, const Chip& chip, int code, const std::function<ge::graphStatus()>& function) {
  HostCall call{chip, function};
  HostCall* const outer = std::exchange(activeCall, &call);
  Trap trap;
  const Trap::Outcome outcome = trap.Run([](void*) { activeCall->status = activeCall->function(); }, nullptr);
  activeCall = outer;
  if (outcome != Trap::Outcome::Returned) {
    const Fault fault = trap.Explain();
    throw Error("{} crashed{}: {}{}", what, fault.site != nullptr ? " at " + Describe(fault.site) : "", fault.message,
                call.errors)
        .WithCode(code)
        .Because(Error::Cause::Crash);
  }
  if (call.status != ge::GRAPH_SUCCESS)
    throw Error("{} failed{}", what, call.errors.empty() ? ", and logged no reason" : ":" + call.errors).WithCode(code);
}

}  // namespace asctwin
