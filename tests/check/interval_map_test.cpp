#include "check/interval_map.h"

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <random>

namespace asctwin {
namespace {

constexpr uint64_t kSize = 48;
using Array = std::array<std::optional<int>, kSize>;

size_t RunsIn(const Array& array) {
  size_t runs = 0;
  for (size_t i = 0; i < kSize; ++i) runs += array[i] && (i == 0 || array[i] != array[i - 1]);
  return runs;
}

TEST(IntervalMap, AgreesWithAPlainArray) {
  std::mt19937 random(1);
  // Some are empty or reversed.
  const auto anyRange = [&] {
    const uint64_t begin = random() % kSize;
    return Range{begin, random() % 4 == 0 ? random() % kSize : std::min(kSize, begin + random() % 8)};
  };
  IntervalMap<int> map;
  Array array;
  for (int step = 0; step < 100000; ++step) {
    const Range range = anyRange();
    const int value = static_cast<int>(random() % 3);
    const uint64_t operation = random() % 3;
    if (operation == 0) map.Erase(range);
    if (operation == 1) map.Assign(range, value);
    if (operation == 2) map.Update(range, [&](int& stored) { stored = (stored + value) % 3; });
    for (uint64_t i = range.begin; i < range.end; ++i) {
      if (operation == 0) array[i].reset();
      if (operation == 1) array[i] = value;
      if (operation == 2) array[i] = (array[i].value_or(0) + value) % 3;
    }

    for (const Range window : {Range{0, kSize}, anyRange()}) {
      Array seen;
      Array expected;
      for (uint64_t i = window.begin; i < window.end; ++i) expected[i] = array[i];
      uint64_t reached = 0;
      map.ForEach(window, [&](Range piece, int stored) {
        EXPECT_TRUE(reached <= piece.begin && !piece.Empty());
        for (reached = piece.begin; reached < piece.end; ++reached) seen.at(reached) = stored;
      });
      ASSERT_EQ(seen, expected) << "step " << step;
    }
    ASSERT_EQ(map.PieceCount(), RunsIn(array)) << "step " << step;
  }
}

}  // namespace
}  // namespace asctwin
