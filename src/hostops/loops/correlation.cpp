#include "hostops/loops/correlation.h"

#include <memory>
#include <vector>

#include "hostops/loops/parallel.h"
#include "simd/matrix_product.h"

namespace asctwin::hostops {
namespace {

using simd::Matrix;
using simd::Multiply;

// The sides of one product: long enough to pay for OpenBLAS's packing, and short enough to leave several tasks.
constexpr int64_t kSide = 256;
constexpr int64_t kPatchElements = 1 << 16;

// A correlation's arrays as matrices, for one sample and group.
struct Geometry : Correlation {
  explicit Geometry(const Correlation& correlation) : Correlation(correlation) {
    for (const WindowAxis& axis : axes) {
      pixels *= axis.length;
      taps *= axis.taps;
      positions *= axis.positions;
      isPointwise &= axis.taps == 1 && axis.stride == 1 && axis.before == 0 && axis.positions == axis.length;
    }
  }

  // `item` counts the groups of all samples.
  Matrix Image(float* all, int64_t item, Interval some) const {
    return Matrix::Dense(all, samples * groups * channels, pixels).Rows(item * channels + some.first, some.count);
  }
  Matrix Features(float* all, int64_t item, Interval some, Interval span) const {
    const Matrix whole = Matrix::Dense(all, samples * groups * filters, positions);
    return whole.Rows(item * filters + some.first, some.count).Columns(span.first, span.count);
  }
  Matrix Weights(float* all, int64_t item, Interval someFilters, Interval someChannels) const {
    return Matrix::Dense(all, groups * filters, channels * taps)
        .Rows(item % groups * filters + someFilters.first, someFilters.count)
        .Columns(someChannels.first * taps, someChannels.count * taps);
  }
  Partition Spans(int64_t channelsAtOnce) const {
    return {positions, std::max(kPatchElements / (channelsAtOnce * taps), kSide), 8};
  }

  int64_t pixels = 1;
  int64_t taps = 1;
  int64_t positions = 1;
  bool isPointwise = true;  // The patches are the image itself.
};

// A matrix with a row for each channel and tap, and a column for each position in a span.
class Patches {
 public:
  Patches(const Geometry& geometry, int64_t mostChannels, const Partition& spans)
      : geometry_(geometry), values_(new float[mostChannels * geometry.taps * spans.Longest()]) {
    const WindowAxis& width = geometry.axes[2];
    for (int64_t tap = 0; tap < width.taps; ++tap) inImage_.push_back(width.PositionsOf(tap));
  }

  Matrix Room(int64_t channels, Interval span) const {
    return Matrix::Dense(values_.get(), channels * geometry_.taps, span.count);
  }

  Matrix Gather(const Matrix& image, Interval span) {
    if (geometry_.isPointwise) return image.Columns(span.first, span.count);
    Plan(span);
    const Matrix patches = Room(image.rows, span);
    for (int64_t channel = 0; channel < image.rows; ++channel) {
      float* const rows = patches.Row(channel * geometry_.taps);
      if (hasPadding_) std::fill_n(rows, geometry_.taps * span.count, 0.0F);
      Pair(rows, image.Row(channel), [](float& patch, float pixel) { patch = pixel; });
    }
    return patches;
  }

  // Adds what was put in the Room to the pixels that it stands for.
  void AddTo(const Matrix& image, Interval span) {
    Plan(span);
    for (int64_t channel = 0; channel < image.rows; ++channel) {
      Pair(Room(image.rows, span).Row(channel * geometry_.taps), image.Row(channel),
           [](float patch, float& pixel) { pixel += patch; });
    }
  }

 private:
  // Neighbours in a row of one channel's patches, which come from one row of the image.
  struct Run {
    int64_t patch;
    int64_t pixel;
    int64_t count;
  };

  void Plan(Interval span) {
    if (span == planned_) return;
    planned_ = span;
    runs_.clear();
    const auto& [depth, height, width] = geometry_.axes;
    int64_t covered = 0;
    for (int64_t line = span.first / width.positions; line * width.positions < span.End(); ++line) {
      const int64_t z = line / height.positions, y = line % height.positions;
      const int64_t column = line * width.positions - span.first;  // Of the line's first position.
      const Interval deep = depth.TapsAt(z), high = height.TapsAt(y);
      for (int64_t i = deep.first; i < deep.End(); ++i) {
        for (int64_t j = high.first; j < high.End(); ++j) {
          const int64_t row = (depth.At(z, i) * height.length + height.At(y, j)) * width.length;
          for (int64_t k = 0; k < width.taps; ++k) {
            const int64_t x = std::max(inImage_[k].first, -column);
            const int64_t count = std::min(inImage_[k].End(), span.count - column) - x;
            if (count <= 0) continue;
            const int64_t tap = (i * height.taps + j) * width.taps + k;
            runs_.push_back({tap * span.count + column + x, row + width.At(x, k), count});
            covered += count;
          }
        }
      }
    }
    hasPadding_ = covered != geometry_.taps * span.count;
  }

  // Calls visit(patch, pixel) for each element of one channel's patches that is not padding.
  template <class Visit>
  void Pair(float* __restrict patches, float* __restrict pixels, Visit visit) const {
    const auto withStride = [&](auto stride) {
      for (const Run run : runs_) {
        for (int64_t i = 0; i < run.count; ++i) visit(patches[run.patch + i], pixels[run.pixel + i * stride]);
      }
    };
    // The compiler vectorises a stride that it knows.
    switch (const int64_t stride = geometry_.axes[2].stride) {
      case 1: return withStride(std::integral_constant<int64_t, 1>());
      case 2: return withStride(std::integral_constant<int64_t, 2>());
      default: return withStride(stride);
    }
  }

  const Geometry& geometry_;
  std::unique_ptr<float[]> values_;
  std::vector<Interval> inImage_;  // For each tap along the width, its positions.
  Interval planned_;
  std::vector<Run> runs_;
  bool hasPadding_ = false;
};

}  // namespace

// In all three, a task owns a part of the result, and sums into it in a fixed order.

void Correlation::ComputeFeatures(float* features, float* image, float* weights) const {
  const Geometry geometry(*this);
  const Partition spans = geometry.Spans(channels), filterParts(filters, 2 * kSide, 8);
  const int64_t cost = std::max(channels * geometry.taps, filterParts.Longest()) * spans.Longest();
  ParallelFor(spans.Count() * samples * groups * filterParts.Count(), cost, [&](int64_t first, int64_t end) {
    Patches patches(geometry, channels, spans);
    for (int64_t task = first; task < end; ++task) {
      int64_t rest = task;
      const Interval some = filterParts[TakeCoordinate(rest, filterParts.Count())], all{0, channels};
      const int64_t item = TakeCoordinate(rest, samples * groups);
      const Interval span = spans[rest];
      Multiply(geometry.Features(features, item, some, span), geometry.Weights(weights, item, some, all),
               patches.Gather(geometry.Image(image, item, all), span));
    }
  });
}

void Correlation::ComputeImage(float* image, float* features, float* weights) const {
  const Geometry geometry(*this);
  const Partition channelParts(channels, kSide / geometry.taps), spans = geometry.Spans(channelParts.Longest());
  const int64_t cost = std::max(channelParts.Longest() * geometry.taps, filters) * spans.Longest();
  ParallelFor(samples * groups * channelParts.Count(), cost, [&](int64_t first, int64_t end) {
    Patches patches(geometry, channelParts.Longest(), spans);
    for (int64_t task = first; task < end; ++task) {
      int64_t item = task;
      const Interval some = channelParts[TakeCoordinate(item, channelParts.Count())], all{0, filters};
      const Matrix planes = geometry.Image(image, item, some);
      std::fill_n(planes.data, planes.rows * planes.columns, 0.0F);
      for (int64_t part = 0; part < spans.Count(); ++part) {
        Multiply(patches.Room(some.count, spans[part]), geometry.Weights(weights, item, all, some).Transposed(),
                 geometry.Features(features, item, all, spans[part]));
        patches.AddTo(planes, spans[part]);
      }
    }
  });
}

void Correlation::ComputeWeights(float* weights, float* image, float* features) const {
  const Geometry geometry(*this);
  const Partition channelParts(channels, kSide / 2 / geometry.taps), filterParts(filters, kSide, 8);
  const Partition spans = geometry.Spans(channelParts.Longest());
  std::fill_n(weights, groups * filters * channels * geometry.taps, 0.0F);
  const int64_t cost = samples * geometry.positions * std::min(channels * geometry.taps, kSide);
  ParallelFor(groups * filterParts.Count() * channelParts.Count(), cost, [&](int64_t first, int64_t end) {
    Patches patches(geometry, channelParts.Longest(), spans);
    for (int64_t task = first; task < end; ++task) {
      int64_t group = task;
      const Interval someChannels = channelParts[TakeCoordinate(group, channelParts.Count())];
      const Interval someFilters = filterParts[TakeCoordinate(group, filterParts.Count())];
      for (int64_t part = 0; part < spans.Count(); ++part) {
        for (int64_t item = group; item < samples * groups; item += groups) {
          Multiply(geometry.Weights(weights, item, someFilters, someChannels),
                   geometry.Features(features, item, someFilters, spans[part]),
                   patches.Gather(geometry.Image(image, item, someChannels), spans[part]).Transposed(),
                   simd::Product::Adds);
        }
      }
    }
  });
}

}  // namespace asctwin::hostops
