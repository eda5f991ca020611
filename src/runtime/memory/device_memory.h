// Device memory for asctwin's own use, with the checker kept informed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "check/order/stream_races.h"
#include "runtime/memory/unwritten.h"

namespace asctwin {

struct FreeDeviceMemory {
  void operator()(std::byte* address) const;
};
using DeviceBuffer = std::unique_ptr<std::byte[], FreeDeviceMemory>;

// Its contents count as undefined. An empty buffer still has an address.
DeviceBuffer AllocateOnDevice(uint64_t bytes, bool isPadded = true);
DeviceBuffer CopyToDevice(const void* data, uint64_t bytes);

// The rest is only needed while checking.

// Reports an argument of the current call, such as "output y", that is larger than its allocation.
void CheckWithinAllocation(const void* address, uint64_t bytes, const std::string& what);

// Both tell the checker what the current call's task touches. NoteTask also reports the race.
std::optional<Fault> FindStreamRace(uint64_t stream, std::span<const TaskAccess> accesses);
void NoteTask(uint64_t stream, std::span<const TaskAccess> accesses);

}  // namespace asctwin
