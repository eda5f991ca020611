#include "runtime/api_call.h"

#include <pthread.h>
#include "profile/recorder.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <system_error>

#include "asctwin/acl/runtime.h"
#include "check/report/reporter.h"
#include "runtime/call_log.h"

namespace asctwin {
namespace {

// It has no destructor, since glibc aborts if it lacks the memory to register one.
struct LastFailure {
  int code = ACL_SUCCESS;
  const char* message = "";
  bool unread = false;
};
thread_local LastFailure lastFailure;

// Gives a copy that lasts until the thread's next one, or its end.
const char* KeepForThisThread(const std::string& text) {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (pthread_key_create(&made, std::free) != 0) throw std::bad_alloc();
    return made;
  }();
  void* const previous = pthread_getspecific(key);
  char* const copy = strdup(text.c_str());
  const bool isKept = copy != nullptr && pthread_setspecific(key, copy) == 0;
  std::free(isKept ? previous : copy);
  if (!isKept) throw std::bad_alloc();
  return copy;
}

void LogRefusal(std::string_view name, int code, const char* reason) try {
  if (name.starts_with("aclnn") && LogsCalls()) LogCall(fmt::format("{} refused with {}: {}", name, code, reason));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): aclInit has said what is wrong with the log.
}

// Programs often print a failed call's code alone, and give up. The thread's own variables are gone by their exit.
class UnreadFailure {
 public:
  static UnreadFailure& Instance() {
    // It is never destroyed, and is made in place since the failure may be a lack of memory.
    alignas(UnreadFailure) static std::byte storage[sizeof(UnreadFailure)];
    static UnreadFailure& instance = *new (storage) UnreadFailure;
    return instance;
  }
  void Set(std::string_view message) {
    const std::lock_guard lock(mutex_);
    message_ = message;
  }

 private:
  UnreadFailure() { on_exit(Tell, this); }
  static void Tell(int status, void* instance) {
    auto& self = *static_cast<UnreadFailure*>(instance);
    const std::lock_guard lock(self.mutex_);
    if (status != 0 && !self.message_.empty())
      std::fprintf(stderr, "asctwin: the last call that failed was %s\n", self.message_.c_str());
  }

  std::mutex mutex_;
  std::string message_;
};

int KeepMessage(int code, const char* reason) noexcept try {
  lastFailure = {code, KeepForThisThread(fmt::format("{}: {}", CurrentCall().name, reason)), true};
  LogRefusal(CurrentCall().name, code, reason);
  // A kernel's fault has been printed already.
  if (code < ACL_ERROR_RT_AICORE_TIMEOUT || code > ACL_ERROR_RT_VECTOR_CORE_EXCEPTION)
    UnreadFailure::Instance().Set(lastFailure.message);
  return code;
} catch (const std::bad_alloc&) {
  lastFailure = {code, "the host is out of memory", true};
  return code;
}

}  // namespace

ApiCall& CurrentCall() {
  static thread_local ApiCall call;
  return call;
}

int TranslateException(int usualCode) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return KeepMessage(error.CodeOr(usualCode), error.what());
  } catch (const std::bad_alloc&) {
    return KeepMessage(ACL_ERROR_BAD_ALLOC, "the host is out of memory, or of the addresses that `ulimit -v` allows");
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::resource_unavailable_try_again)
      return KeepMessage(ACL_ERROR_INTERNAL_ERROR, error.what());
    return KeepMessage(ACL_ERROR_RT_RESOURCE_ALLOC_FAIL,
                       "the host cannot start another thread; see `ulimit -u` and `ulimit -v`");
  } catch (const std::exception& exception) {
    return KeepMessage(ACL_ERROR_INTERNAL_ERROR, exception.what());
  } catch (...) {
    return KeepMessage(ACL_ERROR_INTERNAL_ERROR, "an unknown exception");
  }
}

std::string_view RecentReason() {
  const std::string_view message = lastFailure.message;
  const size_t colon = message.find(": ");
  return colon == std::string_view::npos ? message : message.substr(colon + 2);
}

bool IsChecking() { return Reporter::Instance().Mode() != CheckMode::Off; }

bool WantsCheckedBuild() { return IsChecking() || profile::IsProfiling(); }

void RefuseHandle(const void* handle, std::string_view what, Site destroyedAt, int code) {
  const std::string reason = destroyedAt != nullptr ? fmt::format("this {} has already been destroyed", what)
                                                    : fmt::format("{} is not a live {}", handle, what);
  if (IsChecking()) {
    Fault fault{FaultKind::BadHandle, CurrentCall().site, fmt::format("{}: {}", CurrentCall().name, reason)};
    fault.severity = Severity::Warning;
    if (destroyedAt != nullptr) fault.related.push_back({destroyedAt, "it was destroyed here"});
    Reporter::Instance().Submit(std::move(fault));
  }
  throw Error("{}", reason).WithCode(code);
}

}  // namespace asctwin

const char* aclGetRecentErrMsg() {
  asctwin::UnreadFailure::Instance().Set("");
  return std::exchange(asctwin::lastFailure.unread, false) ? asctwin::lastFailure.message : nullptr;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return asctwin::lastFailure.code; }

aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(asctwin::lastFailure.code, ACL_SUCCESS); }
