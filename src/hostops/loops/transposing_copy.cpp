#include "hostops/loops/transposing_copy.h"

#include <algorithm>

#include "hostops/loops/parallel.h"
#include "hostops/loops/strided_iterator.h"

namespace asctwin::hostops {
namespace {

// A tile stays in the cache while it is read along one axis and written along the other.
constexpr int64_t kTileSide = 32;
constexpr int64_t kTileElements = 4096;
constexpr int64_t kLeastMatrix = 256;

struct Axis {
  int64_t length;
  int64_t toStride;
  int64_t fromStride;
};

// From the destination's innermost axis outwards, without those of length 1, and with those joined that step as one.
std::vector<Axis> JointAxes(const TensorArgument& to, const TensorArgument& from) {
  std::vector<Axis> all, joint;
  for (size_t i = 0; i < to.shape.size(); ++i) {
    if (to.shape[i] != 1) all.push_back({to.shape[i], to.strides[i], from.strides[i]});
  }
  std::ranges::sort(all, {}, &Axis::toStride);
  for (const Axis& axis : all) {
    Axis* const inner = joint.empty() ? nullptr : &joint.back();
    if (inner != nullptr && axis.toStride == inner->toStride * inner->length &&
        axis.fromStride == inner->fromStride * inner->length) {
      inner->length *= axis.length;
    } else {
      joint.push_back(axis);
    }
  }
  return joint;
}

}  // namespace

bool CopyByTransposing(const TensorArgument& to, const TensorArgument& from) {
  const simd::TransposeLoop transpose = simd::FindTranspose(BitsOf(to.type));
  if (transpose == nullptr || to.type != from.type || to.shape != from.shape || to.Count() < kLeastMatrix) return false;
  if (!IsPlain(to.format) || !IsPlain(from.format)) return false;
  if (from.Data() < to.Data() + to.Reach() && to.Data() < from.Data() + from.Reach()) return false;
  std::vector<Axis> others = JointAxes(to, from);
  const auto found = std::ranges::find(others, 1, &Axis::fromStride);
  if (others.front().toStride != 1 || found == others.begin() || found == others.end()) return false;
  // Of the source.
  const Axis rows = others.front();
  const Axis columns = *found;
  if (rows.length * columns.length < kLeastMatrix) return false;
  RequireDistinctElements(to);
  others.erase(found);
  others.erase(others.begin());

  const int64_t width = std::min(columns.length, std::max(kTileSide, kTileElements / rows.length));
  const int64_t height = std::min(rows.length, kTileElements / width);
  const int64_t across = (columns.length + width - 1) / width;
  const int64_t down = (rows.length + height - 1) / height;
  const int64_t matrices = static_cast<int64_t>(to.Count()) / (rows.length * columns.length);
  const int64_t size = BitsOf(to.type) / 8;
  ParallelFor(matrices * across * down, width * height, [&](int64_t first, int64_t end) {
    for (int64_t tile = first; tile < end; ++tile) {
      const int64_t row = tile % down * height;
      const int64_t column = tile / down % across * width;
      int64_t toOffset = column * columns.toStride + row;
      int64_t fromOffset = row * rows.fromStride + column;
      int64_t matrix = tile / down / across;
      for (const Axis& axis : others) {
        toOffset += matrix % axis.length * axis.toStride;
        fromOffset += matrix % axis.length * axis.fromStride;
        matrix /= axis.length;
      }
      transpose(to.Data() + toOffset * size, columns.toStride, from.Data() + fromOffset * size, rows.fromStride,
                std::min(height, rows.length - row), std::min(width, columns.length - column));
    }
  });
  return true;
}

}  // namespace asctwin::hostops
