// The functions that fill a tensor by means of several instructions.
#include "support.h"

namespace kernel_test {
namespace {

TEST(Fill, WritesExactlyItsElements) {
  for (const uint32_t count : {0U, 1U, 33U, 100003U}) {
    const Gm memory(size_t{count + 2} * 2 * sizeof(int32_t));
    ExpectRuns([&] {
      InitOutput(memory.Tensor<int32_t>()[1], count, -1);
      PipeBarrier<PIPE_ALL>();
      InitGlobalMemory(memory.Tensor<int32_t>()[count + 3], count, 7);
    });
    std::vector<int32_t> expected(size_t{count + 2} * 2);
    std::fill_n(&expected[1], count, -1);
    std::fill_n(&expected[count + 3], count, 7);
    EXPECT_TRUE(std::equal(expected.begin(), expected.end(), memory.As<int32_t>())) << count;
  }
}

TEST(Fill, RepeatsAValueWhateverBecameOfTheSpareMemory) {
  for (const bool overwritten : {false, true}) {
    const Gm memory(1000 * sizeof(int32_t));
    ExpectRuns([&] {
      InitGlobalMemory(memory.Tensor<int32_t>(), 20, 7);
      LocalTensor<int32_t> spare;
      PopStackBuffer<int32_t, TPosition::LCM>(spare);
      if (overwritten) spare.SetValue(9, 0);
      InitGlobalMemory(memory.Tensor<int32_t>()[20], 980, 7);
    });
    EXPECT_EQ(std::count(memory.As<int32_t>(), memory.As<int32_t>() + 1000, 7), 1000) << overwritten;
  }
}

TEST(NumericLimits, AreThoseOfTheFormats) {
  using Halves = NumericLimits<half>;
  using Bfloats = NumericLimits<bfloat16_t>;
  const std::vector<float> limits = {Halves::Max(),  Halves::Lowest(), Halves::Min(),       Halves::DeNormMin(),
                                     Bfloats::Max(), Bfloats::Min(),   Bfloats::Infinity(), Halves::NegativeInfinity()};
  EXPECT_EQ(limits, (std::vector<float>{65504, -65504, 0x1p-14, 0x1p-24, 0x1.FEp127, 0x1p-126, INFINITY, -INFINITY}));
  EXPECT_EQ(Halves::QuietNaN().Bits(), 0x7E00);
  EXPECT_EQ(Bfloats::SignalingNaN().Bits(), 0x7FA0);
  ExpectRuns([] {
    NumericLimits<int16_t>::Lowest(In<int16_t>(kDst), 3);
    EXPECT_EQ(In<int16_t>(kDst).GetValue(2), -32768);
  });
}

TEST(Fill, UsesOnlySpareUb) {
  const Gm memory(100 * sizeof(half));
  const auto fillWith = [&](uint32_t spareBytes) {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, GetRuntimeUBSize() - spareBytes);
    buffer.Get<int32_t>().SetValue(0, 5);
    Fill(memory.Tensor<half>(), 100, 1.5);
    EXPECT_EQ(buffer.Get<int32_t>().GetValue(0), 5);
  };
  ExpectRuns([&] { fillWith(32); });
  EXPECT_EQ(std::count(memory.As<half>(), memory.As<half>() + 100, 1.5F), 100);
  ExpectFault(FaultKind::BadArgument, "needs spare UB", [&] { fillWith(0); });
}

TEST(Arange, StepsFromTheFirstValue) {
  ForTypes<kFloats | kI16 | kI32, kFloats | kI16 | kI32 | kI64>([]<class T>(T) {
    constexpr int kCount = 301;
    const Ub before;
    Ub expected = before;
    for (int i = 0; i < kCount; ++i) expected.Set(kDst, kTypeOf<T>, i, Encode(kTypeOf<T>, 3 * i - 20));
    ExpectUb(before, expected, [] { ArithProgression(In<T>(kDst), -20, 3, kCount); });
  });
}

TEST(AssertMsg, FailsTheLaunchWithItsMessage) {
  ExpectRuns([] { ASSERT_MSG(GetBlockNum() == 1, "unused"); });
  ExpectFault(FaultKind::BadArgument, "only 1 core", [] { ASSERT_MSG(GetBlockNum() == 2, "only %d core", 1); });
}

}  // namespace
}  // namespace kernel_test
