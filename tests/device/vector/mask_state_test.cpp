// Which APIs read the core's mask, and what each leaves in it.
#include "support.h"

namespace kernel_test {
namespace {

constexpr int kAllFloatLanes = 64;

// How many lanes `write` turns from 0 into 1.
int LanesWrittenBy(const std::function<void(const LocalTensor<float>& dst, const LocalTensor<float>& ones)>& write) {
  int written = 0;
  ExpectRuns([&] {
    Duplicate(In<float>(kDst), 0, 2 * kAllFloatLanes);
    Duplicate(In<float>(kSrc0), 1, 2 * kAllFloatLanes);
    write(In<float>(kDst), In<float>(kSrc0));
    for (int i = 0; i < 2 * kAllFloatLanes; ++i) written += In<float>(kDst).GetValue(i) == 1 ? 1 : 0;
  });
  return written;
}

// The lanes of the core's mask after `call`, which finds 8 there.
int MaskAfter(const Kernel& call) {
  return LanesWrittenBy([&](const auto& dst, const auto& ones) {
    SetVectorMask<float>(8);
    call();
    Abs<float, false>(dst, ones, MASK_PLACEHOLDER, 1, {});
  });
}

TEST(CoreMask, IsLeftAloneByThe910BsCompareIntoATensor) {
  const auto compare = [](auto... lanes) {
    return MaskAfter([&] { Compare(In<uint8_t>(kExtra), In<float>(kSrc0), In<float>(kSrc0), CMPMODE::EQ, lanes...); });
  };
  EXPECT_EQ(compare(64), 8);
  EXPECT_EQ(compare(20, 1, BinaryRepeatParams()), kIs950 ? 20 : 8);
  EXPECT_EQ(MaskAfter([] { Compares(In<uint8_t>(kExtra), In<float>(kSrc0), 1, CMPMODE::EQ, 20, 1, {}); }),
            kIs950 ? 20 : 8);
  EXPECT_EQ(MaskAfter([] { Compare(In<float>(kSrc0), In<float>(kSrc0), CMPMODE::EQ, 20, {}); }), 20);
}

TEST(CoreMask, IsResetByThe910BsBrcbAndGatherMask) {
  constexpr int kLeft = kIs950 ? 8 : kAllFloatLanes;
  uint64_t kept = 0;
  EXPECT_EQ(MaskAfter([] { Brcb(In<float>(kExtra), In<float>(kSrc0), 1, {}); }), kLeft);
  EXPECT_EQ(MaskAfter([&] {
              GatherMask(In<float>(kExtra), In<float>(kSrc0), 1, false, 0, {1, 1, 8, 8}, kept);
            }),
            kLeft);
}

TEST(CoreMask, NeverStandsInForTheArgumentOfSelect) {
  for (const int mask : {0, 20}) {
    const auto select = [&](auto makeSecond, SELMODE mode) {
      return LanesWrittenBy([&](const auto& dst, const auto& ones) {
        SetVectorMask<float>(8);
        Select<float, uint8_t, false>(dst, In<uint8_t>(kExtra), ones, makeSecond(ones), mode, mask, 1, {});
      });
    };
    EXPECT_EQ(select([](const auto& ones) { return ones; }, SELMODE::VSEL_TENSOR_TENSOR_MODE), mask);
    EXPECT_EQ(select([](const auto&) { return 1.0F; }, SELMODE::VSEL_TENSOR_SCALAR_MODE), mask);
  }
}

TEST(CoreMask, HoldsAtMostTheLanesOfARepeat) {
  EXPECT_EQ(LanesWrittenBy([](const auto& dst, const auto& ones) {
              Abs(dst, ones, 65, 1, {1, 1, 8, 8, false});
            }),
            kAllFloatLanes);
}

TEST(Gatherb, TakesABlockStrideOfZeroAsOne) {
  const auto gather = [](const auto& dst, const auto& ones) {
    Duplicate(In<uint32_t>(kExtra), 0, 8);
    Gatherb(dst, ones, In<uint32_t>(kExtra), 1, {0, 8});
  };
  EXPECT_EQ(LanesWrittenBy(gather), kAllFloatLanes);
}

TEST(Logic, CountsHalvesOfInt32OnThe910B) {
  const auto ints = [](const LocalTensor<float>& tensor) { return tensor.ReinterpretCast<int32_t>(); };
  const int lanes = kIs950 ? 20 : 10;
  EXPECT_EQ(LanesWrittenBy([&](const auto& dst, const auto& ones) { And(ints(dst), ints(ones), ints(ones), 20); }),
            lanes);
  EXPECT_EQ(LanesWrittenBy([&](const auto& dst, const auto& ones) { Or(ints(dst), ints(dst), ints(ones), 20); }),
            lanes);
  const auto whole = [&](const auto& dst, const auto& ones) {
    LocalTensor<int32_t> start = ints(dst);
    start.SetSize(20);
    start = ints(ones) & ints(ones);
  };
  EXPECT_EQ(LanesWrittenBy(whole), 20);
}

}  // namespace
}  // namespace kernel_test
