#include "asctwin/abi/blocks.h"
#include "asctwin/testing/cpu_mode_calls.h"
#include "device/global_memory.h"
#include "runtime/api_call.h"
#include "runtime/memory/device_memory.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

uint64_t asctwinTilingKey = 0;

namespace asctwin {
namespace {

KernelMode kernelMode = KernelMode::MIX_MODE;

void RequireSuccess(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  // A finding has been printed in full.
  const std::string reason = aclGetRecentErrMsg();
  throw Error("{} failed: {}", call, reason.substr(0, reason.find('\n')));
}

void OpenDevice() {
  if (!Context::Exists()) RequireSuccess(aclrtSetDevice(0), "opening the device");
}

}  // namespace

void BeginCpuModeLaunch() { OpenDevice(); }

void OverrideCoresForKernelMode() {
  NoteCpuModeLaunch();
  if (kernelMode != KernelMode::MIX_MODE)
    OverrideCores(kernelMode == KernelMode::AIC_MODE ? CoresPerBlock{1, 0} : CoresPerBlock{});
}

void EndCpuModeLaunch() { RequireSuccess(aclrtSynchronizeStream(nullptr), "ICPU_RUN_KF"); }

}  // namespace asctwin

namespace AscendC {

using namespace asctwin;

void* GmAlloc(size_t bytes) {
  OpenDevice();
  CurrentCall() = {__func__, __builtin_return_address(0)};
  std::byte* address = AllocateOnDevice(bytes).release();
  GlobalMemory::Zero(address, bytes);
  NoteWritten(address, bytes);
  return address;
}

void GmFree(void* address) {
  if (address == nullptr) return;
  const auto allocation = CurrentDevice().memory.Nearest(address);
  if (!allocation || allocation->address != address)
    throw Error("GmFree takes what GmAlloc gave and is not yet freed, but got {}", address);
  FreeDeviceMemory()(allocation->address);
}

void SetKernelMode(KernelMode mode) { kernelMode = mode; }

}  // namespace AscendC
