// The scalar 16-bit floats, and the accuracy of Exp and Ln.
#include "simd/simd.h"
#include "support.h"

namespace kernel_test {
namespace {

static_assert(half(1.5).Bits() == 0x3E00 && bfloat16_t(-2).Bits() == 0xC000);
static_assert(half(65519.9).Bits() == 0x7BFF && half(65520).Bits() == 0x7C00);
static_assert(static_cast<float>(half::FromBits(1)) == 0x1p-24F && half(0x1p-25).Bits() == 0);
static_assert((half(2048) + half(1)).Bits() == half(2048).Bits() && (-half(0)).Bits() == 0x8000);
static_assert(std::is_same_v<decltype(half(1) * half(1)), half> && std::is_same_v<decltype(half(1) * 1.0F), float>);
static_assert(bfloat16_t(half(257)).Bits() == bfloat16_t(256).Bits());
static_assert(sizeof(half) == 2 && std::is_trivial_v<half> && std::is_trivial_v<bfloat16_t>);

template <class T>
uint64_t Canonical(T value) {
  return value != value ? Encode(kTypeOf<T>, NAN) : value.Bits();
}

template <class T>
class Float16 : public testing::Test {};
using Formats = testing::Types<half, bfloat16_t>;
TYPED_TEST_SUITE(Float16, Formats, );

TYPED_TEST(Float16, WidensExactlyAndNarrowsToNearestEven) {
  constexpr Type kType = kTypeOf<TypeParam>;
  for (uint32_t bits = 0; bits < 65536; ++bits) {
    const Number value = Decode(kType, bits);
    ASSERT_EQ(Encode(Type::Float32, static_cast<float>(TypeParam::FromBits(bits))), Encode(Type::Float32, value));
    // A double just beside a tie would become the tie if it went through float.
    const auto tie = static_cast<double>(std::isfinite(value) ? value + UlpAt(kType, value) / 2 : value);
    for (const double probe : {static_cast<double>(value), tie, nextafter(tie, 1e300), nextafter(tie, -1e300)})
      ASSERT_EQ(Canonical(TypeParam(probe)), Encode(kType, RoundTo(kType, probe))) << probe;
  }
}

TYPED_TEST(Float16, ArithmeticRoundsCorrectly) {
  constexpr Type kType = kTypeOf<TypeParam>;
  for (int trial = 0; trial < 20000; ++trial) {
    const auto a = TypeParam::FromBits(RandomElement(kType));
    const auto b = TypeParam::FromBits(RandomElement(kType));
    const Number x = Decode(kType, a.Bits());
    const Number y = Decode(kType, b.Bits());
    ASSERT_EQ(Canonical(a + b), Encode(kType, RoundTo(kType, x + y))) << x << " " << y;
    ASSERT_EQ(Canonical(a - b), Encode(kType, RoundTo(kType, x - y))) << x << " " << y;
    ASSERT_EQ(Canonical(a * b), Encode(kType, RoundTo(kType, x * y))) << x << " " << y;
    ASSERT_EQ(Canonical(a / b), Encode(kType, RoundTo(kType, x / y))) << x << " " << y;
    ASSERT_EQ(a < b, x < y) << x << " " << y;
  }
}

template <class T>
void ExpectWithinOneUlp(asctwin::Op op, double (*exact)(double), const std::vector<T>& inputs) {
  std::vector<T> outputs(inputs.size());
  ForEachTarget([&] {
    asctwin::simd::FindElementwise(op, kTypeOf<T>)(outputs.data(), {inputs.data()}, {}, inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      const double wanted = exact(static_cast<float>(inputs[i]));
      const float rounded = static_cast<T>(wanted);
      const float got = outputs[i];
      if ((got == rounded && std::signbit(got) == std::signbit(rounded)) || (got != got && wanted != wanted)) continue;
      ASSERT_TRUE(std::isfinite(rounded) && wanted != 0 && fabs(got - wanted) <= UlpAt(kTypeOf<T>, wanted))
          << std::hexfloat << static_cast<float>(inputs[i]) << " gives " << got << ", not " << wanted;
    }
  });
}

std::vector<float> SweptFloats() {
  std::vector<float> inputs;
  for (uint64_t bits = 0; bits < 1ULL << 32; bits += 9973)
    inputs.push_back(__builtin_bit_cast(float, static_cast<uint32_t>(bits)));
  // Around the special values, and where Exp overflows, turns subnormal and vanishes.
  for (const float centre : {0.0F, -0.0F, 1.0F, 0x1p-126F, INFINITY, -INFINITY, 88.72284F, -87.33654F, -103.97208F}) {
    for (int step = -500; step <= 500; ++step)
      inputs.push_back(__builtin_bit_cast(float, __builtin_bit_cast(uint32_t, centre) + step));
  }
  return inputs;
}

std::vector<half> AllHalves() {
  std::vector<half> inputs;
  for (uint32_t bits = 0; bits < 65536; ++bits) inputs.push_back(half::FromBits(bits));
  return inputs;
}

TEST(Accuracy, FloatExp) { ExpectWithinOneUlp(asctwin::Op::Exp, exp, SweptFloats()); }
TEST(Accuracy, FloatLn) { ExpectWithinOneUlp(asctwin::Op::Ln, log, SweptFloats()); }
TEST(Accuracy, HalfExp) { ExpectWithinOneUlp(asctwin::Op::Exp, exp, AllHalves()); }
TEST(Accuracy, HalfLn) { ExpectWithinOneUlp(asctwin::Op::Ln, log, AllHalves()); }

TEST(Accuracy, OnlyThe950FlushesSubnormals) {
  ExpectRuns([] {
    const auto values = In<float>(kDst);
    values.SetValue(0, -100.0F);
    values.SetValue(8, 0x1p-140F);
    Exp(values, values, 1);
    Ln(values[8], values[8], 1);
    EXPECT_EQ(values.GetValue(0), kIs950 ? 0 : static_cast<float>(exp(-100.0)));
    EXPECT_FLOAT_EQ(values.GetValue(8), kIs950 ? -INFINITY : static_cast<float>(log(0x1p-140)));
  });
}

// Each target has loops of its own, so the tests do not run one of them over and over.
template <class T>
void CheckVolatile() {
  static_assert(std::is_trivially_copyable_v<T>);
  const T two(2.0F);
  volatile T first = two, second = T(0.5F);
  second = first;
  first = 4.0F;
  const T copy = second;
  EXPECT_EQ(copy, 2.0F);
  EXPECT_EQ(first + second, 6.0F);
  if constexpr (sizeof(T) == 2) {
    first *= second;
    EXPECT_EQ(static_cast<float>(first), 8.0F);
  }
}

TEST(Numbers, MayBeVolatile) {
  CheckVolatile<half>();
  CheckVolatile<bfloat16_t>();
  CheckVolatile<asctwin::Float8E4M3>();
}

TEST(Std, FunctionsOfScalars) {
  static_assert(Std::abs(int8_t{-7}) == 7 && Std::abs(INT64_MIN + 1) == INT64_MAX && Std::abs(-1.5F) == 1.5F);
  static_assert(Std::is_same_v<Std::add_pointer_t<Std::remove_volatile_t<volatile int>>, int*>);
  EXPECT_FALSE(std::signbit(Std::abs(-0.0F)));
  EXPECT_EQ(Std::sqrt(6.25F), 2.5F);
  constexpr int64_t kRoot = 3'037'000'499;
  EXPECT_EQ(Std::sqrt(kRoot * kRoot), kRoot);
  EXPECT_EQ(Std::sqrt(kRoot * kRoot - 1), kRoot - 1);
}

TEST(Std, BytesBecomeAConstant) {
  struct Tiling {
    uint16_t rows, columns;
    float scale;
  };
  static constexpr uint8_t kBytes[] = {1, 2, 3, 0, 0, 0, 0xC0, 0x3F};
  constexpr auto kTiling = convert_from_bytes<Tiling>(kBytes);
  EXPECT_EQ(std::tuple(kTiling.rows, kTiling.columns, kTiling.scale), std::tuple(0x201, 3, 1.5F));
}

TEST(Targets, EachHasItsOwnLoops) {
  std::vector<asctwin::simd::Loop> seen;
  ForEachTarget([&] {
    const auto loop = asctwin::simd::FindElementwise(asctwin::Op::Exp, Type::Float32);
    EXPECT_EQ(std::count(seen.begin(), seen.end(), loop), 0);
    seen.push_back(loop);
  });
}

}  // namespace
}  // namespace kernel_test
