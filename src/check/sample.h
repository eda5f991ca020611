#pragma once

#include <vector>

#include "check/interval_map.h"

namespace asctwin {

// Bytes of some memory as they were: all of a small range, and evenly spread ones of a large one. A byte that has
// changed although no instruction wrote it was written through a raw pointer.
class Sample {
 public:
  explicit Sample(Range range) : range_(range), step_((range.Size() / kMostBytes) | 1) {
    for (uint64_t address = range.begin; address < range.end; address += step_) bytes_.push_back(ByteAt(address));
  }

  bool HasChanged(Range part) const {
    for (uint64_t i = (part.begin - range_.begin + step_ - 1) / step_;
         i < bytes_.size() && range_.begin + i * step_ < part.end; ++i) {
      if (bytes_[i] != ByteAt(range_.begin + i * step_)) return true;
    }
    return false;
  }

 private:
  static constexpr uint64_t kMostBytes = 4096;
  static uint8_t ByteAt(uint64_t address) { return *reinterpret_cast<const uint8_t*>(address); }

  Range range_;
  uint64_t step_;
  std::vector<uint8_t> bytes_;
};

}  // namespace asctwin
