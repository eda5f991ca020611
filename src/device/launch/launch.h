// Runs a kernel on a device's cores.
#pragma once

#include <optional>
#include <vector>

#include "asctwin/abi/kernels.h"
#include "device/core/tiling_data.h"
#include "device/device.h"
#include "events/observer.h"

namespace asctwin {

constexpr uint32_t kMaxBlocks = 65535;

// One build of a kernel, compiled for each kind of core.
struct KernelImage {
  KernelEntry onAiv;
  KernelEntry onAic = onAiv;
  CoresPerBlock cores = {};
  bool loopsOverThreads = false;  // Its entries run the launch's SIMT threads themselves, which saves a call for each.
};

// What a checked launch does differently. Observers have no say in this, which is why they change no result.
struct LaunchPolicy {
  // The chip faults on a misaligned address, but a core that goes on can find more.
  bool continuesAfterMisalignment = false;
  // Raw pointers carry their buffer, and the checked build's accesses through them are announced.
  bool watchesPointers = false;
};

struct LaunchRequest {
  Device* device;
  const Chip* chip;
  uint32_t blocks;
  KernelImage kernel = {};
  void* arguments = nullptr;
  uint8_t* systemWorkspace = nullptr;
  std::vector<Observer*> observers = {};
  LaunchPolicy policy = {};
  LaunchTiling tiling = {};
  std::optional<Dim3> grid = {};                   // Only if the blocks are not a plain row.
  std::optional<Dim3> threads = {};                // Only for a SIMT launch.
  std::optional<uint64_t> dynamicLocalBytes = {};  // The size of `extern __ubuf__` arrays, if the launch states it.
  std::vector<const void*> hostPointers = {};      // The arguments that point at the host's memory.
  std::optional<uint64_t> workspaceBytes = {};     // What an operator's tiling asked for, with the system's part.
  // Whether its blocks may start before there are cores for all of them, unless the kernel has `__schedmode__(1)`.
  bool mayStartInParts = false;
  bool isOfCpuMode = false;  // ICPU_RUN_KF runs a kernel without the system workspace that it has on the chip.
  Site stub = nullptr;       // In the host's copy of the kernel, which has its name and its line.
};

struct LaunchResult {
  std::optional<Fault> fault;  // That of the lowest core that failed.
  bool hung = false;           // Whether the fault is a deadlock or a timeout.
  uint32_t localBytesUsed = 0;
};

// Returns once every core has ended. What the cores printed then goes to stdout, in their order.
LaunchResult RunKernel(const LaunchRequest& request);

// The launch that the calling core belongs to. Null on the host.
const LaunchRequest* RunningLaunch();

}  // namespace asctwin
