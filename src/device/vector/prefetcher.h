// A fast path. Guesses which tile a core copies in next, and has it fetched while the core computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace asctwin {

class Prefetcher {
 public:
  void Clear() { *this = {}; }
  // Whether the core has called Fetch while it computed, and so is likely to again.
  bool IsPaced() const { return isPaced_; }

  // Where the tile after this one probably starts: as far on as this one is from the last of the same `input`. Null if
  // the step before was another, since a wrong guess takes the memory's time.
  const std::byte* Predict(const void* input, const std::byte* tile, uint64_t bytes) {
    auto* known = std::find_if(inputs_.begin(), inputs_.end(), [&](const Input& one) { return one.name == input; });
    if (known == inputs_.end())
      *(known = &inputs_[oldest_++ % inputs_.size()]) = {input, tile - bytes, static_cast<ptrdiff_t>(bytes)};
    latest_ = known;
    const ptrdiff_t step = tile - std::exchange(known->lastTile, tile);
    return std::exchange(known->step, step) == step ? tile + step : nullptr;
  }
  // Leaves the tile just predicted to Fetch.
  void Postpone(const std::byte* tile, uint64_t bytes) {
    latest_->next = tile;
    latest_->lines = tile != nullptr ? bytes / kLineBytes : 0;
  }

  uint64_t LinesLeft() const {
    uint64_t lines = 0;
    for (const Input& input : inputs_) lines += input.lines;
    return lines;
  }
  void Fetch(uint64_t lines) {
    isPaced_ = true;
    for (Input& input : inputs_) {
      const uint64_t own = std::min(lines, input.lines);
      for (uint64_t line = 0; line < own; ++line) __builtin_prefetch(input.next + line * kLineBytes, 0, 2);
      input.next += own * kLineBytes;
      input.lines -= own;
      if ((lines -= own) == 0) return;
    }
  }

 private:
  static constexpr uint64_t kLineBytes = 64;
  struct Input {
    const void* name = nullptr;
    const std::byte* lastTile = nullptr;
    ptrdiff_t step = 0;
    const std::byte* next = nullptr;
    uint64_t lines = 0;
  };

  std::array<Input, 6> inputs_;
  Input* latest_ = nullptr;
  size_t oldest_ = 0;
  bool isPaced_ = false;
};

}  // namespace asctwin
