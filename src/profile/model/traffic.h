// Which of a launch's bytes the L2 cache serves, and so how long the memory that all cores share is busy.
//
// The order in which the host runs the cores must not matter. So each core only notes how long ago it last used a
// tile, and the launch works out from those distances what was still in the cache.
#pragma once

#include <array>
#include <unordered_map>

#include "chip/chip.h"

namespace asctwin::profile {

class Traffic {
 public:
  void Add(uintptr_t start, uint64_t bytes, bool isWritten, bool isPastL2);
  void Add(const std::byte* start, uint64_t bytes, bool isWritten, bool isPastL2) {
    Add(reinterpret_cast<uintptr_t>(start), bytes, isWritten, isPastL2);
  }
  // Bytes that are read again at once.
  void AddHits(uint64_t bytes) { cachedBytes_ += bytes; }
  void AddAtomic(const std::byte* address, uint32_t lineBytes) {
    ++atomics_[reinterpret_cast<uintptr_t>(address) / lineBytes];
  }
  // Takes in the traffic of a core.
  void Merge(const Traffic& core);

  struct Totals {
    double hbmBytes;
    double l2Bytes;
    double microseconds;
  };
  // `cores` is how many run at once.
  Totals On(const Chip& chip, uint32_t cores) const;

 private:
  // Kernels come back to a tile by the same start, so that stands for it.
  struct Tile {
    uint64_t bytes = 0;
    uint64_t lastUse = 0;
    bool isRead = false;  // Before this core wrote it.
    bool isWritten = false;
  };

  std::unordered_map<uintptr_t, Tile> tiles_;
  std::unordered_map<uintptr_t, uint64_t> atomics_;  // By line.
  std::array<uint64_t, 65> rereadBytes_ = {};        // By the bit width of the distance in bytes.
  uint64_t cachedBytes_ = 0;
  uint64_t uncachedBytes_ = 0;
  uint64_t firstUseBytes_ = 0;
};

}  // namespace asctwin::profile
