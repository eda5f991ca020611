#include "device/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "asctwin/acl/base.h"
#include "device/address_space.h"
#include "device/error.h"
#include "device/sanitizers.h"

namespace asctwin {
namespace {

constexpr uint64_t kAlignment = 512;
constexpr uint64_t kLargestPadding = 32;
constexpr uint64_t kHugePage = 2 << 20;
constexpr uint64_t kLargestOrdinaryPage = 64 << 10;
// A gap up to this long costs no more on a huge page than an ordinary page of the allocation's own would.
constexpr uint64_t kNarrowGap = 4 << 10;
constexpr uint64_t kSlabBytes = 16 << 20;
// Smaller blocks keep their pages when freed, since faulting them in again costs more than they are worth.
constexpr uint64_t kReturnToSystemBytes = 128 << 20;

}  // namespace

GlobalMemory& GlobalMemory::Instance() {
  // Never destroyed: programs free device memory from their own static destructors.
  static GlobalMemory& memory = *new GlobalMemory;
  return memory;
}

GlobalMemory::GlobalMemory() {
  reserved_ = 1ULL << 39;
  // Under a limit, the program and the cores' stacks need addresses too.
  if (const auto space = AddressSpace::Limited())
    reserved_ = std::min(reserved_, AlignUp(space->unused / 2, kHugePage));
  for (; reserved_ >= 16 * kHugePage; reserved_ = AlignUp(reserved_ / 2, kHugePage)) {
    void* start = mmap(nullptr, reserved_ + kHugePage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) continue;
    const auto address = reinterpret_cast<uintptr_t>(start);
    begin_ = static_cast<std::byte*>(start) + (AlignUp(address, kHugePage) - address);
    madvise(begin_, reserved_, MADV_HUGEPAGE);
    AllowRaces(begin_, reserved_);
    // The chip maps whole pages around an allocation too, so small strays go through there as well.
    dense_.Give(kHugePage, Usable() - 3 * kHugePage);
    return;
  }
  throw Error("cannot reserve addresses for device memory; raise the limit that `ulimit -v` shows")
      .WithCode(ACL_ERROR_RT_MEMORY_ALLOCATION);
}

std::optional<uint64_t> GlobalMemory::TakeDense(uint64_t extent) {
  const auto offset = dense_.Take(extent);
  if (!offset) return std::nullopt;
  const uint64_t needed = AlignUp(*offset + extent, kHugePage) + kHugePage;
  if (const uint64_t mapped = mapped_; needed > mapped) {
    if (mprotect(begin_ + mapped, needed - mapped, PROT_READ | PROT_WRITE) != 0) {
      dense_.Give(*offset, extent);
      return std::nullopt;
    }
    mapped_ = needed;
  }
  return offset;
}

std::optional<uint64_t> GlobalMemory::TakeSparse(uint64_t extent) {
  if (const auto offset = sparse_.Take(extent)) return offset;
  // Gaps must not crowd out the data.
  const auto slab = slabBytes_ + kSlabBytes <= Usable() / 4 ? TakeDense(kSlabBytes) : std::nullopt;
  if (!slab) return std::nullopt;
  madvise(begin_ + *slab / kLargestOrdinaryPage * kLargestOrdinaryPage, kSlabBytes, MADV_NOHUGEPAGE);
  slabBytes_ += kSlabBytes;
  sparse_.Give(*slab, kSlabBytes);
  return sparse_.Take(extent);
}

std::byte* GlobalMemory::Allocate(uint64_t bytes, uint64_t capacity, uint64_t gap) {
  const std::lock_guard lock(mutex_);
  if (bytes > capacity || inUse_ > capacity - bytes) return nullptr;
  const auto extentWith = [&](uint64_t unused) { return AlignUp(bytes + kLargestPadding + unused, kAlignment); };
  const bool isSparse = gap > std::max(bytes, kNarrowGap);
  Block block{bytes, extentWith(gap), isSparse ? &sparse_ : &dense_};
  auto offset = isSparse ? TakeSparse(block.extent) : TakeDense(block.extent);
  if (!offset) {
    block = {bytes, extentWith(std::min(gap, kNarrowGap)), &dense_};
    offset = TakeDense(block.extent);
  }
  if (!offset) return nullptr;
  blocks_[*offset] = block;
  inUse_ += bytes;
  return begin_ + *offset;
}

std::optional<Allocation> GlobalMemory::Free(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto found = blocks_.find(static_cast<const std::byte*>(address) - begin_);
  if (found == blocks_.end()) return std::nullopt;
  const auto [offset, block] = *found;
  blocks_.erase(found);
  inUse_ -= block.bytes;
  if (block.bytes >= kReturnToSystemBytes) Zero(begin_ + offset, block.bytes);
  block.source->Give(offset, block.extent);
  return Allocation{begin_ + offset, block.bytes, block.extent};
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
  return Allocation{begin_ + nearest->first, nearest->second.bytes, nearest->second.extent};
}

uint64_t GlobalMemory::BytesInUse() const {
  const std::lock_guard lock(mutex_);
  return inUse_;
}

std::optional<uint64_t> GlobalMemory::Holes::Take(uint64_t extent) {
  const auto hole = bySize_.lower_bound({extent, 0});
  if (hole == bySize_.end()) return std::nullopt;
  const auto [holeExtent, offset] = *hole;
  Remove(offset, holeExtent);
  if (holeExtent > extent) Give(offset + extent, holeExtent - extent);
  return offset;
}

void GlobalMemory::Holes::Give(uint64_t offset, uint64_t extent) {
  uint64_t end = offset + extent;
  if (const auto after = byOffset_.find(end); after != byOffset_.end()) {
    end += after->second;
    Remove(after->first, after->second);
  }
  if (auto before = byOffset_.lower_bound(offset); before != byOffset_.begin()) {
    if (--before; before->first + before->second == offset) {
      offset = before->first;
      Remove(before->first, before->second);
    }
  }
  byOffset_[offset] = end - offset;
  bySize_.emplace(end - offset, offset);
}

void GlobalMemory::Holes::Remove(uint64_t offset, uint64_t extent) {
  byOffset_.erase(offset);
  bySize_.erase({extent, offset});
}

}  // namespace asctwin
