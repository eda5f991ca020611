// aclrtMemcpy, aclrtMemset and their kin.
#include <cstring>

#include "check/launch_checker.h"
#include "check/memory/bounds.h"
#include "runtime/api_call.h"
#include "runtime/call_rules.h"
#include "runtime/memory/device_memory.h"
#include "runtime/memory/pinned_memory.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

bool IsOnDevice(const void* address) { return CurrentDevice().memory.IsReserved(address); }

bool IsPinned(const void* side) { return PinnedMemory::Instance().Around(side).has_value(); }

bool IsPageable(const void* side) { return side != nullptr && !IsOnDevice(side) && !IsPinned(side); }

void RequirePinnedBounds(const void* address, uint64_t bytes, const char* side) {
  const auto block = PinnedMemory::Instance().Around(address);
  if (!block) return;
  const uint64_t start = reinterpret_cast<uintptr_t>(address) - block->begin;
  const uint64_t room = block->Size() - start;
  if (bytes <= room) return;
  const std::string reason =
      fmt::format("the {} must lie within its allocation, but is bytes [{}, {}) of {} bytes of pinned memory", side,
                  start, start + bytes, block->Size());
  NoticeCall(FaultKind::OutOfBounds, Severity::Error, reason);
  if (bytes - room > PinnedMemory::kSlackBytes) throw Error("{}", reason).WithCode(ACL_ERROR_RT_PARAM_INVALID);
}

// As for a kernel, a stray within mapped memory goes through, and only the checker minds.
void RequireReachable(const void* address, uint64_t bytes, const char* side) {
  if (address == nullptr) throw Error("the {} must not be null", side);
  if (!IsOnDevice(address)) return RequirePinnedBounds(address, bytes, side);
  const Range range = RangeOf(address, bytes);
  const bool mapped = CurrentDevice().memory.IsMapped(address, bytes);
  if (mapped && !IsChecking()) return;
  const Regions regions(CurrentDevice().memory);
  const Region allocation = regions.Around(range.begin);
  if (mapped && allocation.range.Holds(range)) return;
  const bool isInPadding = mapped && ReadableRange(allocation, CurrentChip()).Holds(range);
  const std::string reason =
      fmt::format("the {} must lie within live device memory, but is {}", side, regions.Describe(range));
  NoticeCall(FaultKind::OutOfBounds, isInPadding ? Severity::Strict : Severity::Error, reason);
  if (!mapped) throw Error("{}", reason).WithCode(ACL_ERROR_RT_PARAM_INVALID);
}

void RequireRoom(size_t bytes, size_t room) {
  if (bytes > room)
    throw Error("the destination has {} bytes, but {} are to be written", room, bytes)
        .WithCode(ACL_ERROR_RT_PARAM_INVALID);
}

// A copy of rows, or a fill of one.
struct Transfer {
  bool HasPageableSide() const { return IsPageable(dst) || IsPageable(src); }
  void Write(void* to, const void* from) const {
    from != nullptr ? std::memmove(to, from, width) : std::memset(to, value, width);
  }

  void* dst;
  const void* src;  // Null for a fill.
  size_t width;
  int value = 0;
  size_t rows = 1;
  size_t dstPitch = 0;
  size_t srcPitch = 0;
};

void CheckRow(uint64_t stream, void* dst, const void* src, size_t bytes) {
  const TaskAccess accesses[] = {{RangeOf(dst, bytes), true}, {RangeOf(src, src != nullptr ? bytes : 0), false}};
  NoteTask(stream, accesses);
  for (const TaskAccess& access : accesses) CopiesInFlight::Instance().EndWithin(access.range);
  if (src == nullptr || IsOnDevice(dst)) return;
  FaultList faults;
  CheckStoredResults(accesses[1].range, Regions(CurrentDevice().memory), System::Instance().undefinedMemory, faults);
  ReportFromHost(faults);
}

void WriteInBackground(const Transfer& transfer, uint64_t stream, void* dst, const void* src) {
  const StreamPoint task = System::Instance().streamRaces.Record(stream).own;
  if (IsPinned(src)) CopiesInFlight::Instance().Add(RangeOf(src, transfer.width), task);
  if (!IsPinned(dst)) return transfer.Write(dst, src);
  std::vector<std::byte> arriving(transfer.width);
  transfer.Write(arriving.data(), src);
  CopiesInFlight::Instance().Add(RangeOf(dst, transfer.width), task, std::move(arriving));
}

// `stream` is the number of the stream whose task this is, or StreamRaces::kHost.
void Run(const Transfer& transfer, uint64_t stream) {
  const size_t bytes = transfer.width;
  const bool staysInFlight = stream != StreamRaces::kHost && IsChecking() && !transfer.HasPageableSide();
  for (size_t row = 0; row < transfer.rows; ++row) {
    void* dst = static_cast<std::byte*>(transfer.dst) + row * transfer.dstPitch;
    const void* src = static_cast<const std::byte*>(transfer.src) + row * transfer.srcPitch;
    if (IsChecking()) CheckRow(stream, dst, src, bytes);
    src != nullptr ? NoteCopied(dst, src, bytes) : NoteWritten(dst, bytes);
    staysInFlight ? WriteInBackground(transfer, stream, dst, src) : transfer.Write(dst, src);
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

// The addresses say which way a copy goes. Its kind only decides whether the call takes it.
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
  // The vendor's own samples fill variables on the stack.
  if (IsChecking() && IsPageable(dst)) {
    NoticeCall(FaultKind::BadArgument, Severity::Warning,
               "host memory must come from aclrtMallocHost, or the result is undefined", "use memset");
  }
  Start({.dst = dst, .src = nullptr, .width = bytes, .value = value}, stream);
}

aclrtMemcpyKind DirectionOf(aclrtMemcpyKind kind, const void* dst, const void* src) {
  if (kind != ACL_MEMCPY_DEFAULT) return kind;
  if (IsOnDevice(src)) return IsOnDevice(dst) ? ACL_MEMCPY_DEVICE_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
  return IsOnDevice(dst) ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_HOST_TO_HOST;
}

void RequireDeviceSide(aclrtMemcpyKind direction, int code) {
  if (direction == ACL_MEMCPY_HOST_TO_HOST) RefuseCall(code, "it does not copy from host to host", "use memcpy");
}

void RequireAtMost(const char* name, size_t value, size_t most) {
  if (value > most)
    RefuseCall(ACL_ERROR_RT_PARAM_INVALID, fmt::format("the {} must be at most {}, but is {}", name, most, value));
}

// The attributes say where each side lies, and so do the addresses.
void CopyBatch(Stream* stream, void** dsts, const size_t* rooms, void** srcs, const size_t* bytes, size_t count,
               size_t* failed) {
  if (count == 0 || dsts == nullptr || rooms == nullptr || srcs == nullptr || bytes == nullptr)
    throw Error("a batch needs at least one copy, and its four arrays must not be null");
  size_t& at = NotNull(failed, "the index of a failure");
  for (at = 0; at < count; ++at) Copy(stream, dsts[at], rooms[at], srcs[at], bytes[at], bytes[at], 1);
  at = SIZE_MAX;
}

}  // namespace
}  // namespace asctwin

using namespace asctwin;

aclError aclrtMemcpy(void* dst, size_t dstBytes, const void* src, size_t bytes, aclrtMemcpyKind) {
  return Guard(__func__, [&] { Copy(nullptr, dst, dstBytes, src, bytes, bytes, 1); });
}

aclError aclrtMemcpyAsync(void* dst, size_t dstBytes, const void* src, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return Guard(__func__, [&] {
    if (bytes != 0) RequireDeviceSide(DirectionOf(kind, dst, src), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    Copy(Stream::From(stream).get(), dst, dstBytes, src, bytes, bytes, 1);
  });
}

aclError aclrtMemcpy2d(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows,
                       aclrtMemcpyKind kind) {
  return Guard(__func__, [&] {
    const aclrtMemcpyKind direction = DirectionOf(kind, dst, src);
    RequireDeviceSide(direction, ACL_ERROR_INVALID_PARAM);
    if (direction == ACL_MEMCPY_DEVICE_TO_DEVICE)
      RefuseCall(ACL_ERROR_INVALID_PARAM, "it does not copy from device to device", "use aclrtMemcpy2dAsync");
    Copy(nullptr, dst, dstPitch, src, srcPitch, width, rows);
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows,
                            aclrtMemcpyKind kind, aclrtStream stream) {
  return Guard(__func__, [&] {
    RequireDeviceSide(DirectionOf(kind, dst, src), ACL_ERROR_INVALID_PARAM);
    RequireAtMost("width", width, 5'000'000);
    RequireAtMost("height", rows, 5 << 20);
    Copy(Stream::From(stream).get(), dst, dstPitch, src, srcPitch, width, rows);
  });
}

aclError aclrtMemcpyBatch(void** dsts, size_t* dstBytes, void** srcs, size_t* bytes, size_t count,
                          aclrtMemcpyBatchAttr*, size_t*, size_t, size_t* failed) {
  return Guard(__func__, [&] { CopyBatch(nullptr, dsts, dstBytes, srcs, bytes, count, failed); });
}

aclError aclrtMemcpyBatchAsync(void** dsts, size_t* dstBytes, void** srcs, size_t* bytes, size_t count,
                               aclrtMemcpyBatchAttr*, size_t*, size_t, size_t* failed, aclrtStream stream) {
  return Guard(__func__, [&] { CopyBatch(Stream::From(stream).get(), dsts, dstBytes, srcs, bytes, count, failed); });
}

aclError aclrtMemset(void* dst, size_t dstBytes, int32_t value, size_t bytes) {
  return Guard(__func__, [&] { Fill(nullptr, dst, dstBytes, value, bytes); });
}

aclError aclrtMemsetAsync(void* dst, size_t dstBytes, int32_t value, size_t bytes, aclrtStream stream) {
  return Guard(__func__, [&] { Fill(Stream::From(stream).get(), dst, dstBytes, value, bytes); });
}
