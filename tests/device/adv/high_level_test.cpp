// The high-level APIs against their formulas in double.
#include <numbers>
#include <optional>

#include "support.h"

namespace kernel_test {
namespace {

// A result may be this many ulps from `value`, and `slack` more.
struct Wanted {
  Wanted(double exact, double bound = 1, double absolute = 0) : value(exact), ulps(bound), slack(absolute) {}
  double value;
  double ulps;
  double slack;
};
using Formula = std::function<Wanted(double a, double b)>;

void ExpectNear(Type type, Number got, const Wanted& wanted, double a, double b) {
  const Number rounded = RoundTo(type, wanted.value);
  if (std::isnan(rounded) && std::isnan(got)) return;
  if (got == rounded && (wanted.value != 0 || std::signbit(got) == std::signbit(rounded) || wanted.slack != 0)) return;
  const double ulps = type == Type::Float32 ? wanted.ulps : std::min(wanted.ulps, 1.0);
  ASSERT_TRUE(got != rounded && std::abs(got - wanted.value) <= ulps * UlpAt(type, rounded) + wanted.slack)
      << "got " << got << ", not " << wanted.value << ", from " << a << " and " << b << " in " << Name(type);
}

// Runs `kernel` on every SIMD target, and shows `check` what it leaves.
void RunOn(const Ub& before, const Kernel& kernel, const std::function<void(const Ub&)>& check) {
  ForEachTarget([&] {
    Ub after = before;
    ExpectRuns([&] {
      auto* ub = reinterpret_cast<uint8_t*>(In<uint8_t>(kDst).GetPhyAddr());
      std::copy(before.bytes.begin(), before.bytes.end(), ub);
      kernel();
      std::copy_n(ub, after.bytes.size(), after.bytes.begin());
    });
    if (!testing::Test::HasFailure()) check(after);
  });
}

void FillBetween(Ub& ub, Region region, Type type, double limit) {
  for (size_t i = 0; i < 8 * kRegionBytes / BitsOf(type); ++i)
    ub.Set(region, type, i, Encode(type, RoundTo(type, limit * (RandomIn(0, 1 << 30) / 0x1p29 - 1))));
}

// Tries every pair of special values, any bits, and then ordinary numbers of several sizes.
void ExpectFormula(const char* name, Type type, const Formula& formula, const std::function<void(uint32_t)>& call) {
  SCOPED_TRACE(name);
  static const double kSpecial[] = {0, -0.0, 1, -1, 0.5, -0.5, 2, -3, 2.5, INFINITY, -INFINITY, NAN};
  constexpr size_t kSpecials = std::size(kSpecial);
  for (const double limit : {0.0, 1.5, 6.0, 120.0}) {
    Ub ub;
    for (const Region region : {kSrc0, kSrc1})
      limit == 0 ? ub.Fill(region, type) : FillBetween(ub, region, type, limit);
    for (size_t i = 0; limit == 0 && i < kSpecials * kSpecials; ++i) {
      ub.Set(kSrc0, type, i, Encode(type, kSpecial[i / kSpecials]));
      ub.Set(kSrc1, type, i, Encode(type, kSpecial[i % kSpecials]));
    }
    const uint32_t count = RandomIn(500, 600);
    RunOn(
        ub, [&] { call(count); },
        [&](const Ub& after) {
          for (uint32_t i = 0; i < count && !testing::Test::HasFailure(); ++i) {
            const double a = ub.Value(kSrc0, type, i);
            const double b = ub.Value(kSrc1, type, i);
            ExpectNear(type, after.Value(kDst, type, i), formula(a, b), a, b);
          }
          EXPECT_EQ(after.Get(kDst, type, count), ub.Get(kDst, type, count));
        });
  }
}

// x times the sigmoid of t, whose own rounding the exponential magnifies.
Wanted Gated(double x, double t) {
  return {x / (1 + std::exp(-t)), 4 + 3 * std::min(std::abs(t), 200.0), std::min(std::abs(x), 1e6) * 0x1p-148};
}

Wanted Parabolic(double x) {
  const double gap = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return {x * (std::copysign(0.5 - 0.1444 * gap * gap, x + 1e-12) + 0.5), 4, 3e-7};
}

// By its defining limit, with the tail of the sum as an integral.
Wanted SlowDigamma(double x) {
  if (x <= 0 && x == std::floor(x)) return x == 0 ? -1 / x : NAN;
  if (x < -200) return SlowDigamma(1 - x).value - std::numbers::pi / std::tan(std::numbers::pi * std::fmod(x, 1));
  double sum = 0;
  while (x < 100) sum += 1 / x++;
  return {std::log(x - 0.5) + 1 / (24 * (x - 0.5) * (x - 0.5)) - sum, 1, 1e-9};
}

Wanted CubicExp(double x) {
  const double f = std::isinf(x) ? 0 : x - std::floor(x);
  return std::exp(std::floor(x)) * (1 + f + f * f / 2 + f * f * f / 6);
}

// The formula is of a and b, and the call takes the tensors y, x and z, and the count n.
#define EXPECT_CALL_GIVES(call, ...)                                                                               \
  ExpectFormula(                                                                                                   \
      #call, kTypeOf<T>, []([[maybe_unused]] double a, [[maybe_unused]] double b) { return Wanted(__VA_ARGS__); }, \
      [](uint32_t n) {                                                                                             \
        [[maybe_unused]] const LocalTensor<T> y = In<T>(kDst), x = In<T>(kSrc0), z = In<T>(kSrc1);                 \
        [[maybe_unused]] const LocalTensor<uint8_t> spare = In<uint8_t>(kExtra);                                   \
        call;                                                                                                      \
      })

template <class T>
LocalTensor<T> First(LocalTensor<T> tensor, uint32_t count) {
  tensor.SetSize(count);
  return tensor;
}

template <class T>
void ExpectFunctions() {
  EXPECT_CALL_GIVES(Acos(y, x, n), std::acos(a));
  EXPECT_CALL_GIVES(Acosh(y, x, spare, n), std::acosh(a));
  EXPECT_CALL_GIVES(Asin(y, First(x, n)), std::asin(a));
  EXPECT_CALL_GIVES(Asinh(y, First(x, n), spare), std::asinh(a));
  EXPECT_CALL_GIVES(Atan(y, x, n), std::atan(a));
  EXPECT_CALL_GIVES(Atanh(y, x, n), std::atanh(a));
  EXPECT_CALL_GIVES(Ceil(y, x, n), std::ceil(a), 0);
  EXPECT_CALL_GIVES(ClampMax(y, x, spare, 0.5, n), std::isnan(a) ? a : std::min(a, 0.5), 0);
  EXPECT_CALL_GIVES(ClampMin(y, x, 0.5, n), std::isnan(a) ? a : std::max(a, 0.5), 0);
  EXPECT_CALL_GIVES(Cos(y, x, n), std::cos(a));
  EXPECT_CALL_GIVES(Cosh(y, x, n), std::cosh(a));
  EXPECT_CALL_GIVES(Digamma(y, x, n), SlowDigamma(a));
  EXPECT_CALL_GIVES(Erf(y, x, n), std::erf(a), 2);
  EXPECT_CALL_GIVES(Erfc(y, x, n), std::erfc(a));
  EXPECT_CALL_GIVES((Exp<T, 10>(y, x, n)), std::exp(a));
  EXPECT_CALL_GIVES((Exp<T, 3>(y, x, spare, n)), CubicExp(a));
  EXPECT_CALL_GIVES(FasterGelu(y, x, n), Gated(a, 1.702 * a));
  EXPECT_CALL_GIVES(FasterGeluV2(y, x, n), Parabolic(a));
  EXPECT_CALL_GIVES(Floor(y, x, n), std::floor(a), 0);
  EXPECT_CALL_GIVES(Fmod(y, x, z, n), std::fmod(a, b), 0);
  EXPECT_CALL_GIVES(Frac(y, x, n), a - std::trunc(a), 0);
  EXPECT_CALL_GIVES((Gelu<T, true>(y, x, n)), Gated(a, std::sqrt(8 / std::numbers::pi) * (a + 0.044715 * a * a * a)));
  EXPECT_CALL_GIVES(Lgamma(y, x, n), std::lgamma(a));
  EXPECT_CALL_GIVES(Log(y, x, n), std::log(a));
  EXPECT_CALL_GIVES(Log2(y, x, n), std::log2(a));
  EXPECT_CALL_GIVES(Log10(y, x, n), std::log10(a));
  EXPECT_CALL_GIVES(Power(y, x, z, spare, n), std::pow(a, b));
  EXPECT_CALL_GIVES(Power(y, x, 3, n), std::pow(a, 3));
  EXPECT_CALL_GIVES(Power(y, 1.5, First(z, n)), std::pow(1.5, b));
  EXPECT_CALL_GIVES(Round(y, x, n), std::nearbyint(a), 0);
  EXPECT_CALL_GIVES(Sigmoid(y, x, n), 1 / (1 + std::exp(-a)), 3);
  EXPECT_CALL_GIVES(Sign(y, x, n), (a > 0) - (a < 0), 0);
  EXPECT_CALL_GIVES(Silu(y, x, n), Gated(a, a));
  EXPECT_CALL_GIVES(Sin(y, x, n), std::sin(a));
  EXPECT_CALL_GIVES(Sinh(y, x, n), std::sinh(a));
  EXPECT_CALL_GIVES(Swish(y, x, n, 1.25), Gated(a, 1.25 * a));
  EXPECT_CALL_GIVES(Tan(y, x, n), std::tan(a));
  EXPECT_CALL_GIVES(Tanh(y, x, n), std::tanh(a), 2);
  EXPECT_CALL_GIVES(Trunc(y, x, n), std::trunc(a), 0);
  EXPECT_CALL_GIVES((Adds(y, z, 0, n), Axpy(y, x, 2, spare, n)), static_cast<float>(2 * a) + (b + 0));
  if constexpr (asctwin::ChipHas<T>(kNone, kFloats))
    EXPECT_CALL_GIVES(Clamp(y, x, z, 1, n), Smaller(Larger(a, b), 1), 0);
}

TEST(HighLevel, FunctionsOfFloats) { ExpectFunctions<float>(); }
TEST(HighLevel, FunctionsOfHalves) { ExpectFunctions<half>(); }

TEST(HighLevel, IntegerPowersWrapAndXorFlipsBits) {
  constexpr uint32_t kCount = 333;
  Ub ub;
  Ub powers = ub;
  for (uint32_t i = 0; i < kCount; ++i) {
    const int base = static_cast<int>(RandomIn(0, 12)) - 6;
    const int exponent = static_cast<int>(RandomIn(0, 40)) - 5;
    uint32_t power = exponent < 0 && std::abs(base) != 1 ? 0 : 1;
    for (int step = 0; step < std::abs(exponent); ++step) power *= base;
    for (Ub* each : {&ub, &powers}) {
      each->Set(kSrc0, Type::Int32, i, Encode(Type::Int32, base));
      each->Set(kSrc1, Type::Int32, i, Encode(Type::Int32, exponent));
    }
    powers.Set(kDst, Type::Int32, i, power);
  }
  ExpectUb(ub, powers, [] { Power(In<int32_t>(kDst), In<int32_t>(kSrc0), In<int32_t>(kSrc1), kCount); });

  Ub flipped = ub;
  for (uint32_t i = 0; i < kCount; ++i)
    flipped.Set(kDst, Type::UInt16, i, ub.Get(kSrc0, Type::UInt16, i) ^ ub.Get(kSrc1, Type::UInt16, i));
  ExpectUb(ub, flipped, [] { Xor(In<uint16_t>(kDst), In<uint16_t>(kSrc0), In<uint16_t>(kSrc1), kCount); });
}

// Calls `test(ub, rows)` with random shapes and values.
void ForRandomRows(Type type, const std::function<void(const Ub&, const asctwin::Rows&)>& test) {
  for (int round = 0; round < 8; ++round) {
    const uint32_t width = 16 * RandomIn(1, round % 2 == 0 ? 4 : 64);
    Ub ub;
    for (const Region region : {kSrc0, kSrc1}) FillBetween(ub, region, type, 8);
    test(ub, {RandomIn(1, std::min(16U, 1024 / width)), width, width - RandomIn(0, 15)});
  }
}

template <class T, class Total>
void ExpectSoftMax() {
  static constexpr Type kType = kTypeOf<T>;
  static constexpr uint32_t kPerBlock = 32 / sizeof(Total);
  ForRandomRows(kType, [](const Ub& ub, const asctwin::Rows& rows) {
    const auto check = [&](const Ub& after) {
      for (uint32_t row = 0; row < rows.count; ++row) {
        const auto at = [&](uint32_t i) { return static_cast<double>(ub.Value(kSrc0, kType, row * rows.width + i)); };
        double max = -INFINITY;
        double sum = 0;
        for (uint32_t i = 0; i < rows.used; ++i) max = std::max(max, at(i));
        for (uint32_t i = 0; i < rows.used; ++i) sum += std::exp(at(i) - max);
        for (uint32_t i = 0; i < rows.used; ++i)
          ExpectNear(kType, after.Value(kDst, kType, row * rows.width + i),
                     {std::exp(at(i) - max) / sum, 16 + max - at(i)}, row, i);
        for (uint32_t i = row * kPerBlock; i < (row + 1) * kPerBlock; ++i) {
          ExpectNear(kTypeOf<Total>, after.Value(kSrc1, kTypeOf<Total>, i), {sum, 16}, row, i);
          EXPECT_EQ(after.Value(kExtra, kTypeOf<Total>, i), max);
        }
      }
      EXPECT_EQ(after.Get(kExtra, kTypeOf<Total>, rows.count * kPerBlock),
                ub.Get(kExtra, kTypeOf<Total>, rows.count * kPerBlock));
    };
    RunOn(
        ub,
        [&] {
          SoftMax<T>(In<T>(kDst), In<Total>(kSrc1), In<Total>(kExtra), In<T>(kSrc0), SoftMaxTiling(),
                     {rows.count, rows.width, rows.count, rows.used});
        },
        check);
    // In place, and with the tensor's own shape.
    RunOn(
        ub,
        [&] {
          LocalTensor<T> both = In<T>(kDst);
          Adds(both, In<T>(kSrc0), 0, rows.count * rows.width);
          const uint32_t shape[] = {1, rows.count, rows.width};
          const uint32_t original[] = {1, rows.count, rows.used};
          both.SetShapeInfo({3, shape, 3, original, DataFormat::ND});
          SoftMax<T>(both, In<Total>(kSrc1), In<Total>(kExtra), both, SoftMaxTiling());
        },
        check);
  });
}

TEST(HighLevel, SoftMax) {
  ExpectSoftMax<float, float>();
  ExpectSoftMax<half, half>();
  ExpectSoftMax<half, float>();
}

TEST(HighLevel, AdjustSoftMaxResFillsTheRowsOfOneMaximum) {
  Ub ub;
  for (uint32_t row = 0; row < 5; ++row) ub.Set(kSrc0, Type::Float32, 8 * row, Encode(Type::Float32, row % 2));
  Ub wanted = ub;
  for (uint32_t i = 0; i < 5 * 32; ++i) {
    if (i / 32 % 2 == 1) wanted.Set(kDst, Type::Float16, i, Encode(Type::Float16, 7));
  }
  ExpectUb(ub, wanted, [] {
    EXPECT_TRUE(AdjustSoftMaxRes(In<half>(kDst), In<float>(kSrc0), 0x3F800000, 7, {5, 32, 5, 32}));
    EXPECT_FALSE(AdjustSoftMaxRes(In<half>(kDst), In<float>(kSrc0), 0x40000000, 9, {5, 32, 5, 32}));
  });
}

TEST(HighLevel, RmsNorm) {
  ForTypes<kFloats, kFloats>([]<class T>(T) {
    static constexpr Type kType = kTypeOf<T>;
    ForRandomRows(kType, [](const Ub& ub, const asctwin::Rows& rows) {
      const RmsNormTiling tiling{1, rows.count, rows.width, rows.used, 1.0F / static_cast<float>(rows.used)};
      RunOn(
          ub, [&] { RmsNorm(In<T>(kDst), In<T>(kSrc0), In<T>(kSrc1), 0.25, tiling); },
          [&](const Ub& after) {
            for (uint32_t first = 0; first < rows.count * rows.width; first += rows.width) {
              double squares = 0;
              for (uint32_t i = 0; i < rows.used; ++i) squares += std::pow(ub.Value(kSrc0, kType, first + i), 2);
              for (uint32_t i = 0; i < rows.used; ++i) {
                const double weighted = ub.Value(kSrc0, kType, first + i) * ub.Value(kSrc1, kType, i);
                ExpectNear(kType, after.Value(kDst, kType, first + i),
                           {weighted / std::sqrt(squares / rows.used + 0.25), 8}, first, i);
              }
            }
          });
    });
  });
}

constexpr AscendQuantConfig kTwoRowsOf64(128, 64, 64, 512);

TEST(HighLevel, AscendQuant) {
  ForTypes<kFloats, kFloats | kBF16>([]<class T>(T) {
    static constexpr Type kType = kTypeOf<T>;
    Ub ub;
    for (const Region region : {kSrc0, kSrc1, kExtra}) FillBetween(ub, region, kType, 14);
    // A parameter is per channel unless it has a value here.
    const auto expect = [&](uint32_t count, std::optional<float> scale, std::optional<float> offset,
                            const Kernel& kernel) {
      const auto step = [](Number value) {
        return RoundTo(kIs950 && kType != Type::Float16 ? Type::Float32 : Type::Float16, value);
      };
      Ub wanted = ub;
      for (uint32_t i = 0; i < count; ++i) {
        const Number product =
            step(step(ub.Value(kSrc0, kType, i)) * step(scale ? *scale : ub.Value(kSrc1, kType, i % 64)));
        const Number sum = step(product + step(offset ? *offset : ub.Value(kExtra, kType, i % 64)));
        wanted.Set(kDst, Type::Int8, i, Encode(Type::Int8, RoundTo(Type::Int8, sum)));
      }
      ExpectUb(ub, wanted, kernel, Type::Int8);
    };
    const auto y = [] { return In<int8_t>(kDst); };
    const auto x = [] { return In<T>(kSrc0); };
    expect(992, 11.3F, 0.9F, [&] { AscendQuant(y(), x(), In<uint8_t>(kExtra), 11.3F, 0.9F, 992); });
    expect(kRegionBytes / sizeof(T), 2, 0.5, [&] { AscendQuant<int8_t, T>(y(), x(), 2, 0.5); });
    expect(640, {}, 3, [&] { AscendQuant<T>(y(), x(), In<T>(kSrc1), 3, 64, 640); });
    expect(640, {}, {}, [&] { AscendQuant(y(), First(x(), 640), First(In<T>(kSrc1), 64), First(In<T>(kExtra), 64)); });
    expect(128, {}, {},
           [&] { AscendQuant<T, false, kTwoRowsOf64>(y(), x(), In<T>(kSrc1), In<T>(kExtra), 32, 32, 640); });
  });
}

#if __NPU_ARCH__ == 3510
TEST(HighLevel, AscendQuantToEightBitFloats) {
  Ub ub;
  FillBetween(ub, kSrc0, Type::Float16, 14);
  RunOn(
      ub,
      [] {
        AscendQuant(In<fp8_e4m3fn_t>(kDst), In<half>(kSrc0), 3, 1, 256);
        Cast(In<float>(kSrc1), In<fp8_e4m3fn_t>(kDst), RoundMode::CAST_NONE, 256);
      },
      [&](const Ub& after) {
        for (uint32_t i = 0; i < 256; ++i) {
          const Number exact = 3 * ub.Value(kSrc0, Type::Float16, i) + 1;
          EXPECT_LE(std::abs(after.Value(kSrc1, Type::Float32, i) - exact), std::max(std::abs(exact) / 16, 0x1p-10L));
        }
      });
}
#endif

TEST(HighLevel, RefusesBadShapes) {
  const auto softMax = [](SoftMaxShapeInfo shape) -> Kernel {
    return [=] { SoftMax(In<float>(kDst), In<float>(kSrc0), SoftMaxTiling(), shape); };
  };
  ExpectFault(FaultKind::BadArgument, "SoftMax needs a shape", softMax({}));
  ExpectFault(FaultKind::BadArgument, "multiple of 32 bytes", softMax({2, 10, 2, 10}));
  ExpectFault(FaultKind::BadArgument, "1 to its padded length, 8, but is 9", softMax({2, 8, 2, 9}));
  ExpectFault(FaultKind::OutOfBounds, "SoftMax writes", softMax({1U << 31, 1U << 31, 1, 8}));
  ExpectFault(FaultKind::BadArgument, "multiple of scaleCount, 64, but is 96",
              [] { AscendQuant(In<int8_t>(kDst), In<half>(kSrc0), In<half>(kSrc1), 0, 64, 96); });
}

}  // namespace
}  // namespace kernel_test
