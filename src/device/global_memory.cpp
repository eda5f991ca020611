#include "device/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "device/error.h"
#include "device/sanitizers.h"

namespace asctwin {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kLargestPadding = 32;
constexpr uint64_t kHugePage = 2 << 20;
// Smaller blocks keep their pages when freed, since faulting them in again costs more than they are worth.
constexpr uint64_t kReturnToSystemBytes = 128 << 20;

}  // namespace

GlobalMemory& GlobalMemory::Instance() {
  // Never destroyed: programs free device memory from their own static destructors.
  static GlobalMemory& memory = *new GlobalMemory;
  return memory;
}

GlobalMemory::GlobalMemory() {
  // Under an address-space limit, take what there is.
  for (reserved_ = 1ULL << 39; reserved_ >= 64 * kHugePage; reserved_ /= 2) {
    void* start = mmap(nullptr, reserved_ + kHugePage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    const auto address = reinterpret_cast<uintptr_t>(start);
    begin_ = static_cast<std::byte*>(start) + (AlignUp(address, kHugePage) - address);
    madvise(begin_, reserved_, MADV_HUGEPAGE);
    AllowRaces(begin_, reserved_);
    // The chip maps whole pages around an allocation too, so small strays go through there as well.
    AddHole(kHugePage, Usable() - 3 * kHugePage);
    return;
  }
  throw Error("cannot reserve addresses for device memory; raise the limit that `ulimit -v` shows");
}

std::byte* GlobalMemory::Allocate(uint64_t bytes, uint64_t capacity) {
  const std::lock_guard lock(mutex_);
  if (bytes > capacity || inUse_ > capacity - bytes) return nullptr;
  const uint64_t extent = AlignUp(bytes + kLargestPadding + gap_, kAlignment);
  const auto hole = holesBySize_.lower_bound({extent, 0});
  if (hole == holesBySize_.end()) return nullptr;
  const auto [holeExtent, offset] = *hole;

  const uint64_t needed = AlignUp(offset + extent, kHugePage) + kHugePage;
  if (const uint64_t mapped = mapped_; needed > mapped) {
    if (mprotect(begin_ + mapped, needed - mapped, PROT_READ | PROT_WRITE) != 0) return nullptr;
    mapped_ = needed;
  }
  RemoveHole(offset, holeExtent);
  if (holeExtent > extent) AddHole(offset + extent, holeExtent - extent);
  blocks_[offset] = {bytes, extent};
  inUse_ += bytes;
  return begin_ + offset;
}

std::optional<Allocation> GlobalMemory::Free(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(static_cast<const std::byte*>(address) - begin_);
  if (found == blocks_.end()) return std::nullopt;
  uint64_t offset = found->first;
  uint64_t end = offset + found->second.extent;
  const Allocation freed{begin_ + offset, found->second.bytes};
  blocks_.erase(found);
  inUse_ -= freed.bytes;

  if (freed.bytes >= kReturnToSystemBytes) Zero(freed.address, freed.bytes);
  if (const auto after = holesByOffset_.find(end); after != holesByOffset_.end()) {
    end += after->second;
    RemoveHole(after->first, after->second);
  }
  if (auto before = holesByOffset_.lower_bound(offset); before != holesByOffset_.begin()) {
    if (--before; before->first + before->second == offset) {
      offset = before->first;
      RemoveHole(before->first, before->second);
    }
  }
  AddHole(offset, end - offset);
  return freed;
}

void GlobalMemory::Zero(std::byte* address, uint64_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(address);
  const uint64_t head = std::min(bytes, AlignUp(start, kHugePage) - start);
  const uint64_t pages = (bytes - head) / kHugePage * kHugePage;
  std::memset(address, 0, head);
  if (pages != 0) madvise(address + head, pages, MADV_DONTNEED);
  std::memset(address + head + pages, 0, bytes - head - pages);
}

std::optional<Allocation> GlobalMemory::Nearest(const void* address) const {
  const std::lock_guard lock(mutex_);
  if (blocks_.empty() || !IsReserved(address)) return std::nullopt;
  const uint64_t offset = static_cast<const std::byte*>(address) - begin_;
  auto nearest = blocks_.upper_bound(offset);
  if (nearest != blocks_.begin()) {
    const auto before = std::prev(nearest);
    const uint64_t end = before->first + before->second.bytes;
    if (nearest == blocks_.end() || offset <= end || offset - end <= nearest->first - offset) nearest = before;
  }
  return Allocation{begin_ + nearest->first, nearest->second.bytes};
}

uint64_t GlobalMemory::BytesInUse() const {
  const std::lock_guard lock(mutex_);
  return inUse_;
}

void GlobalMemory::AddHole(uint64_t offset, uint64_t extent) {
  holesByOffset_[offset] = extent;
  holesBySize_.emplace(extent, offset);
}

void GlobalMemory::RemoveHole(uint64_t offset, uint64_t extent) {
  holesByOffset_.erase(offset);
  holesBySize_.erase({extent, offset});
}

}  // namespace asctwin
