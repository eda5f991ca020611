// The short vectors of SIMT code.
#include "support.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/simt/vector_types.h"

namespace kernel_test {
namespace {

using asctwin::ShortVector;

template <class Vector>
constexpr bool IsPlainAndAligned(size_t bytes) {
  return sizeof(Vector) == bytes && alignof(Vector) == bytes && std::is_trivial_v<Vector> &&
         std::is_standard_layout_v<Vector>;
}
static_assert(IsPlainAndAligned<char2>(2) && IsPlainAndAligned<half2>(4) && IsPlainAndAligned<bfloat16x2_t>(4));
static_assert(IsPlainAndAligned<float3>(16) && IsPlainAndAligned<int4>(16) && IsPlainAndAligned<ulonglong4>(32));
static_assert(IsPlainAndAligned<ShortVector<short, 1>>(2) && IsPlainAndAligned<ShortVector<float, 64>>(256));
static_assert((make_int4(1, 2, 3, 4) * 2 + 1).w == 9 && ShortVector<int, 8>(7)[6] == 7 && make_half2(1, 2).y == 2);

template <class T, size_t kLanes>
std::vector<double> Lanes(const ShortVector<T, kLanes>& vector) {
  return {&vector[0], &vector[0] + kLanes};
}
using Values = std::vector<double>;

TEST(ShortVector, BracesFillTheFirstLanesAndAScalarFillsAll) {
  const int4 braced = {5};
  const int4 bare = 5;
  EXPECT_EQ(Lanes(braced), (Values{5, 0, 0, 0}));
  EXPECT_EQ(Lanes(bare), (Values{5, 5, 5, 5}));
  EXPECT_EQ(Lanes(int4{bare}), Lanes(bare));
  EXPECT_EQ(Lanes(float2{}), (Values{0, 0}));
  EXPECT_EQ(Lanes(make_uchar3(1, 2, 255)), (Values{1, 2, 255}));
}

TEST(ShortVector, NamesAndIndicesAreTheSameLanes) {
  ShortVector<short, 8> vector = {0, 1, 2, 3, 4, 5, 6, 7};
  vector.z = 20;
  vector[3] = 30;
  EXPECT_EQ(vector.w, 30);
  EXPECT_EQ(Lanes(vector), (Values{0, 1, 20, 30, 4, 5, 6, 7}));
}

TEST(ShortVector, OperatorsWorkLaneByLane) {
  const int3 a = {12, -7, 100};
  const int3 b = {5, 2, 3};
#define EXPECT_LANEWISE(op)                                                 \
  EXPECT_EQ(Lanes(a op b), Lanes(int3{12 op 5, -7 op 2, 100 op 3})) << #op; \
  EXPECT_EQ(Lanes(a op 2), Lanes(int3{12 op 2, -7 op 2, 100 op 2})) << #op; \
  EXPECT_EQ(Lanes(9 op b), Lanes(int3{9 op 5, 9 op 2, 9 op 3})) << #op
  EXPECT_LANEWISE(+);
  EXPECT_LANEWISE(-);
  EXPECT_LANEWISE(*);
  EXPECT_LANEWISE(/);
  EXPECT_LANEWISE(%);
  EXPECT_LANEWISE(&);
  EXPECT_LANEWISE(|);
  EXPECT_LANEWISE(^);
  EXPECT_LANEWISE(<<);
  EXPECT_LANEWISE(>>);
  EXPECT_EQ(Lanes(-a), (Values{-12, 7, -100}));
  EXPECT_EQ(Lanes(~a), (Values{-13, 6, -101}));
}

TEST(ShortVector, LanesKeepTheirOwnType) {
  uchar2 bytes = {200, 1};
  bytes += 100;
  EXPECT_EQ(Lanes(bytes), (Values{44, 101}));
  EXPECT_EQ(Lanes(make_half2(2048, 1) + half(1)), (Values{2048, 2}));
  EXPECT_EQ(Lanes(0.5F * make_bfloat162(257, 3)), (Values{128, 1.5}));
  EXPECT_TRUE(std::signbit((-float2{}).x));
}

}  // namespace
}  // namespace kernel_test
#endif
