// Device addresses that are reserved first, and get their memory later. A reservation is an allocation here, and
// physical memory is only the contents that move in when it is mapped, and out when it is unmapped.
#include <cstring>
#include <map>

#include "runtime/handles.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

constexpr size_t kPageBytes = 2 << 20;

struct PhysicalMemory {
  static constexpr const char* kHandleName = "physical memory";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_PARAM_INVALID;

  explicit PhysicalMemory(size_t size) : bytes(size) {}

  const size_t bytes;
  bool isMapped = false;
  std::vector<std::byte> contents;  // Empty while it is mapped, and until it first has been.
};

class Mappings {
 public:
  static Mappings& Instance() {
    static Mappings& mappings = *new Mappings;
    return mappings;
  }

  void* Reserve(size_t bytes) {
    if (bytes == 0) throw Error("the size must be above 0");
    DeviceBuffer addresses = AllocateOnDevice(bytes, false);
    const Range range = RangeOf(addresses.get(), bytes);
    const std::lock_guard lock(mutex_);
    return reserved_.emplace(range.end, std::move(addresses)).first->second.get();
  }

  void Release(void* address) {
    const std::lock_guard lock(mutex_);
    const auto reservation = reserved_.upper_bound(RangeOf(address, 0).begin);
    if (reservation == reserved_.end() || reservation->second.get() != address)
      throw Error("the address must be one that aclrtReserveMemAddress gave, but is {}", address);
    if (HasMapping({RangeOf(address, 0).begin, reservation->first}))
      throw Error("memory is still mapped there; call aclrtUnmapMem first");
    reserved_.erase(reservation);
  }

  void Map(void* address, size_t bytes, std::shared_ptr<PhysicalMemory> memory) {
    const Range range = RangeOf(address, bytes);
    const std::lock_guard lock(mutex_);
    const auto reservation = reserved_.upper_bound(range.begin);
    if (reservation == reserved_.end() || address < reservation->second.get() ||
        bytes > reservation->first - range.begin)
      throw Error("the {} bytes at {} must lie within reserved addresses", bytes, address);
    if (bytes != memory->bytes) throw Error("the size must be the memory's, {}, but is {}", memory->bytes, bytes);
    if (HasMapping(range)) throw Error("memory is already mapped at {}", address);
    if (std::exchange(memory->isMapped, true))
      throw Error("mapping memory at two addresses is not supported yet").WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    const std::vector<std::byte> contents = std::exchange(memory->contents, {});
    std::ranges::copy(contents, static_cast<std::byte*>(address));
    NoteWritten(address, contents.size());
    mapped_.emplace(range.end, std::move(memory));
  }

  void Unmap(void* address) {
    const std::lock_guard lock(mutex_);
    const auto mapping = mapped_.upper_bound(RangeOf(address, 0).begin);
    if (mapping == mapped_.end() || RangeOf(address, mapping->second->bytes).end != mapping->first)
      throw Error("the address must be one that was given to aclrtMapMem, but is {}", address);
    PhysicalMemory& memory = *mapping->second;
    if (IsChecking()) NoteTask(StreamRaces::kHost, {{{RangeOf(address, memory.bytes), true}}});
    memory.contents.assign(static_cast<std::byte*>(address), static_cast<std::byte*>(address) + memory.bytes);
    memory.isMapped = false;
    NoteUnwritten(address, memory.bytes);
    mapped_.erase(mapping);
  }

 private:
  bool HasMapping(Range range) const {
    const auto next = mapped_.upper_bound(range.begin);
    return next != mapped_.end() && next->first - next->second->bytes < range.end;
  }

  std::mutex mutex_;
  // Both go by the address of the end.
  std::map<uint64_t, DeviceBuffer> reserved_;
  std::map<uint64_t, std::shared_ptr<PhysicalMemory>> mapped_;
};

}  // namespace
}  // namespace asctwin

using namespace asctwin;

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp*, aclrtMemGranularityOptions, size_t* bytes) {
  return Guard(__func__, [&] { NotNull(bytes, "the result") = kPageBytes; });
}

aclError aclrtReserveMemAddress(void** address, size_t bytes, size_t, void* wanted, uint64_t) {
  return Guard(__func__, [&] {
    void*& result = NotNull(address, "the result");
    if (wanted != nullptr)
      throw Error("choosing the address is not supported yet").WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    result = Mappings::Instance().Reserve(bytes);
  });
}

aclError aclrtReleaseMemAddress(void* address) {
  return Guard(__func__, [&] { Mappings::Instance().Release(address); });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* memory, size_t bytes, const aclrtPhysicalMemProp* properties,
                             uint64_t) {
  return Guard(__func__, [&] {
    aclrtDrvMemHandle& result = NotNull(memory, "the result");
    if (NotNull(properties, "the properties").location.type != ACL_MEM_LOCATION_TYPE_DEVICE)
      throw Error("physical memory of the host is not supported yet").WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    if (bytes == 0) throw Error("the size must be above 0");
    result = Handles<PhysicalMemory>::Instance().Create(bytes);
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle memory) {
  return Guard(__func__, [&] { Handles<PhysicalMemory>::Instance().Destroy(memory); });
}

aclError aclrtMapMem(void* address, size_t bytes, size_t offset, aclrtDrvMemHandle memory, uint64_t) {
  return Guard(__func__, [&] {
    if (offset != 0) throw Error("the offset must be 0, but is {}", offset);
    Mappings::Instance().Map(address, bytes, Handles<PhysicalMemory>::Instance().Get(memory));
  });
}

aclError aclrtUnmapMem(void* address) {
  return Guard(__func__, [&] { Mappings::Instance().Unmap(address); });
}
