#include "runtime/call_rules.h"

#include "runtime/api_call.h"
#include "runtime/streams/stream.h"

namespace asctwin {

void ReportFromHost(const FaultList& faults) {
  Reporter& reporter = Reporter::Instance();
  const auto error = reporter.Submit(faults);
  if (error && reporter.Mode() == CheckMode::Error && CheckScope::Current() == nullptr)
    Stream::FailNextSynchronize(Error("{}", *error).WithCode(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
}

void ReportFromHost(Fault fault) {
  FaultList one;
  one.Add(std::move(fault));
  ReportFromHost(one);
}

void NoticeCall(FaultKind kind, Severity severity, const std::string& reason, const std::string& remedy) {
  if (!IsChecking()) return;
  ReportFromHost({kind, CurrentCall().site, fmt::format("{}: {}", CurrentCall().name, reason), {}, remedy, severity});
}

void RefuseCall(int code, const std::string& reason, const std::string& remedy) {
  NoticeCall(FaultKind::BadArgument, Severity::Warning, fmt::format("{}, so the call returns {}", reason, code),
             remedy);
  throw Error("{}", reason).WithCode(code);
}

void NoticeIfInCallback() {
  if (!progress::IsInCallback()) return;
  NoticeCall(FaultKind::BadArgument, Severity::Warning,
             "a stream's callback should not allocate, free, submit or synchronise, since that may deadlock",
             "let the callback wake another thread, which makes this call");
}

}  // namespace asctwin
