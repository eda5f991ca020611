// The part of Buffers that serves TBufPools.
#include <algorithm>

#include "device/core/core.h"
#include "device/global_memory.h"

namespace asctwin {

void Buffers::RequireOpen(const Pool& pool, const char* api) {
  if (pool.firstBuffer < 0 || pool.firstBuffer + pool.capacity > count_) {
    core_.Fail(FaultKind::QueueMisuse,
               "{}: the pool has no memory; call InitBufPool for it first, and again after the TPipe's Reset", api);
  }
}

void Buffers::CheckRoom(const Pool& pool, uint64_t offset, uint64_t bytes, const char* api) {
  if (offset >= pool.begin && offset + bytes <= pool.end) return;
  core_.Notice(FaultKind::LocalMemoryFull, "{}: {} bytes at {} offset {} do not fit the pool, which has [{}, {})", api,
               bytes, NameOf(pool.memory), offset, pool.begin, pool.end);
}

// A pool that is opened over and over keeps its entries.
void Buffers::StartPool(Pool& pool, uint32_t offset, uint32_t bytes) {
  const uint32_t end = offset + At(pool.memory, offset, AlignUp(bytes, kBlockBytes)).bytes;
  const Entry* kept = std::search_n(entries_.data(), entries_.data() + count_, pool.capacity, &pool,
                                    [](const Entry& entry, const Pool* owner) { return entry.keptFor == owner; });
  int first = static_cast<int>(kept - entries_.data());
  if (first == count_) first = AddEntries(pool.capacity, "InitBufPool");
  for (int i = 0; i < pool.capacity; ++i) entries_[first + i].keptFor = &pool;
  pool = {pool.capacity, pool.memory, first, 0, offset, offset, end};
}

void Buffers::OpenPool(Pool& pool, uint32_t bytes, Pool* parent) {
  if (parent != nullptr) {
    RequireOpen(*parent, "InitBufPool");
    CheckRoom(*parent, parent->next, bytes, "InitBufPool");
  }
  uint32_t& next = parent != nullptr ? parent->next : UsageOf(pool.memory).claimed;
  StartPool(pool, next, bytes);
  next = pool.end;
}

void Buffers::OpenSharedPool(Pool& pool, uint32_t bytes, const Pool& other) {
  RequireOpen(other, "InitBufPool");
  CheckRoom(other, other.begin, bytes, "InitBufPool");
  StartPool(pool, other.begin, bytes);
}

// The buffers stay usable, until InitBuffer hands their memory out again.
void Buffers::ResetPool(Pool& pool) {
  if (pool.firstBuffer >= 0 && pool.firstBuffer + pool.capacity <= count_)
    WaitForFreeFlags(pool.firstBuffer, pool.capacity);
  pool.bufferCount = 0;
  pool.next = pool.begin;
}

LocalBuffer Buffers::PlaceInPool(const Pool& pool, int index, uint32_t offset, uint32_t bytes, bool forQueue) {
  RequireOpen(pool, "InitBuffer");
  if (index < pool.firstBuffer || index >= pool.firstBuffer + pool.capacity) {
    core_.Fail(FaultKind::LocalMemoryFull,
               "InitBuffer: this pool holds at most {} buffers; raise its second template argument", pool.capacity);
  }
  CheckRoom(pool, offset, bytes, "InitBuffer");
  return Fill(index, pool.memory, offset, bytes, forQueue);
}

void OpenPool(Pool& pool, uint32_t bytes, Pool* parent) { Enter().buffers.OpenPool(pool, bytes, parent); }
void OpenSharedPool(Pool& pool, uint32_t bytes, const Pool& other) {
  Enter().buffers.OpenSharedPool(pool, bytes, other);
}
void ResetPool(Pool& pool) { Enter().buffers.ResetPool(pool); }
LocalBuffer PlaceInPool(const Pool& pool, int index, uint32_t offset, uint32_t bytes, bool forQueue) {
  return Enter().buffers.PlaceInPool(pool, index, offset, bytes, forQueue);
}

}  // namespace asctwin
