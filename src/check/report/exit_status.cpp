#include "check/report/exit_status.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "check/report/shared_file.h"
#include "device/launch/trap.h"

namespace asctwin {
namespace {

constexpr const char* kErrorsName = "asctwin-errors";

// These hold process ids, since a forked child has its own exit status.
std::atomic<pid_t> failedProcess;
std::atomic<pid_t> countingProcess;
// It is empty until this process, or a descendant, has had an error.
std::atomic<const SharedFile*> sharedErrors;

void MendExitStatus(int status, void*) {
  // Code that asctwin has not linked reaches `exit` itself, and not the wrapper that turns it into a fault.
  if (Trap::IsSet() && status == 0) {
    std::fputs("asctwin: error: a kernel, or an operator's host code, has ended the process\n", stderr);
    failedProcess = getpid();
  }
  // The C library lets a handler exit again, and goes on with the remaining handlers.
  if (const int final = FinalExitStatus(status); final != status) std::exit(final);
}

[[maybe_unused]] const int kExitIsWatched = on_exit(MendExitStatus, nullptr);

}  // namespace

void CountDescendantsErrors() {
  if (sharedErrors != nullptr) return;
  sharedErrors = new SharedFile(SharedFile::Create(kErrorsName));
  countingProcess = getpid();
}

void FailExitStatus() {
  if (failedProcess.exchange(getpid()) == getpid()) return;
  std::vector<SharedFile> files = SharedFile::OfAncestors(kErrorsName);
  if (const SharedFile* own = sharedErrors) files.push_back(*own);
  for (const SharedFile& file : files) file.Update([](std::string& text) { text = "failed"; });
}

bool ExitStatusHasFailed() noexcept {
  return failedProcess == getpid() || (countingProcess == getpid() && !sharedErrors.load()->IsEmpty());
}

int FinalExitStatus(int status) noexcept {
  return (status & 0xFF) == 0 && ExitStatusHasFailed() ? kExitFinding : status;
}

}  // namespace asctwin
