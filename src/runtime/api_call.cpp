#include "runtime/api_call.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "asctwin/acl/runtime.h"
#include "check/reporter.h"
#include "runtime/call_log.h"

namespace asctwin {
namespace {

struct LastFailure {
  int code = ACL_SUCCESS;
  std::string message;
  bool unread = false;
};
thread_local LastFailure lastFailure;

void LogRefusal(std::string_view name, int code, const char* reason) try {
  if (name.starts_with("aclnn") && LogsCalls()) LogCall(fmt::format("{} refused with {}: {}", name, code, reason));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): aclInit has said what is wrong with the log.
}

// Programs often print a failed call's code alone, and give up. The thread's own variables are gone by their exit.
class UnreadFailure {
 public:
  static UnreadFailure& Instance() {
    static UnreadFailure& instance = *new UnreadFailure;
    return instance;
  }
  void Set(const std::string& message) {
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

}  // namespace

ApiCall& CurrentCall() {
  static thread_local ApiCall call;
  return call;
}

int TranslateException(int usualCode) noexcept {
  const auto fail = [](int code, const char* reason) {
    lastFailure = {code, fmt::format("{}: {}", CurrentCall().name, reason), true};
    LogRefusal(CurrentCall().name, code, reason);
    // A kernel's fault has been printed already.
    if (code < ACL_ERROR_RT_AICORE_TIMEOUT || code > ACL_ERROR_RT_VECTOR_CORE_EXCEPTION)
      UnreadFailure::Instance().Set(lastFailure.message);
    return code;
  };
  try {
    throw;
  } catch (const Error& error) {
    return fail(error.CodeOr(usualCode), error.what());
  } catch (const std::bad_alloc&) {
    return fail(ACL_ERROR_BAD_ALLOC, "the host is out of memory");
  } catch (const std::exception& exception) {
    return fail(ACL_ERROR_INTERNAL_ERROR, exception.what());
  } catch (...) {
    return fail(ACL_ERROR_INTERNAL_ERROR, "an unknown exception");
  }
}

bool IsChecking() { return Reporter::Instance().Mode() != CheckMode::Off; }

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
  return std::exchange(asctwin::lastFailure.unread, false) ? asctwin::lastFailure.message.c_str() : nullptr;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return asctwin::lastFailure.code; }

aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(asctwin::lastFailure.code, ACL_SUCCESS); }
