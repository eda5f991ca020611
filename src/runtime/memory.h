// Device memory for asctwin's own use, with the checker kept informed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "check/order/stream_races.h"
#include "runtime/unwritten.h"

namespace asctwin {

struct FreeDeviceMemory {
  void operator()(std::byte* address) const;
};
using DeviceBuffer = std::unique_ptr<std::byte[], FreeDeviceMemory>;

// Its contents count as undefined. An empty buffer still has an address.
DeviceBuffer AllocateOnDevice(uint64_t bytes);
DeviceBuffer CopyToDevice(const void* data, uint64_t bytes);

// For work that asctwin does in a stream's name. Only needed while checking.
void NoteTask(uint64_t stream, std::span<const TaskAccess> accesses);

}  // namespace asctwin
