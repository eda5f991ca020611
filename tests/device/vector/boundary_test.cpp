// Infinities, NaNs, zeros and overflow, where the vendor's tables of boundary values differ from the plain formulas.
#include "support.h"

namespace kernel_test {
namespace {

using Values = std::vector<Number>;
constexpr Number kLargestHalf = 65504;
constexpr Number kInf = INFINITY;
constexpr uint32_t kFilled = 256;

// The last value fills the rest.
template <class T>
LocalTensor<T> Holding(Region region, const Values& values) {
  const LocalTensor<T> tensor = In<T>(region);
  for (size_t i = 0; i < kFilled; ++i)
    tensor.SetValue(i, static_cast<T>(static_cast<double>(values[std::min(i, values.size() - 1)])));
  return tensor;
}

// Zeros must have the same sign.
template <class Tensor>
void ExpectStartsWith(const Tensor& tensor, const Values& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const auto got = static_cast<double>(tensor.GetValue(i));
    const bool same =
        std::isnan(got) ? std::isnan(values[i]) : got == values[i] && std::signbit(got) == std::signbit(values[i]);
    EXPECT_TRUE(same) << "element " << i << " is " << got << ", not " << values[i];
  }
}

void OnEachTarget(const Kernel& kernel) {
  ForEachTarget([&] { ExpectRuns(kernel); });
}

void WhileSaturating(const Kernel& kernel) {
  OnEachTarget([&] {
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    kernel();
  });
}

TEST(Boundary, LeakyReluScalesMinusZeroButNotZero) {
  OnEachTarget([] {
    const auto zeros = Holding<float>(kSrc0, {0.0, -0.0});
    LeakyRelu(In<float>(kDst), zeros, -2, 2);
    ExpectStartsWith(In<float>(kDst), {0.0, 0.0});
    LeakyRelu(In<float>(kDst), zeros, INFINITY, 2);
    ExpectStartsWith(In<float>(kDst), {0.0, NAN});
  });
}

TEST(Boundary, ProductOverflowsBeforeTheSumExceptOnThe950) {
  OnEachTarget([] {
    Axpy(Holding<float>(kDst, {-kInf}), Holding<float>(kSrc0, {3e38}), 3e38F, 1);
    ExpectStartsWith(In<float>(kDst), {kIs950 ? -kInf : NAN});
    // Halves do not overflow on their way to floats.
    Axpy(Holding<float>(kDst, {-kInf}), Holding<half>(kSrc0, {kLargestHalf}), 65504, 1);
    ExpectStartsWith(In<float>(kDst), {-kInf});
  });
}

TEST(Boundary, ProductSaturatesBeforeTheSumExceptOnThe950) {
  const Values left = {kLargestHalf, kLargestHalf, NAN, 3};
  const Values right = {kLargestHalf, -kLargestHalf, 1, 2};
  const Values addends = {-kLargestHalf, kLargestHalf, kInf, -7};
  const Values sums = kIs950 ? Values{kLargestHalf, -kLargestHalf, 0, -1} : Values{0, 0, kLargestHalf, -1};
  WhileSaturating([&] {
    MulAddDst(Holding<half>(kDst, addends), Holding<half>(kSrc0, left), Holding<half>(kSrc1, right), 4);
    ExpectStartsWith(In<half>(kDst), sums);
    FusedMulAdd(Holding<half>(kDst, right), In<half>(kSrc0), Holding<half>(kSrc1, addends), 4);
    ExpectStartsWith(In<half>(kDst), sums);
    MulAddRelu(Holding<half>(kDst, right), In<half>(kSrc0), In<half>(kSrc1), 4);
    ExpectStartsWith(In<half>(kDst), {sums[0], 0, sums[2], 0});
  });
}

TEST(Boundary, HighLevelAxpyOfFloatsRoundsItsProduct) {
  OnEachTarget([] {
    constexpr float kAboveOne = 1 + 0x1p-13F;
    Axpy(Holding<float>(kDst, {-1}), Holding<float>(kSrc0, {kAboveOne}), kAboveOne, In<uint8_t>(kExtra), 8);
    ExpectStartsWith(In<float>(kDst), {0x1p-12});
  });
}

TEST(Boundary, AtomicCopiesSaturate) {
  const Values first = {60000, -60000, kInf, NAN, 1};
  const Values second = {60000, -kInf, -kInf, 1, 2};
  const auto expect = [&](void (*setMode)(), const Values& results) {
    const Gm totals(32);
    WhileSaturating([&] {
      DataCopy(totals.Tensor<half>(), Holding<half>(kSrc0, first), 16);
      setMode();
      DataCopy(totals.Tensor<half>(), Holding<half>(kSrc1, second), 16);
      ExpectStartsWith(totals.Tensor<half>(), results);
    });
  };
  expect([] { SetAtomicAdd<half>(); }, {kLargestHalf, -kLargestHalf, 0, 0, 3});
  expect([] { SetAtomicMax<half>(); }, {60000, -60000, kLargestHalf, 0, 2});
  expect([] { SetAtomicMin<half>(); }, {60000, -kLargestHalf, -kLargestHalf, 0, 1});
}

TEST(Boundary, ExtremesSaturateOncePerGroupAndSumsAtEachStep) {
  WhileSaturating([] {
    const auto dst = In<half>(kDst);
    const auto src = Holding<half>(kSrc0, {NAN, 1});
    BlockReduceMax(dst, src, 1, 128, 1, 1, 8);
    ExpectStartsWith(dst, {0, 1});
    WholeReduceMax(dst, src, 128, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    ExpectStartsWith(dst, {0, 1});
    ReduceMax(dst, src, In<half>(kExtra), 256);
    ExpectStartsWith(dst, {1});
    WholeReduceSum(dst, src, 128, 1, 1, 1, 8);
    ExpectStartsWith(dst, {126});
    ReduceMin(dst, Holding<half>(kSrc0, {1, 2, -kInf, 3}), In<half>(kExtra), 256, true);
    ExpectStartsWith(dst, {-kLargestHalf});
    EXPECT_EQ(dst.GetValue(1).Bits(), 2);
  });
}

TEST(Boundary, CreateVecIndexSaturates) {
  WhileSaturating([] {
    CreateVecIndex(In<half>(kDst), 65504, 128);
    ExpectStartsWith(In<half>(kDst), Values(128, kLargestHalf));
  });
}

TEST(Boundary, CastsToIntegersWrapOnceTheirSaturationIsOff) {
  OnEachTarget([] {
    const auto src = Holding<half>(kSrc0, {200});
    for (const bool saturates : {false, true}) {
      SetSaturationFlag<SaturationMode::CAST>(saturates);
      EXPECT_EQ(GetSaturationFlag<SaturationMode::CAST>(), saturates);
      EXPECT_FALSE(GetSaturationFlag<SaturationMode::FLOAT>());
      Cast(In<int8_t>(kDst), src, RoundMode::CAST_RINT, 1);
      ExpectStartsWith(In<int8_t>(kDst), {saturates ? 127.0 : 200.0 - 256});
      AddReluCast(In<int8_t>(kDst), src, src, 1);
      ExpectStartsWith(In<int8_t>(kDst), {saturates ? 127.0 : 400.0 - 512});
    }
  });
}

TEST(Boundary, ArangeOfFloatsRoundsAtEachBlockAndRepeat) {
  constexpr int kCount = 300;
  constexpr float kStep = 0.1F;
  std::vector<float> terms;
  for (int i = 0; i < kCount; ++i) {
    const int back = i < 64 ? 8 : 64;
    terms.push_back(i < 8 ? static_cast<float>(i * Number{kStep}) + 1000 : terms[i - back] + back * kStep);
  }
  const auto isOffTheLine = [&](const float& term) {
    return term != static_cast<float>(&term - terms.data()) * kStep + 1000;
  };
  ASSERT_TRUE(std::ranges::any_of(terms, isOffTheLine));
  OnEachTarget([&] {
    Arange(In<float>(kDst), 1000, kStep, kCount);
    ExpectStartsWith(In<float>(kDst), {terms.begin(), terms.end()});
  });
}

#if __NPU_ARCH__ == 3510
TEST(Boundary, RegistersSaturateTheResultOfAnExtremeOrPrelu) {
  WhileSaturating([] {
    const Reg::MaskReg all = Reg::CreateMask<half>();
    Reg::RegTensor<half> values;
    Reg::RegTensor<half> results;
    const auto load = [&](const Values& lanes) {
      Reg::LoadAlign(values, reinterpret_cast<half*>(Holding<half>(kSrc0, lanes).GetPhyAddr()));
    };
    const auto expect = [&](const Values& lanes) {
      Reg::StoreAlign(reinterpret_cast<half*>(In<half>(kDst).GetPhyAddr()), results, all);
      ExpectStartsWith(In<half>(kDst), lanes);
    };
    load({1, kInf, 2});
    Reg::Prelu(results, values, values, all);
    expect({1, kLargestHalf, 2});
    Reg::ReduceMax(results, values, all);
    expect({kLargestHalf, half::FromBits(1)});
    load({NAN, 1});
    Reg::ReduceMax(results, values, all);
    expect({0});
  });
}

TEST(Boundary, SortWithAConfigurationPutsANegativeNanFirst) {
  ExpectRuns([] {
    const auto keys = Holding<float>(kSrc0, {NAN, 2, 0, -kInf});
    keys.ReinterpretCast<uint32_t>().SetValue(2, 0xFFC00000);
    Sort<float>(In<float>(kDst), In<uint32_t>(kSrc1), keys, 4);
    ExpectStartsWith(In<uint32_t>(kSrc1), {2, 3, 1, 0});
  });
}

// Adding 1 to this is lost, and adding 2 is not.
constexpr Number kCoarse = 0x1p24;
constexpr CumSumConfig kTreeAlongRows{true, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
constexpr CumSumConfig kTreeDownColumns{false, false, false, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

TEST(Boundary, SklanskyCumSumAddsInATree) {
  ExpectRuns([] {
    const auto dst = In<float>(kDst);
    CumSum<float, kTreeAlongRows>(dst, In<float>(kExtra), Holding<float>(kSrc0, {kCoarse, 0, 1, 1, 2}), {1, 8});
    ExpectStartsWith(dst, {kCoarse, kCoarse, kCoarse, kCoarse + 2, kCoarse + 4, kCoarse + 6, kCoarse + 8});
    CumSum<float, kTreeDownColumns>(dst, In<float>(kExtra), Holding<float>(kSrc0, {kCoarse, 1}), {7, 8});
    ExpectStartsWith(dst[24], {kCoarse + 2, 4});
    ExpectStartsWith(dst[48], {kCoarse + 4, 7});
  });
}
#endif

}  // namespace
}  // namespace kernel_test
