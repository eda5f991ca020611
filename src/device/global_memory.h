// Device memory: one reservation of addresses, committed only where it is touched.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/align.h"

namespace asctwin {

struct Allocation {
  std::byte* address = nullptr;
  uint64_t bytes = 0;
  uint64_t extent = 0;   // With its padding and its gap.
  bool isPadded = true;  // False if the chip would only round its size up to whole blocks.
};

class GlobalMemory {
 public:
  GlobalMemory();

  // Null if more than `capacity` bytes would then be in use. Addresses are multiples of 512. While addresses are
  // plentiful, `gap` bytes stay unused after the allocation, so that an overrun is not taken for its neighbour's
  // access.
  std::byte* Allocate(uint64_t bytes, uint64_t capacity, uint64_t gap = 0, bool isPadded = true);
  // Empty if `address` is not the start of a live allocation.
  std::optional<Allocation> Free(const void* address);
  // The allocation that holds `address`, or else the one closest to it.
  std::optional<Allocation> Nearest(const void* address) const;
  uint64_t BytesInUse() const;

  // Zeroes memory without committing more of it than its ends.
  static void Zero(std::byte* address, uint64_t bytes);

  std::byte* Begin() const { return begin_; }
  uint64_t MappedBytes() const { return mapped_.load(std::memory_order_relaxed); }
  bool IsMapped(const void* address, uint64_t bytes) const { return Within(address, bytes, MappedBytes()); }
  bool IsReserved(const void* address) const { return Within(address, 1, reserved_); }

  // An address far from anything mapped, for a workspace that has no room for the kernel.
  std::byte* MissingWorkspace() const { return begin_ + reserved_ - reserved_ / 16; }
  bool IsNearMissingWorkspace(const void* address) const {
    return IsReserved(address) && !Within(address, 1, Usable());
  }

 private:
  // Unused stretches of the reservation. Neighbouring ones merge.
  class Holes {
   public:
    // Gives the offset of the smallest stretch that is long enough.
    std::optional<uint64_t> Take(uint64_t extent);
    void Give(uint64_t offset, uint64_t extent);

   private:
    void Remove(uint64_t offset, uint64_t extent);

    std::map<uint64_t, uint64_t> byOffset_;
    std::set<std::pair<uint64_t, uint64_t>> bySize_;
  };

  struct Block {
    uint64_t bytes;
    uint64_t extent;
    Holes* source;
    bool isPadded = true;
  };

  bool Within(const void* address, uint64_t bytes, uint64_t limit) const {
    const uint64_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(begin_);
    return offset <= limit && bytes <= limit - offset;
  }
  uint64_t Usable() const { return reserved_ - reserved_ / 8; }
  bool MapUpTo(uint64_t end);
  std::optional<uint64_t> TakeDense(uint64_t extent);
  std::optional<uint64_t> TakeSparse(uint64_t extent);

  std::byte* begin_ = nullptr;
  uint64_t reserved_ = 0;
  std::atomic<uint64_t> mapped_ = 0;

  mutable std::mutex mutex_;
  uint64_t inUse_ = 0;
  std::map<uint64_t, Block> blocks_;
  // Most memory is on huge pages, for speed. Those would commit the gaps too, so an allocation that is mostly gap comes
  // from slabs on ordinary pages.
  Holes dense_;
  Holes sparse_;
  uint64_t slabBytesLeft_ = 0;  // Gaps must not crowd out the data.
  bool mapsAsItGrows_ = false;
};

}  // namespace asctwin
