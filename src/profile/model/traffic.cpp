#include "profile/model/traffic.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "asctwin/abi/instructions.h"
#include "chip/timing.h"

namespace asctwin::profile {

void Traffic::Add(uintptr_t start, uint64_t bytes, bool isWritten, bool isPastL2) {
  if (isPastL2) {
    uncachedBytes_ += bytes;
    return;
  }
  // The cache fetches no less, and so the table grows with the data and not with the number of copies.
  constexpr uint64_t kLineBytes = 512;
  const auto [entry, isNew] = tiles_.try_emplace(start - start % (bytes < kLineBytes ? kLineBytes : kBlockBytes));
  Tile& tile = entry->second;
  if (isNew)
    tile.isRead = !isWritten;
  else if (!isWritten)
    rereadBytes_[std::bit_width(cachedBytes_ - tile.lastUse)] += bytes;
  const uint64_t size = std::max({tile.bytes, bytes, kLineBytes});
  firstUseBytes_ += size - tile.bytes;
  tile.bytes = size;
  tile.isWritten |= isWritten;
  tile.lastUse = cachedBytes_ += bytes;
}

void Traffic::Merge(const Traffic& core) {
  for (const auto& [start, seen] : core.tiles_) {
    Tile& tile = tiles_[start];
    tile = {std::max(tile.bytes, seen.bytes), 0, tile.isRead || seen.isRead, tile.isWritten || seen.isWritten};
  }
  for (const auto& [line, count] : core.atomics_) atomics_[line] += count;
  for (size_t i = 0; i < rereadBytes_.size(); ++i) rereadBytes_[i] += core.rereadBytes_[i];
  cachedBytes_ += core.cachedBytes_;
  uncachedBytes_ += core.uncachedBytes_;
  firstUseBytes_ += core.firstUseBytes_;
}

Traffic::Totals Traffic::On(const Chip& chip, uint32_t cores) const {
  double used = 0;
  double read = 0;
  double written = 0;
  for (const auto& [start, tile] : tiles_) {
    const auto bytes = static_cast<double>(tile.bytes);
    used += bytes;
    read += tile.isRead ? bytes : 0;
    written += tile.isWritten ? bytes : 0;
  }
  // The cache starts cold.
  double misses = read;
  if (const double capacity = std::ldexp(chip.l2Mebibytes, 20); used > capacity) {
    // Results only leave the cache to make room.
    misses += written * (1 - std::pow(capacity / used, 2));
    const double sharers = static_cast<double>(firstUseBytes_) / used;
    for (size_t width = 0; width < rereadBytes_.size(); ++width) {
      const double distance = std::ldexp(0.75, static_cast<int>(width)) * std::max(cores / sharers, 1.0);
      if (distance > capacity) misses += static_cast<double>(rereadBytes_[width]) / sharers;
    }
  }
  const Timing& timing = TimingOf(chip);
  const double hbm = misses + static_cast<double>(uncachedBytes_);
  const double l2 = std::max(static_cast<double>(cachedBytes_) - misses, 0.0);
  uint64_t turns = 0;
  for (const auto& [line, count] : atomics_) turns = std::max(turns, count);
  return {hbm, l2,
          std::max({hbm / timing.hbmBytesPerNanosecond / 1000,
                    (hbm + l2) / (timing.l2BytesPerCycle * chip.cubeCores * chip.megahertz),
                    static_cast<double>(turns) * timing.atomicNanoseconds / 1000})};
}

}  // namespace asctwin::profile
