#pragma once

#include "hostops/loops/partition.h"

namespace asctwin::hostops {

// One axis of a window that slides over an image. Its numbers are below 2^31, except for the length of an image that
// a transposed convolution makes, so nothing here overflows.
struct WindowAxis {
  int64_t Extent() const { return dilation * (taps - 1) + 1; }
  // Where in the image a tap of the window lies. That may be in the padding.
  int64_t At(int64_t position, int64_t tap) const { return position * stride + tap * dilation - before; }
  // Those that lie in the image.
  Interval TapsAt(int64_t position) const { return Inside(At(position, 0), dilation, taps); }
  Interval PositionsOf(int64_t tap) const { return Inside(At(0, tap), stride, positions); }

  int64_t length = 1;  // The image's.
  int64_t taps = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t before = 0;  // Padding.
  int64_t after = 0;
  int64_t positions = 1;

 private:
  // The i below `count` for which start + i * step is in the image.
  Interval Inside(int64_t start, int64_t step, int64_t count) const {
    const int64_t first = start >= 0 ? 0 : std::min(QuotientUp(-start, step), count);
    const int64_t end = start >= length ? 0 : std::min((length - start - 1) / step + 1, count);
    return {first, std::max<int64_t>(end - first, 0)};
  }
};

}  // namespace asctwin::hostops
