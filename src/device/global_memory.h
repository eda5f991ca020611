// Device memory: one reservation of addresses, committed only where it is touched.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace asctwin {

struct Allocation {
  std::byte* address = nullptr;
  uint64_t bytes = 0;
};

class GlobalMemory {
 public:
  static GlobalMemory& Instance();

  // Null if more than `capacity` bytes would then be in use. Addresses are multiples of 512.
  std::byte* Allocate(uint64_t bytes, uint64_t capacity);
  // Empty if `address` is not the start of a live allocation.
  std::optional<Allocation> Free(const void* address);
  // The allocation that holds `address`, or else the one closest to it.
  std::optional<Allocation> Nearest(const void* address) const;
  uint64_t BytesInUse() const;

  // Zeroes memory without committing more of it than its ends.
  static void Zero(std::byte* address, uint64_t bytes);

  // Leaves at least this much unused after each later allocation, so that an overrun is not taken for its neighbour.
  void SetGap(uint64_t bytes) { gap_ = bytes; }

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
  struct Block {
    uint64_t bytes;
    uint64_t extent;
  };

  GlobalMemory();
  bool Within(const void* address, uint64_t bytes, uint64_t limit) const {
    const uint64_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(begin_);
    return offset <= limit && bytes <= limit - offset;
  }
  uint64_t Usable() const { return reserved_ - reserved_ / 8; }
  void AddHole(uint64_t offset, uint64_t extent);
  void RemoveHole(uint64_t offset, uint64_t extent);

  std::byte* begin_ = nullptr;
  uint64_t reserved_ = 0;
  std::atomic<uint64_t> mapped_ = 0;
  std::atomic<uint64_t> gap_ = 0;

  mutable std::mutex mutex_;
  uint64_t inUse_ = 0;
  std::map<uint64_t, Block> blocks_;
  std::map<uint64_t, uint64_t> holesByOffset_;
  std::set<std::pair<uint64_t, uint64_t>> holesBySize_;
};

constexpr uint64_t AlignUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

}  // namespace asctwin
