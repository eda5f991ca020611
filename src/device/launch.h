// Runs a kernel on a chip's cores.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "asctwin/device/threads.h"
#include "device/chip.h"
#include "device/events.h"
#include "device/fault.h"

namespace asctwin {

constexpr uint32_t kMaxBlocks = 65535;

struct LaunchRequest {
  const Chip* chip;
  uint32_t blocks;
  void (*kernel)(void* arguments);
  void* arguments;
  uint8_t* systemWorkspace = nullptr;
  LaunchListener* listener = nullptr;
  std::optional<Dim3> grid = {};                   // Where the blocks are not a plain row.
  std::optional<uint64_t> dynamicLocalBytes = {};  // Of `extern __ubuf__` arrays, where the launch says.
  std::vector<const void*> hostPointers = {};      // Arguments that point at the host's memory.
};

struct LaunchResult {
  std::optional<Fault> fault;  // Of the lowest core that failed.
  bool hung = false;           // The fault is a deadlock or a timeout.
  uint32_t localBytesUsed = 0;
};

// Returns once every core has ended. What the cores printed then goes to stdout, in their order.
LaunchResult RunKernel(const LaunchRequest& request);

}  // namespace asctwin
