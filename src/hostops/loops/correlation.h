// The arithmetic of convolutions, on dense float arrays. The patches under the window become the columns of a matrix,
// a cacheful at a time, and the rest is matrix products.
#pragma once

#include <array>

#include "hostops/loops/window.h"

namespace asctwin::hostops {

// Ties three arrays, none of them empty, and computes any one from the other two:
//
//   image     [samples, groups, channels, the axes' lengths]
//   weights   [groups, filters, channels, the axes' taps]
//   features  [samples, groups, filters, the axes' positions]
struct Correlation {
  // A convolution, or the input gradient of a transposed one.
  void ComputeFeatures(float* features, float* image, float* weights) const;
  // A transposed convolution, or the input gradient of a plain one.
  void ComputeImage(float* image, float* features, float* weights) const;
  // The weight gradient of either.
  void ComputeWeights(float* weights, float* image, float* features) const;

  int64_t samples;
  int64_t groups;
  int64_t channels;
  int64_t filters;
  std::array<WindowAxis, 3> axes;  // Depth, height and width.
};

}  // namespace asctwin::hostops
