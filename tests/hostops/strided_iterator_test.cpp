// Loops of several inputs. Copies and casts are compared with NumPy and PyTorch in tests/library.
#include "hostops/loops/strided_iterator.h"

#include <gtest/gtest.h>

#include <numeric>

#include "base/error.h"

namespace asctwin {
namespace {

template <class T>
TensorArgument View(std::vector<T>& memory, const Dimensions& shape, const Dimensions& strides) {
  TensorArgument tensor = TensorArgument::Dense(ElementTypeOf<T>(), shape);
  tensor.strides = strides;
  tensor.storage = memory.data();
  return tensor;
}

TEST(StridedIterator, BroadcastsAndPromotesItsInputs) {
  constexpr int64_t kRows = 301;
  constexpr int64_t kColumns = 257;
  std::vector<int8_t> column(kRows);
  std::vector<uint8_t> row(2 * kColumns);
  std::vector<double> sums(kRows * kColumns);
  std::iota(column.begin(), column.end(), -100);
  std::iota(row.begin(), row.end(), 3);

  // int8 and uint8 only both fit in int16.
  const TensorArgument inputs[] = {View(column, {kRows, 1}, {1, 1}), View(row, {kColumns}, {2})};
  StridedIterator(View(sums, {kRows, kColumns}, {1, kRows}), inputs).Run([](void* out, auto in, size_t count) {
    const auto* a = static_cast<const int16_t*>(in[0]);
    std::transform(a, a + count, static_cast<const int16_t*>(in[1]), static_cast<int16_t*>(out), std::plus<>());
  });
  for (int64_t i = 0; i < kRows; ++i) {
    for (int64_t j = 0; j < kColumns; ++j) ASSERT_EQ(sums[i + j * kRows], column[i] + row[2 * j]) << i << ", " << j;
  }
}

TEST(StridedIterator, AResultMayHaveAnotherTypeThanTheInputs) {
  std::vector<int32_t> values = {-1, 2, 0};
  std::vector<float> positive(3);
  const TensorArgument input = View(values, {3}, {1});
  StridedIterator(View(positive, {3}, {1}), {&input, 1}, ElementType::Float64, ElementType::Bool)
      .Run([](void* out, auto in, size_t count) {
        for (size_t i = 0; i < count; ++i) static_cast<bool*>(out)[i] = static_cast<const double*>(in[0])[i] > 0;
      });
  EXPECT_EQ(positive, (std::vector<float>{0, 1, 0}));
}

TEST(StridedIterator, RefusesWhatItCannotWalk) {
  std::vector<float> floats(6);
  std::vector<uint64_t> unsignedWords(6);
  std::vector<int64_t> words(6);
  const TensorArgument noCommonType[] = {View(unsignedWords, {6}, {1}), View(words, {6}, {1})};
  EXPECT_THROW(StridedIterator(View(floats, {6}, {1}), noCommonType), Error);
  EXPECT_THROW(CopyElements(View(floats, {3}, {1}), View(words, {2}, {1})), Error);
  EXPECT_THROW(CopyElements(View(floats, {2, 3}, {1, 1}), View(words, {3}, {1})), Error);
}

}  // namespace
}  // namespace asctwin
