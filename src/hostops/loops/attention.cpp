#include "hostops/loops/attention.h"

#include <cmath>
#include <memory>
#include <numeric>

#include "hostops/loops/parallel.h"
#include "simd/matrix_product.h"
#include "simd/simd.h"

namespace asctwin::hostops {
namespace {

using simd::Matrix;
using simd::Multiply;
using simd::SoftMaxTotals;

Partition BlocksOf(const Attention& attention) {
  constexpr int64_t kMostQueries = 128, kMostScores = 1 << 20;
  return {attention.queries, std::min(kMostQueries, kMostScores / std::max<int64_t>(attention.keys, 1))};
}

// Some queries of one head, and the keys that any of them sees.
class Block {
 public:
  // `item` counts the heads of all samples.
  Block(const Attention& attention, int64_t item, Interval queries)
      : attention_(attention), item_(item), queries_(queries) {
    keys_.first = SeenBy(0).first;
    keys_.count = SeenBy(queries.count - 1).End() - keys_.first;
  }

  // The block's rows of an array that has one for each query, or for each key.
  Matrix ByQuery(float* all, int64_t columns) const {
    return Matrix::Dense(all + (item_ * attention_.queries + queries_.first) * columns, queries_.count, columns);
  }
  Matrix ByKey(float* all, int64_t columns) const {
    const int64_t keyItem = item_ / (attention_.heads / attention_.keyHeads);
    return Matrix::Dense(all + (keyItem * attention_.keys + keys_.first) * columns, keys_.count, columns);
  }
  Matrix ByScore(float* room) const { return Matrix::Dense(room, queries_.count, keys_.count); }

  // Scaled, shifted and masked.
  Matrix Scores(float* room, const Attention::Operands& operands) const {
    const Matrix scores = ByScore(room);
    Multiply(scores, ByQuery(operands.query, attention_.depth), ByKey(operands.key, attention_.depth).Transposed());
    const float scale = attention_.scale, shiftScale = attention_.shiftScale;
    for (int64_t row = 0; row < scores.rows; ++row) {
      float* const line = scores.Row(row);
      for (int64_t i = 0; i < scores.columns; ++i) line[i] *= scale;
      if (const float* shift = RowOf(attention_.shift, row)) {
        for (int64_t i = 0; i < scores.columns; ++i) line[i] += shiftScale * shift[i];
      }
      if (const uint8_t* hidden = RowOf(attention_.hidden, row)) {
        for (int64_t i = 0; i < scores.columns; ++i) line[i] = hidden[i] != 0 ? -INFINITY : line[i];
      }
      const Interval seen = SeenBy(row);
      std::fill(line, line + (seen.first - keys_.first), -INFINITY);
      std::fill(line + (seen.End() - keys_.first), line + scores.columns, -INFINITY);
    }
    return scores;
  }

 private:
  // Neither end moves back from one row to the next.
  Interval SeenBy(int64_t row) const {
    const Band& band = attention_.band;
    const int64_t query = queries_.first + row;
    const int64_t prefix = band.prefixes.empty() ? 0 : band.prefixes[item_ / attention_.heads];
    const int64_t first = std::clamp<int64_t>(query - band.before, 0, attention_.keys);
    return {first, std::clamp(std::max(query + band.after + 1, prefix), first, attention_.keys) - first};
  }

  template <class T>
  const T* RowOf(const OverScores<T>& array, int64_t row) const {
    if (array.data == nullptr) return nullptr;
    const int64_t sample = item_ / attention_.heads, head = item_ % attention_.heads;
    return array.data + sample * array.steps[0] + head * array.steps[1] + (queries_.first + row) * array.steps[2] +
           keys_.first;
  }

  const Attention& attention_;
  int64_t item_;
  Interval queries_;
  Interval keys_;
};

// Turns a row of scores into weights.
SoftMaxTotals Normalise(float* scores, int64_t count) {
  if (count > 0) {
    const SoftMaxTotals totals = simd::SoftMax(scores, count, count);
    if (totals.max != -INFINITY) return totals;
  }
  std::fill_n(scores, count, 0.0F);
  return {-INFINITY, 0};
}

// The totals may cover more keys than these, as when a long sequence is spread over several devices.
void NormaliseBy(SoftMaxTotals totals, float* scores, int64_t count) {
  if (totals.max == -INFINITY) return std::fill(scores, scores + count, 0.0F);
  for (const auto& [op, operand] : {std::pair(Op::Sub, totals.max), {Op::Exp, 0.0F}, {Op::Mul, 1 / totals.sum}})
    simd::FindElementwise(op, ElementType::Float32)(scores, {scores}, {&operand, true}, count);
}

float Dot(const float* first, const float* second, int64_t count) {
  return static_cast<float>(std::inner_product(first, first + count, second, 0.0));
}

}  // namespace

void Attention::Forward(const Results& results, const Operands& operands) const {
  const Partition blocks = BlocksOf(*this);
  const int64_t scoreCount = blocks.Longest() * keys;
  ParallelFor(samples * heads * blocks.Count(), 4 * scoreCount, [&](int64_t first, int64_t end) {
    const auto room = std::make_unique_for_overwrite<float[]>(scoreCount);
    for (int64_t task = first; task < end; ++task) {
      const Block block(*this, task / blocks.Count(), blocks[task % blocks.Count()]);
      const Matrix weights = block.Scores(room.get(), operands);
      for (int64_t row = 0; row < weights.rows; ++row) {
        const SoftMaxTotals totals = Normalise(weights.Row(row), weights.columns);
        std::fill_n(block.ByQuery(results.maxima, kCopies).Row(row), kCopies, totals.max);
        std::fill_n(block.ByQuery(results.sums, kCopies).Row(row), kCopies, totals.sum);
      }
      Multiply(block.ByQuery(results.output, valueDepth), weights, block.ByKey(operands.value, valueDepth));
    }
  });
}

void Attention::Backward(const Operands& gradients, const Operands& operands, const Results& results,
                         float* outputGradient) const {
  const auto differentiate = [&](const Block& block, float* room, float* moreRoom) {
    const Matrix weights = block.Scores(room, operands), slopes = block.ByScore(moreRoom);
    const Matrix given = block.ByQuery(outputGradient, valueDepth);
    Multiply(slopes, given, block.ByKey(operands.value, valueDepth).Transposed());
    for (int64_t row = 0; row < weights.rows; ++row) {
      float *const weight = weights.Row(row), *const slope = slopes.Row(row);
      if (results.maxima == nullptr) {
        Normalise(weight, weights.columns);
      } else {
        NormaliseBy({*block.ByQuery(results.maxima, kCopies).Row(row), *block.ByQuery(results.sums, kCopies).Row(row)},
                    weight, weights.columns);
      }
      const float mean = results.output == nullptr
                             ? Dot(weight, slope, weights.columns)
                             : Dot(given.Row(row), block.ByQuery(results.output, valueDepth).Row(row), valueDepth);
      for (int64_t i = 0; i < weights.columns; ++i) slope[i] = (slope[i] - mean) * weight[i] * scale;
    }
    Multiply(block.ByQuery(gradients.query, depth), slopes, block.ByKey(operands.key, depth));
    Multiply(block.ByKey(gradients.key, depth), slopes.Transposed(), block.ByQuery(operands.query, depth),
             simd::Product::Adds);
    Multiply(block.ByKey(gradients.value, valueDepth), weights.Transposed(), given, simd::Product::Adds);
  };

  std::fill_n(gradients.key, samples * keyHeads * keys * depth, 0.0F);
  std::fill_n(gradients.value, samples * keyHeads * keys * valueDepth, 0.0F);
  if (queries == 0) return;
  const Partition blocks = BlocksOf(*this);
  const int64_t scoreCount = blocks.Longest() * keys, sharers = heads / keyHeads;
  // One task sums all that goes into a head of the keys.
  ParallelFor(samples * keyHeads, 8 * scoreCount, [&](int64_t first, int64_t end) {
    const auto room = std::make_unique_for_overwrite<float[]>(2 * scoreCount);
    for (int64_t item = first * sharers; item < end * sharers; ++item) {
      for (int64_t part = 0; part < blocks.Count(); ++part)
        differentiate(Block(*this, item, blocks[part]), room.get(), room.get() + scoreCount);
    }
  });
}

}  // namespace asctwin::hostops
