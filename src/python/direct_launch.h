// One launch of a kernel, on memory that may lie anywhere.
#pragma once

#include "asctwin/acl/runtime.h"
#include "python/direct_call.h"

namespace asctwin {

struct DirectLaunch {
  // A pointer among the arguments. What it points at is copied to the device and back, unless it is there already.
  struct Buffer {
    size_t offset;  // Of the pointer, in `arguments`.
    std::byte* address;
    uint64_t bytes;
    bool isWritable;
    Contents contents;
  };

  const Chip* chip;
  void (*entry)(void* arguments);
  bool autoSync;
  uint32_t blocks;
  aclrtStream stream;
  std::vector<std::byte> arguments;
  std::vector<Buffer> buffers;
};

// Waits for the stream, and then for the kernel. Without a mode, that of the process holds.
DirectResult LaunchDirectly(DirectLaunch& launch, std::optional<CheckMode> mode);

}  // namespace asctwin
