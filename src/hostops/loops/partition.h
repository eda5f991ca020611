#pragma once

#include <algorithm>
#include <cstdint>

namespace asctwin::hostops {

struct Interval {
  int64_t End() const { return first + count; }
  bool operator==(const Interval&) const = default;

  int64_t first = 0;
  int64_t count = 0;
};

// For a dividend that is not negative.
constexpr int64_t QuotientUp(int64_t dividend, int64_t divisor) { return (dividend + divisor - 1) / divisor; }

// Cuts [0, length) into about equal parts, of `most` or fewer before they are rounded up to a multiple of `unit`.
class Partition {
 public:
  Partition(int64_t length, int64_t most, int64_t unit = 1) : length_(length) {
    const int64_t parts = std::max<int64_t>(QuotientUp(length, std::max<int64_t>(most, 1)), 1);
    size_ = std::max<int64_t>(QuotientUp(length, parts * unit), 1) * unit;
  }

  int64_t Count() const { return QuotientUp(length_, size_); }
  int64_t Longest() const { return std::min(size_, length_); }
  Interval operator[](int64_t part) const { return {part * size_, std::min(size_, length_ - part * size_)}; }

 private:
  int64_t length_;
  int64_t size_;
};

// Takes the fastest coordinate, which has `count` values, off the number of a task.
inline int64_t TakeCoordinate(int64_t& task, int64_t count) {
  const int64_t coordinate = task % count;
  task /= count;
  return coordinate;
}

}  // namespace asctwin::hostops
