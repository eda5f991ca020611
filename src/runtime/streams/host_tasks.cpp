#include "asctwin/acl/host_tasks.h"

#include <cstring>

#include "check/launch_checker.h"
#include "runtime/call_rules.h"
#include "runtime/memory/device_memory.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {

const void* SiteOfLine(const char* file, int line, const char* function) {
  return SiteStandingFor({file, line, 0, function});
}

aclrtStream& CurrentStream() {
  thread_local aclrtStream stream = nullptr;
  return stream;
}

void JoinCurrentStream() {
  if (Context::Exists()) Stream::From(CurrentStream())->JoinHost();
}

aclError SynchronizeAndFail(aclrtStream stream) {
  return Guard("aclrtSynchronizeStream", [&] {
    Stream::From(stream)->JoinHost();
    for (const auto& any : Context::Current()->Streams()) any->ThrowFailure();
  });
}

Stream& AwaitTurn(aclrtStream stream) {
  const auto own = Stream::From(stream);
  own->AwaitBacklog();
  return *own;
}

void BeginTask(Stream& stream, const HostTask& task) {
  CurrentCall() = {task.name, task.site};
  std::vector<TaskAccess> accesses;
  accesses.reserve(task.accesses.size());
  for (const auto& [address, bytes, writes] : task.accesses) accesses.push_back({RangeOf(address, bytes), writes});
  if (!accesses.empty()) NoteTask(stream.number, accesses);
}

void CopyWithinTask(void* to, const void* from, uint64_t bytes) {
  if (bytes == 0) return;
  if (const GlobalMemory& memory = CurrentDevice().memory; IsChecking() && !memory.IsReserved(to)) {
    FaultList faults;
    CheckStoredResults(RangeOf(from, bytes), Regions(memory), System::Instance().undefinedMemory, faults);
    ReportFromHost(faults);
  }
  NoteCopied(to, from, bytes);
  std::memmove(to, from, bytes);
}

bool IsCapturing(aclrtStream stream) { return stream != nullptr && Stream::From(stream)->Capture() != nullptr; }

void CaptureTask(aclrtStream stream, std::function<void(Stream&)> task) {
  Stream::From(stream)->Defer(std::move(task));
}

void FreeForReuse(void* address) noexcept {
  Guard(__func__, [&] {
    for (const auto& stream : Context::Current()->Streams()) {
      if (!stream->Capture()) stream->AwaitBacklog();
    }
    System::Instance().streamRaces.Forget(RangeOf(address, CurrentDevice().memory.Nearest(address).value().bytes));
  });
  aclrtFree(address);
}

}  // namespace asctwin

// Python reaches these through ctypes.
extern "C" {

aclrtStream asctwinCurrentStream() { return asctwin::CurrentStream(); }

aclError asctwinCollectFindings() {
  return asctwin::Guard(__func__, [] { asctwin::Reporter::Instance().StartCollecting(); });
}

// The text lasts until the next call. A kernel's fault is among the findings, so it fails no later synchronise.
aclError asctwinTakeFindings(const char** text, bool* hasError) {
  using namespace asctwin;
  return Guard(__func__, [&] {
    static std::string report;
    report.clear();
    *hasError = false;
    for (const Finding& finding : Reporter::Instance().TakeCollected()) {
      report += finding.Render(false);
      *hasError |= finding.fault.severity == Severity::Error;
    }
    *text = report.c_str();
    if (!*hasError || !Context::Exists()) return;
    for (const auto& stream : Context::Current()->Streams()) stream->TakeFailure();
    Stream::ForgetHostFailure();
  });
}
}
