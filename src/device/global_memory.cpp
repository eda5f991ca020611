#include "device/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "asctwin/acl/base.h"
#include "base/address_space.h"
#include "base/error.h"
#include "base/sanitizers.h"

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

constexpr uint64_t kMostReserved = 1ULL << 39;
constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

// Null if the system refuses.
std::byte* Reserve(uint64_t bytes) {
  void* start = mmap(nullptr, bytes + kHugePage, PROT_NONE, kAnonymous, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(start);
  return static_cast<std::byte*>(start) + (AlignUp(address, kHugePage) - address);
}

}  // namespace

GlobalMemory::GlobalMemory() : reserved_(kMostReserved) {
  if (const auto space = AddressSpace::Limited()) {
    // A reservation would count against the limit. The system maps next to the libraries, and under a limit never gets
    // halfway down from there, so those addresses stay free without one.
    const uint64_t halfway = AlignUp(reinterpret_cast<uintptr_t>(&kMostReserved) / 2, kHugePage);
    begin_ = reinterpret_cast<std::byte*>(halfway);
    reserved_ = std::min(reserved_, AlignUp(halfway / 4, kHugePage));
    mapsAsItGrows_ = true;
    slabBytesLeft_ = space->limit / 8;
  } else {
    while ((begin_ = Reserve(reserved_)) == nullptr) {
      if ((reserved_ /= 2) < 64 * kHugePage)
        throw Error("cannot reserve addresses for device memory").WithCode(ACL_ERROR_RT_MEMORY_ALLOCATION);
    }
    slabBytesLeft_ = Usable() / 4;
  }
  AllowRaces(begin_, reserved_);
  // The chip maps whole pages around an allocation too, so small strays go through there as well.
  dense_.Give(kHugePage, Usable() - 3 * kHugePage);
}

bool GlobalMemory::MapUpTo(uint64_t end) {
  if (end <= mapped_) return true;
  std::byte* const start = begin_ + mapped_;
  const uint64_t bytes = end - mapped_;
  if (mapsAsItGrows_) {
    void* const mapping = mmap(start, bytes, PROT_READ | PROT_WRITE, kAnonymous, -1, 0);
    if (mapping != start && mapping != MAP_FAILED) munmap(mapping, bytes);
    if (mapping != start) return false;
  } else if (mprotect(start, bytes, PROT_READ | PROT_WRITE) != 0) {
    return false;
  }
  madvise(start, bytes, MADV_HUGEPAGE);
  mapped_ = end;
  return true;
}

std::optional<uint64_t> GlobalMemory::TakeDense(uint64_t extent) {
  const auto offset = dense_.Take(extent);
  if (!offset || MapUpTo(AlignUp(*offset + extent, kHugePage) + kHugePage)) return offset;
  dense_.Give(*offset, extent);
  return std::nullopt;
}

std::optional<uint64_t> GlobalMemory::TakeSparse(uint64_t extent) {
  if (const auto offset = sparse_.Take(extent)) return offset;
  const auto slab = slabBytesLeft_ >= kSlabBytes ? TakeDense(kSlabBytes) : std::nullopt;
  if (!slab) return std::nullopt;
  madvise(begin_ + *slab / kLargestOrdinaryPage * kLargestOrdinaryPage, kSlabBytes, MADV_NOHUGEPAGE);
  slabBytesLeft_ -= kSlabBytes;
  sparse_.Give(*slab, kSlabBytes);
  return sparse_.Take(extent);
}

std::byte* GlobalMemory::Allocate(uint64_t bytes, uint64_t capacity, uint64_t gap, bool isPadded) {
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
  block.isPadded = isPadded;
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
  return Allocation{begin_ + offset, block.bytes, block.extent, block.isPadded};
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
  return Allocation{begin_ + nearest->first, nearest->second.bytes, nearest->second.extent, nearest->second.isPadded};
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
