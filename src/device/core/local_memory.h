// A core's UB. For the checker it is mapped several times over, and a raw pointer goes through the mapping of its own
// buffer. So the address itself says which buffer it was taken from, even once it has run into the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "asctwin/abi/instructions.h"
#include "chip/memories.h"

namespace asctwin {

class LocalMemory {
 public:
  // Register code loads a little from before the UB's start, and ignores those lanes.
  static constexpr size_t kLeadBytes = 4096;

  LocalMemory();
  ~LocalMemory();
  LocalMemory(const LocalMemory&) = delete;
  LocalMemory& operator=(const LocalMemory&) = delete;

  std::byte* Start() const { return start_; }
  void Clear();
  // From here until Clear, the kernel also uses the bytes at the top, which are otherwise the next view's lead.
  void UseWhole() { leadBytes_ = 0; }
  bool IsWhole() const { return leadBytes_ == 0; }

  std::byte* Tagged(const Place& place);
  // Whether the address is in one of the mappings, or just before it.
  bool Shows(const void* address) const { return ViewOf(address) < kViews; }
  // The true address and its buffer, for an address that is shown. Without a tag, that is the first `ubBytes`.
  ASCTWIN_INLINE Place Untagged(const void* address, uint32_t ubBytes) const {
    const size_t view = ViewOf(address);
    std::byte* const untagged = static_cast<std::byte*>(const_cast<void*>(address)) - view * kUbRoom;
    const Place* nearest = nullptr;
    uint64_t least = ~0ULL;
    for (size_t number = view - 1; number < tagged_.size(); number += kViews - 1) {
      const Place& buffer = tagged_[number];
      const int64_t offset = untagged - buffer.origin;
      const uint64_t distance = offset < 0 ? -offset : std::max<int64_t>(offset - buffer.bufferBytes + 1, 0);
      if (distance > least) continue;
      least = distance;
      nearest = &buffer;
    }
    if (nearest == nullptr) return {untagged, start_, ubBytes};
    Place place = *nearest;
    place.address = untagged;
    return place;
  }

 private:
  // Buffers take the views in turn, so an overrun has to pass this many before it is taken for another's access.
  static constexpr size_t kViews = 16;

  size_t ViewOf(const void* address) const {
    return (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start_) + leadBytes_) / kUbRoom;
  }

  std::byte* reservation_;
  std::byte* start_;
  size_t leadBytes_ = kLeadBytes;
  size_t mappedViews_ = 1;
  std::vector<Place> tagged_;  // Number i has view 1 + i % (kViews - 1).
};

}  // namespace asctwin
