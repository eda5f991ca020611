// The arithmetic of attention, on dense float arrays. It holds the scores of only a block of queries at a time.
#pragma once

#include <array>
#include <vector>

#include "hostops/loops/partition.h"

namespace asctwin::hostops {

// An optional array that is broadcast to the scores, [samples, heads, queries, keys]. Its rows are dense.
template <class T>
struct OverScores {
  const T* data = nullptr;
  std::array<int64_t, 3> steps{};
};

// Query i sees the keys from i - before to i + after, and those below its sample's prefix.
struct Band {
  static constexpr int64_t kEndless = int64_t{1} << 60;

  int64_t before = kEndless;
  int64_t after = kEndless;
  std::vector<int64_t> prefixes;  // Only where `before` is endless.
};

struct Attention {
  // Each row's maximum and sum are stored this many times over.
  static constexpr int64_t kCopies = 8;

  // Each is [samples, its heads, its tokens, its depth].
  struct Operands {
    float* query;
    float* key;
    float* value;
  };
  // A query that sees no key gets zeros, the maximum -inf, and the sum 0.
  struct Results {
    float* output;
    float* maxima;
    float* sums;
  };

  void Forward(const Results& results, const Operands& operands) const;
  // What is null in `results` is computed again; the maxima and sums go together.
  void Backward(const Operands& gradients, const Operands& operands, const Results& results,
                float* outputGradient) const;

  int64_t samples;
  int64_t heads;
  int64_t keyHeads;  // Each serves as many neighbouring heads.
  int64_t queries;
  int64_t keys;
  int64_t depth;
  int64_t valueDepth;
  // score = scale * query . key + shiftScale * shift
  float scale;
  float shiftScale;
  OverScores<float> shift;
  OverScores<uint8_t> hidden;
  Band band;
};

}  // namespace asctwin::hostops
