// The edge of the C API, where exceptions become codes and messages.
#pragma once

#include <string_view>

#include "asctwin/abi/instructions.h"
#include "asctwin/acl/base.h"
#include "asctwin/acl/host_writes.h"
#include "base/error.h"
#include "events/fault.h"

namespace asctwin {

struct ApiCall {
  const char* name = "asctwin";
  Site site = nullptr;
};

// The call that this thread is in.
ApiCall& CurrentCall();

// Within a catch block: keeps the message for aclGetRecentErrMsg, and gives the code.
int TranslateException(int usualCode) noexcept;

// The message that aclGetRecentErrMsg would give, without the name of the call. It stays unread.
std::string_view RecentReason();

// Runs the body of an API function. An Error without a code of its own returns `usualCode`.
template <class Body>
ASCTWIN_INLINE int Guard(ApiCall call, int usualCode, Body body) noexcept {
  try {
    CurrentCall() = call;
    body();
    return ACL_SUCCESS;
  } catch (...) {
    return TranslateException(usualCode);
  }
}

template <class Body>
ASCTWIN_INLINE aclError Guard(const char* name, Body body) noexcept {
  return Guard({name, __builtin_return_address(0)}, ACL_ERROR_INVALID_PARAM, body);
}

template <class T>
T& NotNull(T* pointer, std::string_view name, int code = 0) {
  if (pointer == nullptr) throw Error("{} must not be null", name).WithCode(code);
  return *pointer;
}

// Reports that the current call got a handle that is not live, and throws.
[[noreturn]] void RefuseHandle(const void* handle, std::string_view what, Site destroyedAt, int code);

// Only the checked build of a kernel tells of its registers and raw pointers, which the profiler needs too.
bool WantsCheckedBuild();

}  // namespace asctwin
