#include "runtime/memory.h"

#include <cstdlib>
#include <cstring>
#include <map>

#include "check/launch_checker.h"
#include "check/memory/bounds.h"
#include "device/global_memory.h"
#include "runtime/api_call.h"
#include "runtime/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

// Wider than most overruns, so that the checker can tell whose they are.
constexpr uint64_t kGapWhileChecking = 256 << 10;
// Many kernels overrun by part of a tile, and their results should not depend on what happens to lie next to them.
constexpr uint64_t kGapOtherwise = 4 << 10;

uint64_t Capacity() { return uint64_t{CurrentChip().memoryGibibytes} << 30; }

class PinnedMemory {
 public:
  static PinnedMemory& Instance() {
    static PinnedMemory& memory = *new PinnedMemory;
    return memory;
  }

  void* Allocate(size_t bytes) {
    void* address = nullptr;
    if (posix_memalign(&address, 64, bytes) != 0)
      throw Error("cannot allocate {} bytes", bytes).WithCode(ACL_ERROR_RT_MEMORY_ALLOCATION);
    const std::lock_guard lock(mutex_);
    blocks_[reinterpret_cast<uintptr_t>(address)] = bytes;
    return address;
  }

  // Takes it off the books, and gives its extent.
  std::optional<Range> Release(const void* address) {
    const std::lock_guard lock(mutex_);
    const auto block = blocks_.extract(reinterpret_cast<uintptr_t>(address));
    return block ? std::optional(RangeOf(address, block.mapped())) : std::nullopt;
  }

  bool Holds(const void* address) const {
    const std::lock_guard lock(mutex_);
    auto block = blocks_.upper_bound(reinterpret_cast<uintptr_t>(address));
    return block != blocks_.begin() && (--block, reinterpret_cast<uintptr_t>(address) - block->first < block->second);
  }

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, size_t> blocks_;
};

bool IsOnDevice(const void* address) { return CurrentDevice().memory.IsReserved(address); }

void ReportFromHost(const FaultList& faults) {
  Reporter& reporter = Reporter::Instance();
  if (const auto error = reporter.Submit(faults); error && reporter.Mode() == CheckMode::Error)
    Stream::FailNextSynchronize(Error("{}", *error).WithCode(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION));
}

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
  FreeSites::Instance().Note(range.begin, CurrentCall().site);
  NoteTask(StreamRaces::kHost, {{{range, true}}});
  System::Instance().streamRaces.Forget(range);
}

// As for a kernel, a stray within mapped memory goes through, and only the checker minds.
void RequireReachable(const void* address, uint64_t bytes, const char* side) {
  if (address == nullptr) throw Error("the {} must not be null", side);
  if (!IsOnDevice(address)) return;
  const Range range = RangeOf(address, bytes);
  const bool mapped = CurrentDevice().memory.IsMapped(address, bytes);
  if (mapped && !IsChecking()) return;
  const Regions regions(CurrentDevice().memory);
  if (mapped && ReadableRange(regions.Around(range.begin), CurrentChip()).Holds(range)) return;
  const std::string reason =
      fmt::format("the {} must lie within live device memory, but is {}", side, regions.Describe(range));
  if (IsChecking()) {
    FaultList faults;
    faults.Add({FaultKind::OutOfBounds, CurrentCall().site, fmt::format("{}: {}", CurrentCall().name, reason)});
    ReportFromHost(faults);
  }
  if (!mapped) throw Error("{}", reason).WithCode(ACL_ERROR_RT_PARAM_INVALID);
}

void RequireRoom(size_t bytes, size_t room) {
  if (bytes > room)
    throw Error("the destination has {} bytes, but {} are to be written", room, bytes)
        .WithCode(ACL_ERROR_RT_PARAM_INVALID);
}

bool IsPageable(const void* side) {
  return side != nullptr && !IsOnDevice(side) && !PinnedMemory::Instance().Holds(side);
}

// A copy of rows, or a fill of one.
struct Transfer {
  void* dst;
  const void* src;  // Null for a fill.
  size_t width;
  int value = 0;
  size_t rows = 1;
  size_t dstPitch = 0;
  size_t srcPitch = 0;

  bool HasPageableSide() const { return IsPageable(dst) || IsPageable(src); }
};

void CheckRow(uint64_t stream, void* dst, const void* src, size_t bytes) {
  const TaskAccess accesses[] = {{RangeOf(dst, bytes), true}, {RangeOf(src, src != nullptr ? bytes : 0), false}};
  NoteTask(stream, accesses);
  if (src == nullptr || IsOnDevice(dst)) return;
  FaultList faults;
  CheckStoredResults(accesses[1].range, Regions(CurrentDevice().memory), System::Instance().undefinedMemory, faults);
  ReportFromHost(faults);
}

// `stream` is the number of the stream whose task this is, or StreamRaces::kHost.
void Run(const Transfer& transfer, uint64_t stream) {
  const size_t bytes = transfer.width;
  for (size_t row = 0; row < transfer.rows; ++row) {
    void* dst = static_cast<std::byte*>(transfer.dst) + row * transfer.dstPitch;
    const void* src = static_cast<const std::byte*>(transfer.src) + row * transfer.srcPitch;
    if (IsChecking()) CheckRow(stream, dst, src, bytes);
    src != nullptr ? NoteCopied(dst, src, bytes) : NoteWritten(dst, bytes);
    src != nullptr ? std::memmove(dst, src, bytes) : std::memset(dst, transfer.value, bytes);
  }
}

// `stream` is null for a call that returns when the work is done. So does one on pageable memory, since only pinned
// memory can be copied in the background.
void Start(const Transfer& transfer, Stream* stream) {
  if (stream == nullptr) return Run(transfer, StreamRaces::kHost);
  if (stream->IsBehind() && !transfer.HasPageableSide()) {
    stream->Defer([transfer](const Stream& on) {
      if (!on.RunsTasks()) return;
      if (transfer.HasPageableSide()) throw Error("its pinned memory was freed before the stream got to it");
      Run(transfer, on.number);
    });
    return;
  }
  stream->AwaitBacklog();
  if (!stream->RunsTasks()) return;
  Run(transfer, stream->number);
  if (IsChecking() && transfer.HasPageableSide()) stream->NoteJoined();
}

// The addresses say which way a copy goes, so its kind is not needed.
void Copy(Stream* stream, void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows) {
  if (width == 0 || rows == 0) return;
  RequireRoom(width, dstPitch);
  if (width > srcPitch) throw Error("the source's pitch must be at least the width, {}, but is {}", width, srcPitch);
  if (rows - 1 > (SIZE_MAX / 16) / std::max(dstPitch, srcPitch)) throw Error("{} rows do not fit in memory", rows);
  RequireReachable(dst, (rows - 1) * dstPitch + width, "destination");
  RequireReachable(src, (rows - 1) * srcPitch + width, "source");
  Start({.dst = dst, .src = src, .width = width, .rows = rows, .dstPitch = dstPitch, .srcPitch = srcPitch}, stream);
}

void Fill(Stream* stream, void* dst, size_t room, int value, size_t bytes) {
  if (bytes == 0) return;
  RequireRoom(bytes, room);
  RequireReachable(dst, bytes, "destination");
  Start({.dst = dst, .src = nullptr, .width = bytes, .value = value}, stream);
}

void Malloc(void** address, size_t bytes) {
  void*& result = NotNull(address, "the result");
  if (bytes == 0) throw Error("the size must be above 0");
  Context::Current();
  result = AllocateOnDevice(bytes).release();
}

}  // namespace

void NoteTask(uint64_t stream, std::span<const TaskAccess> accesses) {
  if (auto race = System::Instance().streamRaces.OnTask(stream, CurrentCall().name, CurrentCall().site, accesses))
    Reporter::Instance().Submit(std::move(*race));
}

DeviceBuffer AllocateOnDevice(uint64_t bytes) {
  GlobalMemory& memory = CurrentDevice().memory;
  DeviceBuffer buffer(memory.Allocate(bytes, Capacity(), IsChecking() ? kGapWhileChecking : kGapOtherwise));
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

void FreeDeviceMemory::operator()(std::byte* address) const { CurrentDevice().memory.Free(address); }

}  // namespace asctwin

using namespace asctwin;

aclError aclrtMalloc(void** address, size_t bytes, aclrtMemMallocPolicy) {
  return Guard(__func__, [&] { Malloc(address, bytes); });
}

aclError aclrtMallocAlign32(void** address, size_t bytes, aclrtMemMallocPolicy) {
  return Guard(__func__, [&] { Malloc(address, bytes); });
}

aclError aclrtFree(void* address) {
  return Guard(__func__, [&] {
    if (address == nullptr) throw Error("the address must not be null");
    const auto allocation = CurrentDevice().memory.Nearest(address);
    if (!allocation || allocation->address != address)
      RefuseHandle(address, "device allocation", FreeSites::Instance().Of(address), ACL_ERROR_RT_PARAM_INVALID);
    NoteFreed(RangeOf(address, allocation->bytes));
    CurrentDevice().memory.Free(address);
  });
}

aclError aclrtMallocHost(void** address, size_t bytes) {
  return Guard(__func__, [&] {
    void*& result = NotNull(address, "the result");
    if (bytes == 0) throw Error("the size must be above 0");
    result = PinnedMemory::Instance().Allocate(bytes);
  });
}

aclError aclrtFreeHost(void* address) {
  return Guard(__func__, [&] {
    if (address == nullptr) throw Error("the address must not be null");
    const auto range = PinnedMemory::Instance().Release(address);
    if (!range) RefuseHandle(address, "host allocation", FreeSites::Instance().Of(address), ACL_ERROR_RT_PARAM_INVALID);
    NoteFreed(*range);
    std::free(address);
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* freeBytes, size_t* totalBytes) {
  return Guard(__func__, [&] {
    NotNull(totalBytes, "the total") = Capacity();
    NotNull(freeBytes, "the free size") = Capacity() - CurrentDevice().memory.BytesInUse();
  });
}

aclError aclrtMemcpy(void* dst, size_t dstBytes, const void* src, size_t bytes, aclrtMemcpyKind) {
  return Guard(__func__, [&] { Copy(nullptr, dst, dstBytes, src, bytes, bytes, 1); });
}

aclError aclrtMemcpyAsync(void* dst, size_t dstBytes, const void* src, size_t bytes, aclrtMemcpyKind,
                          aclrtStream stream) {
  return Guard(__func__, [&] { Copy(Stream::From(stream).get(), dst, dstBytes, src, bytes, bytes, 1); });
}

aclError aclrtMemcpy2d(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows,
                       aclrtMemcpyKind) {
  return Guard(__func__, [&] { Copy(nullptr, dst, dstPitch, src, srcPitch, width, rows); });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows,
                            aclrtMemcpyKind, aclrtStream stream) {
  return Guard(__func__, [&] { Copy(Stream::From(stream).get(), dst, dstPitch, src, srcPitch, width, rows); });
}

aclError aclrtMemset(void* dst, size_t dstBytes, int32_t value, size_t bytes) {
  return Guard(__func__, [&] { Fill(nullptr, dst, dstBytes, value, bytes); });
}

aclError aclrtMemsetAsync(void* dst, size_t dstBytes, int32_t value, size_t bytes, aclrtStream stream) {
  return Guard(__func__, [&] { Fill(Stream::From(stream).get(), dst, dstBytes, value, bytes); });
}
