#include "python/direct_launch.h"

#include <algorithm>
#include <cstring>

#include "asctwin/acl/host_tasks.h"
#include "device/global_memory.h"
#include "runtime/api_call.h"
#include "runtime/launch.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

using Buffer = DirectLaunch::Buffer;

// Copies of the buffers that are in the host's memory. Buffers that overlap there overlap on the device too.
class HostCopies {
 public:
  explicit HostCopies(std::vector<Buffer> buffers) {
    std::ranges::sort(buffers, {}, &Buffer::address);
    for (const Buffer& buffer : buffers) {
      if (CurrentDevice().memory.IsReserved(buffer.address)) continue;
      if (copies_.empty() || buffer.address >= copies_.back().end) copies_.push_back({buffer.address, buffer.address});
      copies_.back().end = std::max(copies_.back().end, buffer.address + buffer.bytes);
    }
    for (Copy& copy : copies_) copy.memory = CopyToDevice(copy.begin, copy.end - copy.begin);
  }

  std::byte* OnDevice(const Buffer& buffer) const {
    for (const Copy& copy : copies_) {
      if (copy.begin <= buffer.address && buffer.address + buffer.bytes <= copy.end)
        return copy.memory.get() + (buffer.address - copy.begin);
    }
    return buffer.address;
  }

 private:
  struct Copy {
    std::byte* begin;
    std::byte* end;
    DeviceBuffer memory = {};
  };

  std::vector<Copy> copies_;
};

// The stream of each thread is its own, so that no other thread takes its failure.
DirectResult Run(DirectLaunch& launch) {
  static thread_local Stream stream(nullptr);
  const LaunchRequest request{&CurrentDevice(), launch.chip, launch.blocks};
  DirectResult result{.completed =
                          Submit(stream, {request, launch.autoSync}, launch.entry, launch.arguments.data()).completed};
  stream.JoinHost();
  if (const auto error = stream.TakeFailure()) result.failure = error->what();
  return result;
}

}  // namespace

DirectResult LaunchDirectly(DirectLaunch& launch, std::optional<CheckMode> mode) {
  CurrentCall() = {"a launch from Python"};
  std::optional<CheckScope> scope;
  if (mode) scope.emplace(*mode);
  launch.stream != nullptr ? Stream::From(launch.stream)->JoinHost() : JoinCurrentStream();
  const HostCopies copies(launch.buffers);
  for (const Buffer& buffer : launch.buffers) {
    const std::byte* address = copies.OnDevice(buffer);
    std::memcpy(&launch.arguments.at(buffer.offset), static_cast<const void*>(&address), sizeof address);
    // Without the checker, nothing tells which buffers the kernel writes.
    if (buffer.contents == Contents::Written || !IsChecking()) NoteWritten(address, buffer.bytes);
  }
  DirectResult result = Run(launch);
  if (scope) result.findings = scope->findings.All();
  for (const Buffer& buffer : launch.buffers) {
    const std::byte* address = copies.OnDevice(buffer);
    if (result.completed && buffer.isWritable && address != buffer.address && buffer.bytes != 0)
      std::memcpy(buffer.address, address, buffer.bytes);
  }
  return result;
}

}  // namespace asctwin
