// How a kernel is launched. As with CUDA, the host's copy of a kernel is a stub: `kernel<<<shape>>>(arguments)` states
// the shape and then simply calls it, and the stub hands its builds and its arguments to the runtime.
#pragma once

#include <initializer_list>

#include "asctwin/abi/blocks.h"
#include "asctwin/abi/threads.h"

namespace asctwin {

using KernelEntry = void (*)(void* arguments);

// All that has been compiled of one kernel. Each build adds its entry as the program starts.
struct KernelBuilds {
  // What the compiled code needs. The toolchain writes it into the object file, and so it must come first.
  CoresPerBlock inferred;
  KernelEntry entries[2][2] = {};  // By whether the build is checked, and then by whether it is the AIC's.
  bool isAmbiguous = false;        // Two kernels have the same key, so neither may run.
};

// What a stub hands over.
struct KernelCall {
  const KernelBuilds* builds;
  CoresPerBlock stated;  // No cores at all if the kernel does not say.
  bool mayHaveThreads;   // It is only `__global__`, as SIMT kernels are.
  void* arguments;
  size_t argumentBytes;
  bool mayBeCopied;  // If its arguments may not, a launch behind a host function has to wait for that.
  // One for each argument, which is null unless that is a pointer.
  std::initializer_list<const volatile void*> pointers;
};

// Carries out the launch that this thread has stated. Errors surface at the stream's next synchronise. Where nothing
// has been stated, as when one kernel calls another, it just runs the kernel's code.
void CallKernel(const KernelCall& call) noexcept;

// A launch that waits for its kernel's stub to be called. It lasts until the end of the expression that makes the call.
class PendingLaunch {
 public:
  PendingLaunch() noexcept;
  PendingLaunch(const PendingLaunch&) = delete;
  PendingLaunch& operator=(const PendingLaunch&) = delete;

  // Takes the innermost launch of this thread that still waits. Null if there is none.
  static PendingLaunch* Take() noexcept;
  virtual void Start(const KernelCall& call) noexcept = 0;

  CoresPerBlock cores = {0, 0};  // If there are any, they outrank what the kernel says.
  bool isOfCpuMode = false;

 protected:
  ~PendingLaunch();

  bool isTaken_ = false;

 private:
  PendingLaunch* const outer_;
};

// Gives the next launch these cores, whatever its kernel says.
void OverrideCores(CoresPerBlock cores) noexcept;
// Says that the next launch is one of ICPU_RUN_KF, which cannot state all that a real one does.
void NoteCpuModeLaunch() noexcept;

// The values between <<< and >>>. Some forms only mean SIMT if the kernel may have threads.
struct LaunchShape {
  enum class Threads : uint8_t { No, Yes, IfTheKernelMay };

  int64_t blocks = 0;
  uint64_t localBytes = 0;
  void* stream = nullptr;
  Threads simt = Threads::No;
  Dim3 grid = {};
  Dim3 threads = {};
  uint64_t localBytesWithThreads = 0;
};

class StatedLaunch final : public PendingLaunch {
 public:
  StatedLaunch(int architecture, bool autoSync, const LaunchShape& shape) noexcept;
  // Reports it if what was called was no kernel.
  ~StatedLaunch();

  void Start(const KernelCall& call) noexcept override;

 private:
  const int architecture_;
  const bool autoSync_;
  const LaunchShape shape_;
  const void* const site_;
};

// The code of a kernel with `__schedmode__` starts with this.
void SetScheduleMode(int mode);

// The build of a device function that suits the calling core. It fails the launch if a checked one is missing.
void* FunctionForThisCore(void* function, bool isChecked);

void NoteProgramArchitecture(int number) noexcept;

}  // namespace asctwin
