#include <cmath>

#include "hostops/loops/parallel.h"
#include "hostops/loops/window.h"
#include "hostops/operators.h"
#include "hostops/operators/cube_math.h"
#include "hostops/operators/window_checks.h"

namespace asctwin::hostops {
namespace {

constexpr TypeSet kIndexTypes = types::kI32 | types::kI64;

// One number stands for both axes.
Dimensions ForBothAxes(const Dimensions& values, std::string_view name, int64_t lowest) {
  RequireLength(values, name, 1, 2);
  RequireEachFrom(lowest, values, name);
  return {values.front(), values.back()};
}

// The part of a window that lies in the image, on one axis.
struct Side {
  int64_t first;
  int64_t taps;
  int64_t paddedTaps;  // With those in the padding, but not those that ceilMode lets hang out beyond it.
};

// The windows over the last two axes of a tensor.
class Pool {
 public:
  Pool(const Tensor& self, const Dimensions& kernelSize, const Dimensions& stride, const Dimensions& padding,
       const Dimensions& dilation, bool ceilMode)
      : shape_(self.shape) {
    RequireRank(self, 3, 4);
    RequireChannelsFirst(self);
    const Dimensions lengths = ForBothAxes({shape_.end() - 2, shape_.end()}, "the image in self", 1);
    const Dimensions taps = ForBothAxes(kernelSize, "kernelSize", 1);
    const Dimensions steps = stride.empty() ? taps : ForBothAxes(stride, "stride", 1);
    const Dimensions pads = ForBothAxes(padding, "padding", 0), gaps = ForBothAxes(dilation, "dilation", 1);
    for (const int i : {0, 1}) {
      WindowAxis& axis = axes_[i] = {lengths[i], taps[i], steps[i], gaps[i], pads[i], pads[i]};
      if (pads[i] > taps[i] / 2)
        throw Error("padding must be at most half of kernelSize, {}, but is {}", Shown(taps), Shown(pads));
      const int64_t travel = axis.length + 2 * pads[i] - axis.Extent() + (ceilMode ? axis.stride - 1 : 0);
      if (travel < 0) {
        throw Error("the window must fit the padded image, but they span {} and {}", axis.Extent(),
                    axis.length + 2 * pads[i]);
      }
      axis.positions = travel / axis.stride + 1;
      if (axis.At(axis.positions - 1, 0) >= axis.length) --axis.positions;
      shape_.end()[i - 2] = axis.positions;
    }
  }

  const Dimensions& Shape() const { return shape_; }
  int64_t Pixels() const { return axes_[0].length * axes_[1].length; }
  int64_t Positions() const { return axes_[0].positions * axes_[1].positions; }
  int64_t Planes() const { return shape_[0] * (shape_.size() == 4 ? shape_[1] : 1); }

  // Calls visit(plane, index in the result, rows, columns). A plane stays on one thread.
  template <class Visit>
  void ForEachWindow(Visit visit) const {
    if (Planes() == 0) return;
    const std::vector<Side> down = SidesOf(axes_[0]), across = SidesOf(axes_[1]);
    ParallelFor(Planes(), Pixels(), [&](int64_t first, int64_t end) {
      for (int64_t plane = first, index = first * Positions(); plane < end; ++plane) {
        for (const Side& rows : down) {
          for (const Side& columns : across) visit(plane, index++, rows, columns);
        }
      }
    });
  }

  // Calls visit(index in the plane).
  template <class Visit>
  void ForEachPixel(const Side& rows, const Side& columns, Visit visit) const {
    for (int64_t i = 0; i < rows.taps; ++i) {
      const int64_t start = (rows.first + i * axes_[0].dilation) * axes_[1].length + columns.first;
      for (int64_t j = 0; j < columns.taps; ++j) visit(start + j * axes_[1].dilation);
    }
  }

 private:
  static std::vector<Side> SidesOf(const WindowAxis& axis) {
    std::vector<Side> sides;
    for (int64_t position = 0; position < axis.positions; ++position) {
      const Interval taps = axis.TapsAt(position);
      const int64_t room = axis.length + axis.after - axis.At(position, 0);
      sides.push_back({axis.At(position, taps.first), taps.count, std::min(axis.taps, room)});
    }
    return sides;
  }

  Dimensions shape_;
  WindowAxis axes_[2];
};

struct Divisor {
  double operator()(const Side& rows, const Side& columns) const {
    if (override != 0) return static_cast<double>(override);
    return static_cast<double>(countsPadding ? rows.paddedTaps * columns.paddedTaps : rows.taps * columns.taps);
  }

  bool countsPadding;
  int64_t override;
};

void RequireImageLike(const Tensor& tensor, const Tensor& self, const Dimensions& shape) {
  RequireSameType(tensor, self);
  RequireChannelsFirst(tensor);
  RequireShape(tensor, shape);
}

DenseArray Zeros(const Output& out) {
  auto zeros = DenseArray::ForWriting(out, ElementType::Float32);
  std::fill_n(zeros.As<float>(), out.Count(), 0.0F);
  return zeros;
}

// Nothing says when a pool uses the cube unit, so merely allowing a lower precision rounds nothing.
DenseArray ReadImage(const Tensor& image, int8_t math) {
  return ReadOperand(image, math == kAllowLowerPrecision ? int8_t{kKeepType} : math);
}

}  // namespace

void AvgPool2d(const Phase& phase, const Tensor& self, const Dimensions& kernelSize, const Dimensions& strides,
               const Dimensions& paddings, bool ceilMode, bool countIncludePad, int64_t divisorOverride,
               int8_t cubeMathType, const Output& out) {
  const Pool pool(self, kernelSize, strides, paddings, {1}, ceilMode);
  CubeMathRules{.highest = kUseFloat16}.Require(cubeMathType, self.type);
  RequireImageLike(out, self, pool.Shape());
  if (phase.onlyChecks) return;

  const auto input = ReadImage(self, cubeMathType), result = DenseArray::ForWriting(out, ElementType::Float32);
  const Divisor divisor{countIncludePad, divisorOverride};
  pool.ForEachWindow([&, image = input.As<float>(), means = result.As<float>()](int64_t plane, int64_t index,
                                                                                const Side& rows, const Side& columns) {
    double sum = 0;
    pool.ForEachPixel(rows, columns, [&](int64_t pixel) { sum += image[plane * pool.Pixels() + pixel]; });
    means[index] = static_cast<float>(sum / divisor(rows, columns));
  });
  result.WriteBack();
}

void AvgPool2dBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& self, const Dimensions& kernelSize,
                       const Dimensions& stride, const Dimensions& padding, bool ceilMode, bool countIncludePad,
                       int64_t divisorOverride, int8_t cubeMathType, const Output& gradInput) {
  Pool pool(self, kernelSize, stride, padding, {1}, ceilMode);
  // Jittor passes countIncludePad as ceilMode. The gradient's shape says which windows there were.
  Concede(phase, [&] { RequireShape(gradOutput, pool.Shape()); });
  if (gradOutput.shape != pool.Shape()) pool = Pool(self, kernelSize, stride, padding, {1}, false);
  CubeMathRules{.forHFloat32 = types::kF32}.Require(cubeMathType, self.type);
  RequireImageLike(gradOutput, self, pool.Shape());
  RequireImageLike(gradInput, self, self.shape);
  if (phase.onlyChecks) return;

  const DenseArray given = ReadImage(gradOutput, cubeMathType), result = Zeros(gradInput);
  const Divisor divisor{countIncludePad, divisorOverride};
  pool.ForEachWindow([&, gradients = given.As<float>(), image = result.As<float>()](
                         int64_t plane, int64_t index, const Side& rows, const Side& columns) {
    const auto share = static_cast<float>(gradients[index] / divisor(rows, columns));
    pool.ForEachPixel(rows, columns, [&](int64_t pixel) { image[plane * pool.Pixels() + pixel] += share; });
  });
  result.WriteBack();
}

void MaxPool2dWithIndices(const Phase& phase, const Tensor& self, const Dimensions& kernelSize,
                          const Dimensions& stride, const Dimensions& padding, const Dimensions& dilation,
                          bool ceilMode, const Output& out, const Output& indices) {
  const Pool pool(self, kernelSize, stride, padding, dilation, ceilMode);
  RequireImageLike(out, self, pool.Shape());
  RequireType(indices, pool.Pixels() > INT32_MAX ? types::kI64 : kIndexTypes);
  RequireShape(indices, pool.Shape());
  if (phase.onlyChecks) return;

  const auto input = DenseArray::ForReading(self, ElementType::Float32);
  const auto result = DenseArray::ForWriting(out, ElementType::Float32);
  const auto places = DenseArray::ForWriting(indices, ElementType::Int64);
  pool.ForEachWindow([&, images = input.As<float>(), maxima = result.As<float>(), winners = places.As<int64_t>()](
                         int64_t plane, int64_t index, const Side& rows, const Side& columns) {
    const float* const image = images + plane * pool.Pixels();
    // A dilated window may miss the image altogether.
    int64_t winner = rows.taps * columns.taps == 0 ? 0 : rows.first * self.shape.back() + columns.first;
    float largest = -INFINITY;
    pool.ForEachPixel(rows, columns, [&](int64_t pixel) {
      if (image[pixel] > largest || std::isnan(image[pixel])) {
        largest = image[pixel];
        winner = pixel;
      }
    });
    maxima[index] = largest;
    winners[index] = winner;
  });
  result.WriteBack();
  places.WriteBack();
}

void MaxPool2dWithIndicesBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& self,
                                  const Tensor& indices, const Dimensions& kernelSize, const Dimensions& stride,
                                  const Dimensions& padding, const Dimensions& dilation, bool ceilMode,
                                  const Output& gradInput) {
  const Pool pool(self, kernelSize, stride, padding, dilation, ceilMode);
  RequireImageLike(gradOutput, self, pool.Shape());
  RequireImageLike(gradInput, self, self.shape);
  RequireType(indices, kIndexTypes);
  RequireShape(indices, pool.Shape());
  if (phase.onlyChecks) return;

  const auto given = DenseArray::ForReading(gradOutput, ElementType::Float32);
  const DenseArray places = DenseArray::ForReading(indices, ElementType::Int64), result = Zeros(gradInput);
  pool.ForEachWindow([&, gradients = given.As<float>(), winners = places.As<int64_t>(), image = result.As<float>()](
                         int64_t plane, int64_t index, const Side&, const Side&) {
    const int64_t winner = winners[index];
    if (winner < 0 || winner >= pool.Pixels())
      throw Error("indices must be 0 to {}, but one is {}", pool.Pixels() - 1, winner);
    image[plane * pool.Pixels() + winner] += gradients[index];
  });
  result.WriteBack();
}

}  // namespace asctwin::hostops
