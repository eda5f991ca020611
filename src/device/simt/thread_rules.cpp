// Checks the addresses and numbers that vector functions and their threads are given.
#include "asctwin/abi/vector_functions.h"
#include "device/core/core.h"

namespace asctwin {
namespace {

// Whether this is a local variable of the code that has called into the device.
bool IsLocalVariable(const Core& core, const void* address) {
  constexpr uintptr_t kDeepestFrames = 256 << 10;
  const uintptr_t height =
      reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return height < kDeepestFrames && !core.local.Shows(address) && !IsGlobalAddress(address);
}

void CheckAddressOfThread(const Core& core, const char* api, const void* address, bool takesUb) {
  const bool isInUb = core.local.Shows(address);
  if (!core.threads.Running() || (isInUb ? takesUb : !IsLocalVariable(core, address))) return;
  core.Notice(FaultKind::BadArgument, "{}: the address must be in {}, but is {}", api, takesUb ? "GM or the UB" : "GM",
              isInUb ? "in the UB" : "that of a local variable");
}

}  // namespace

void CheckPointerArgument(const volatile void* pointer, bool forThreads) {
  const Core& core = EnterWithStripsWaiting();
  const void* const address = const_cast<const void*>(pointer);
  if (IsLocalVariable(core, address)) {
    core.Notice({FaultKind::NotDeviceCode,
                 core.site,
                 "a vector function cannot be given the address of a kernel's local variable",
                 {},
                 "pass the value itself, or put it in the UB"});
  } else if (!forThreads && IsGlobalAddress(address)) {
    core.Notice({FaultKind::NotDeviceCode,
                 core.site,
                 "a SIMD vector function only takes pointers into the UB, but gets one into GM",
                 {},
                 "copy the data to the UB first"});
  }
}

void CheckThreadAddress(const char* api, const volatile void* pointer, bool takesUb) {
  CheckAddressOfThread(EnterWithStripsWaiting(), api, const_cast<const void*>(pointer), takesUb);
}

// It calls no other function that enters the core, since that would take this one for the kernel's line.
void FlushCacheOfCaller(const volatile void* address) {
  const void* const plain = const_cast<const void*>(address);
  if (const Core& core = EnterWithStripsWaiting(); core.threads.Running())
    return CheckAddressOfThread(core, "flushing the data cache", plain, false);
  Core& core = Enter();
  core.Tell(kScalars, &CoreObserver::OnCacheFlush, plain);
  core.Poll();
}

void CheckSimtKernel(const char* api, SimtKernel needed) {
  const Core& core = EnterWithStripsWaiting();
  const bool isPure = core.request->threads.has_value();
  if (!core.threads.Running() || isPure == (needed == SimtKernel::Pure)) return;
  core.Notice(FaultKind::NotDeviceCode, "{} is not available {}", api,
              isPure ? "in a kernel that is launched with threads; start them with asc_vf_call"
                     : "to threads that asc_vf_call starts, only in a kernel that is launched with threads");
}

void CheckDomain(const char* api, float value, float lowest, float highest) {
  if (!(value < lowest || value > highest)) return;
  const Core& core = EnterWithStripsWaiting();
  if (!core.threads.Running()) return;
  core.Notice({.kind = FaultKind::BadArgument,
               .site = core.site,
               .message = fmt::format("{}: the input must be {} to {}, but is {}", api, lowest, highest, value),
               .severity = Severity::Warning});
}

}  // namespace asctwin
