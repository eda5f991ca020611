// The arrays on a core's stack, while a checked build runs: which of their bytes are unwritten, and which index has
// just left its bounds.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/source_location.h"

namespace asctwin {

class Core;

class LocalArrays {
 public:
  explicit LocalArrays(Core& core) : core_(core) {}

  void Clear();
  void Add(std::span<std::byte> bytes, bool isDefined, Site site);
  void Remove(const void* start);
  // The access that follows tells whether the array is on the stack. The checker has its own bounds for all others.
  void OnIndexOutOfBounds(Site site, int64_t index, const char* type);
  void OnDeviceAccess();
  // `isCopy` is for memcpy and the like, which move undefined bytes without using them.
  void OnStackAccess(Site site, const std::byte* address, uint64_t bytes, bool writes, bool isCopy);
  bool AreWatched() const { return !arrays_.empty() || overrun_; }

 private:
  struct Array {
    std::span<std::byte> bytes;
    Site site;
    std::vector<bool> isUnwritten;  // Empty if it was initialised.
  };
  struct Overrun {
    Site site;
    int64_t index;
    const char* type;
  };

  void Check(Array& array, Site site, uint64_t offset, uint64_t bytes, bool writes, bool isCopy);

  Core& core_;
  std::vector<Array> arrays_;
  std::optional<Overrun> overrun_;
};

}  // namespace asctwin
