#include "runtime/memory/device_memory.h"

#include <cstdlib>
#include <cstring>
#include <map>

#include "asctwin/acl/host_tasks.h"
#include "check/memory/bounds.h"
#include "device/global_memory.h"
#include "runtime/api_call.h"
#include "runtime/call_rules.h"
#include "runtime/memory/leaks.h"
#include "runtime/memory/pinned_memory.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

// Wider than most overruns, so that the checker can tell whose they are.
constexpr uint64_t kGapWhileChecking = 256 << 10;
// Many kernels overrun by part of a tile, and their results should not depend on what happens to lie next to them.
constexpr uint64_t kGapOtherwise = 4 << 10;

uint64_t Capacity() { return uint64_t{CurrentChip().memoryGibibytes} << 30; }

// Where each address was last freed, to explain a second free.
class FreeSites {
 public:
  static FreeSites& Instance() {
    static FreeSites& sites = *new FreeSites;
    return sites;
  }

  void Note(uint64_t address, Site site) {
    constexpr size_t kMostRemembered = 4096;
    const std::lock_guard lock(mutex_);
    if (sites_.size() == kMostRemembered) sites_.clear();
    sites_[address] = site;
  }

  Site Of(const void* address) const {
    const std::lock_guard lock(mutex_);
    const auto found = sites_.find(reinterpret_cast<uintptr_t>(address));
    return found != sites_.end() ? found->second : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  std::map<uint64_t, Site> sites_;
};

void NoteFreed(Range range) {
  if (!IsChecking()) return;
  NoticeIfInCallback();
  FreeSites::Instance().Note(range.begin, CurrentCall().site);
  NoteTask(StreamRaces::kHost, {{{range, true}}});
  System::Instance().streamRaces.Forget(range);
}

void Malloc(void** address, size_t bytes, aclrtMemMallocPolicy policy, bool isPadded) {
  constexpr int kPageSizeBits = 0xFF;
  void*& result = NotNull(address, "the result");
  if (bytes == 0) throw Error("the size must be above 0");
  Context::Current();
  NoticeIfInCallback();
  if (const int bits = policy; (bits & kPageSizeBits) != 0 && (bits & ~kPageSizeBits) != 0) {
    NoticeCall(FaultKind::BadArgument, Severity::Warning,
               fmt::format("the policy must be one enumerator and not several, but is {:#x}", bits));
  }
  result = AllocateOnDevice(bytes, isPadded).release();
  leaks::OnAllocated(result, bytes);
}

}  // namespace

std::optional<Fault> FindStreamRace(uint64_t stream, std::span<const TaskAccess> accesses) {
  for (const TaskAccess& access : accesses) leaks::OnUsed(reinterpret_cast<const void*>(access.range.begin));
  return System::Instance().streamRaces.OnTask(stream, CurrentCall().name, CurrentCall().site, accesses,
                                               Regions(CurrentDevice().memory));
}

void NoteTask(uint64_t stream, std::span<const TaskAccess> accesses) {
  if (auto race = FindStreamRace(stream, accesses)) ReportFromHost(std::move(*race));
}

void CheckWithinAllocation(const void* address, uint64_t bytes, const std::string& what) {
  leaks::OnUsed(address);
  const Regions regions(CurrentDevice().memory);
  const Range range = RangeOf(address, bytes);
  const Region allocation = regions.Around(range.begin);
  if (!allocation.name.empty() && allocation.range.Holds(range)) return;
  const bool isInPadding = !allocation.name.empty() && ReadableRange(allocation, CurrentChip()).Holds(range);
  Fault fault{FaultKind::OutOfBounds, CurrentCall().site,
              fmt::format("{}: {} must lie within one live allocation of device memory, but is {}", CurrentCall().name,
                          what, regions.Describe(range))};
  fault.severity = isInPadding ? Severity::Warning : Severity::Error;
  // A hand-written layer and its kernel have different names for one tensor.
  fault.subject = regions.Describe(range);
  ReportFromHost(std::move(fault));
}

DeviceBuffer AllocateOnDevice(uint64_t bytes, bool isPadded) {
  GlobalMemory& memory = CurrentDevice().memory;
  DeviceBuffer buffer(memory.Allocate(bytes, Capacity(), IsChecking() ? kGapWhileChecking : kGapOtherwise, isPadded));
  if (!buffer) {
    const bool isChipFull = bytes > Capacity() - memory.BytesInUse();
    throw Error("cannot allocate {} bytes: {} has {}, of which {} are in use{}", bytes, CurrentChip().name, Capacity(),
                memory.BytesInUse(), isChipFull ? "" : ", but the host has no more room; see `ulimit -v`")
        .WithCode(ACL_ERROR_RT_MEMORY_ALLOCATION);
  }
  // Earlier tasks on these addresses were about other memory. This is the moment to forget them, since right after a
  // free another thread may already have been given the addresses.
  if (TracksUnwrittenMemory())
    System::Instance().streamRaces.Forget(RangeOf(buffer.get(), memory.Nearest(buffer.get())->extent));
  NoteUnwritten(buffer.get(), bytes);
  return buffer;
}

DeviceBuffer CopyToDevice(const void* data, uint64_t bytes) {
  DeviceBuffer buffer = AllocateOnDevice(bytes);
  if (bytes != 0) std::memcpy(buffer.get(), data, bytes);
  NoteWritten(buffer.get(), bytes);
  return buffer;
}

aclError MallocAt(Site site, void** address, size_t bytes) {
  return Guard({"aclrtMalloc", site}, ACL_ERROR_INVALID_PARAM,
               [&] { Malloc(address, bytes, ACL_MEM_MALLOC_HUGE_FIRST, true); });
}

void FreeDeviceMemory::operator()(std::byte* address) const { CurrentDevice().memory.Free(address); }

}  // namespace asctwin

using namespace asctwin;

aclError aclrtMalloc(void** address, size_t bytes, aclrtMemMallocPolicy policy) {
  return Guard(__func__, [&] { Malloc(address, bytes, policy, true); });
}

aclError aclrtMallocAlign32(void** address, size_t bytes, aclrtMemMallocPolicy policy) {
  return Guard(__func__, [&] { Malloc(address, bytes, policy, false); });
}

aclError aclrtFree(void* address) {
  return Guard(__func__, [&] {
    if (address == nullptr) throw Error("the address must not be null");
    const auto allocation = CurrentDevice().memory.Nearest(address);
    if (!allocation || allocation->address != address)
      RefuseHandle(address, "device allocation", FreeSites::Instance().Of(address), ACL_ERROR_RT_PARAM_INVALID);
    leaks::OnFreed(address);
    NoteFreed(RangeOf(address, allocation->bytes));
    CurrentDevice().memory.Free(address);
  });
}

aclError aclrtMallocHost(void** address, size_t bytes) {
  return Guard(__func__, [&] {
    void*& result = NotNull(address, "the result");
    if (bytes == 0) throw Error("the size must be above 0");
    NoticeIfInCallback();
    result = PinnedMemory::Instance().Allocate(bytes);
  });
}

aclError aclrtFreeHost(void* address) {
  return Guard(__func__, [&] {
    if (address == nullptr) throw Error("the address must not be null");
    const auto range = PinnedMemory::Instance().Release(address);
    if (!range) RefuseHandle(address, "host allocation", FreeSites::Instance().Of(address), ACL_ERROR_RT_PARAM_INVALID);
    CopiesInFlight::Instance().EndWithin(*range);
    NoteFreed(*range);
    std::free(address);
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* freeBytes, size_t* totalBytes) {
  return Guard(__func__, [&] {
    Context::Current();
    NotNull(totalBytes, "the total") = Capacity();
    NotNull(freeBytes, "the free size") = Capacity() - CurrentDevice().memory.BytesInUse();
  });
}
