// Calls into an operator's host code, which may log, fail, throw or crash.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "asctwin/host/ge_types.h"
#include "check/report/reporter.h"
#include "chip/chip.h"

namespace asctwin {

// Any failure is an Error with `code`, which quotes what the function logged. `what` is such as "the tiling of Relu".
// Gives the text of the checker's first error, if that must fail the operator's launch.
std::optional<std::string> CallHost(const std::string& what, const Chip& chip, int code,
                                    const std::function<ge::graphStatus()>& function);

struct Trial {
  bool succeeded;
  std::optional<Fault> crash;
};

// A call that only the checker makes. What the function logs, and the rules that it breaks, are dropped.
Trial TryHost(const Chip& chip, const std::function<ge::graphStatus()>& function);
bool IsTrialRun();

// A finding at the line of host code that has called the library. It is silent outside a checked host call.
void NoticeInHostCode(Severity severity, std::string message, std::string remedy);

// Submits findings about host code, and gives what CallHost does.
std::optional<std::string> ReportHostCode(const FaultList& faults);

// Adds a reason to the host call in progress, or else prints it.
void LogError(const char* where, const std::string& reason);

// The chip of the host call in progress, or else the process's.
const Chip& ChipOfHostCall();

}  // namespace asctwin
