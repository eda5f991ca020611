// The maths functions of SIMT code, against formulas in long double and bit-by-bit models.
#include "support.h"

#if __NPU_ARCH__ == 3510
#include <numbers>

#include "asctwin/kernel/simt/math.h"

namespace kernel_test {
namespace {

constexpr Number kPi = std::numbers::pi_v<Number>;

template <class T>
T Random(bool tame = false) {
  const uint64_t bits = RandomElement(kTypeOf<T>, tame);
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

// With no `ulps`, `got` must be `exact` correctly rounded, with the same sign of zero.
void ExpectValue(const char* name, Type type, Number argument, Number got, Number exact, int ulps = 0) {
  const Number rounded = RoundTo(type, exact);
  if (std::isnan(exact) && std::isnan(got)) return;
  if (got == rounded && (ulps > 0 || std::signbit(got) == std::signbit(rounded))) return;
  if (ulps > 0 && std::isfinite(exact) && fabsl(got - exact) <= ulps * UlpAt(type, exact)) return;
  if (!testing::Test::HasFailure()) ADD_FAILURE() << name << " of " << argument << " is " << got << ", not " << exact;
}

// Only a float's subnormals are flushed, which those of bfloat16 are too.
Number Flushed(Number x) { return fabsl(x) < SmallestNormal(Type::Float32) ? copysignl(0, x) : x; }

// ---- Floats

void ExpectUnary(const char* name, float (*function)(float), Number (*formula)(Number), int ulps) {
  for (int round = 0; round < 400; ++round) {
    const auto x = Random<float>();
    ExpectValue(name, Type::Float32, x, function(x), formula(x), ulps);
  }
}
#define EXPECT_UNARY(function, formula, ulps) \
  ExpectUnary(                                \
      #function, function, [](Number x) -> Number { return formula; }, ulps)

// Exactly zero at whole numbers, where the rounding of pi would leave a remainder.
Number SinOfHalfTurns(Number x) { return fmodl(x, 1) == 0 ? copysignl(0, x) : sinl(kPi * fmodl(x, 2)); }
Number CosOfHalfTurns(Number x) { return fabsl(fmodl(x, 1)) == 0.5 ? 0 : cosl(kPi * fmodl(x, 2)); }

// Bisects a rising function among the floats, so the answer may itself be one ulp short.
Number Inverse(Number (*rising)(Number), Number target) {
  if (!(rising(-INFINITY) <= target && target <= rising(INFINITY))) return NAN;
  if (target == rising(0)) return 0;
  const float sign = target < rising(0) ? -1 : 1;
  if (target == rising(sign * INFINITY)) return sign * INFINITY;
  uint32_t bits = 0;
  for (uint32_t bit = 1U << 30; bit != 0; bit >>= 1) {
    if (sign * rising(sign * __uint_as_float(bits | bit)) < sign * target) bits |= bit;
  }
  return sign * __uint_as_float(bits);
}

Number BesselSeries(int order, Number x) {
  Number term = order == 0 ? 1 : x / 2;
  Number sum = term;
  for (int k = 1; k < 200 && fabsl(sum) < 1e40L; ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

TEST(SimtMath, FloatFunctionsThatLibmLacks) {
  EXPECT_UNARY(rsqrtf, 1 / sqrtl(Flushed(x)), 1);
  EXPECT_UNARY(rcbrtf, 1 / cbrtl(x), 1);
  EXPECT_UNARY(__saturatef, fminl(fmaxl(x, 0), 1), 1);
  EXPECT_UNARY(sinpif, SinOfHalfTurns(x), 1);
  EXPECT_UNARY(cospif, CosOfHalfTurns(x), 1);
  EXPECT_UNARY(tanpif, SinOfHalfTurns(x) / CosOfHalfTurns(x), 1);
  EXPECT_UNARY(erfcxf, x > 100 ? (1 - 0.5 / (x * x)) / (x * sqrtl(kPi)) : expl(x * x) * erfcl(x), 1);
  EXPECT_UNARY(normcdff, erfcl(-x / sqrtl(2)) / 2, 1);
  EXPECT_UNARY(erfinvf, Inverse(erfl, x), 2);
  EXPECT_UNARY(erfcinvf, Inverse([](Number y) { return -erfcl(y); }, -x), 2);
  EXPECT_UNARY(normcdfinvf, Inverse([](Number y) { return erfcl(-y / sqrtl(2)) / 2; }, x), 2);
  EXPECT_UNARY(cyl_bessel_i0f, BesselSeries(0, x), 1);
  EXPECT_UNARY(cyl_bessel_i1f, BesselSeries(1, x), 1);
  EXPECT_UNARY(__expf, expl(x), 1);
  EXPECT_UNARY(__logf, logl(x), 1);
  EXPECT_FLOAT_EQ(erfcxf(25), static_cast<float>(expl(625) * erfcl(25)));
  EXPECT_EQ(fdividef(1, 4), 0.25F);
  EXPECT_EQ(__fdividef(-1, 0), -INFINITY);
}

TEST(SimtMath, NormsNeitherOverflowNorHideAnInfinity) {
  for (int round = 0; round < 1000; ++round) {
    float v[] = {Random<float>(), Random<float>(), Random<float>(), Random<float>()};
    if (std::fpclassify(v[0]) == FP_SUBNORMAL) continue;
    const Number two = hypotl(v[0], v[1]);
    const Number three = hypotl(two, v[2]);
    const Number four = hypotl(three, v[3]);
    ExpectValue("Rhypot", Type::Float32, v[0], Simt::Rhypot(v[0], v[1]), 1 / two, 1);
    ExpectValue("Norm3d", Type::Float32, v[0], Simt::Norm3d(v[0], v[1], v[2]), three, 1);
    ExpectValue("Rnorm3d", Type::Float32, v[0], Simt::Rnorm3d(v[0], v[1], v[2]), 1 / three, 1);
    ExpectValue("Norm4d", Type::Float32, v[0], Simt::Norm4d(v[0], v[1], v[2], v[3]), four, 1);
    ExpectValue("Rnorm4d", Type::Float32, v[0], Simt::Rnorm4d(v[0], v[1], v[2], v[3]), 1 / four, 1);
    ExpectValue("Norm", Type::Float32, v[0], Simt::Norm(4, v), four, 1);
    ExpectValue("Rnorm", Type::Float32, v[0], Simt::Rnorm(3, v), 1 / three, 1);
    ExpectValue("normf of none", Type::Float32, v[0], normf(0, v), fabsl(v[0]));
  }
}

TEST(SimtMath, SubnormalsGoAsEachFunctionsPageSays) {
  constexpr float kTiny = 0x1p-130F;
  const auto expect = [](const char* name, float got, Number due) {
    ExpectValue(name, Type::Float32, kTiny, got, due);
  };
  expect("Exp", Simt::Exp(-100.0F), 0);
  expect("Exp2", Simt::Exp2(-130.0F), 0);
  expect("Exp10", Simt::Exp10(-40.0F), 0);
  expect("Expm1", Simt::Expm1(kTiny), 0);
  expect("Sqrt", Simt::Sqrt(-kTiny), -0.0);
  expect("Rsqrt", Simt::Rsqrt(kTiny), INFINITY);
  expect("Pow of one", Simt::Pow(kTiny, 0.5F), 0);
  expect("Pow to one", Simt::Pow(-2.0F, -131.0F), -0.0);
  expect("fdividef of one", fdividef(kTiny, 0x1p-100F), 0);
  expect("fdividef by one", fdividef(0x1p-100F, -kTiny), -INFINITY);
  expect("fdividef to one", fdividef(-0x1p-100F, 0x1p30F), -0.0);
  expect("Atan2 of two", Simt::Atan2(kTiny, kTiny), NAN);
  expect("Atan2 of one", Simt::Atan2(kTiny, 0x1p-120F), 0);
  expect("Hypot", Simt::Hypot(kTiny, kTiny), NAN);
  expect("Norm3d", Simt::Norm3d(kTiny, kTiny, -kTiny), NAN);
  expect("hrcp", hrcp(bfloat16_t(0x1p-127F)), INFINITY);
  expect("hsqrt of a half", hsqrt(half(0x1p-20F)), 0x1p-10);
}

TEST(SimtMath, GenericNamesAreTheFloatFunctions) {
#define SAME(Name, function) std::tuple<const char*, Function, Function>(#Name, Simt::Name<float>, function)
  {
    using Function = float (*)(float);
    for (const auto& [name, generic, plain] : {SAME(Round, roundf),
                                               SAME(Rint, rintf),
                                               SAME(Floor, floorf),
                                               SAME(Ceil, ceilf),
                                               SAME(Trunc, truncf),
                                               SAME(NearbyInt, nearbyintf),
                                               SAME(Sin, sinf),
                                               SAME(Cos, cosf),
                                               SAME(Tan, tanf),
                                               SAME(Sinpi, sinpif),
                                               SAME(Cospi, cospif),
                                               SAME(Tanpi, tanpif),
                                               SAME(Asin, asinf),
                                               SAME(Acos, acosf),
                                               SAME(Atan, atanf),
                                               SAME(Sinh, sinhf),
                                               SAME(Cosh, coshf),
                                               SAME(Tanh, tanhf),
                                               SAME(Asinh, asinhf),
                                               SAME(Acosh, acoshf),
                                               SAME(Atanh, atanhf),
                                               SAME(Exp, expf),
                                               SAME(Exp2, exp2f),
                                               SAME(Exp10, exp10f),
                                               SAME(Expm1, expm1f),
                                               SAME(Log, logf),
                                               SAME(Log2, log2f),
                                               SAME(Log10, log10f),
                                               SAME(Log1p, log1pf),
                                               SAME(Logb, logbf),
                                               SAME(Sqrt, sqrtf),
                                               SAME(Rsqrt, rsqrtf),
                                               SAME(Cbrt, cbrtf),
                                               SAME(Rcbrt, rcbrtf),
                                               SAME(Erf, erff),
                                               SAME(Erfc, erfcf),
                                               SAME(Erfinv, erfinvf),
                                               SAME(Erfcinv, erfcinvf),
                                               SAME(Erfcx, erfcxf),
                                               SAME(Normcdf, normcdff),
                                               SAME(Tgamma, tgammaf),
                                               SAME(Lgamma, lgammaf),
                                               SAME(J0, j0f),
                                               SAME(J1, j1f),
                                               SAME(Y0, y0f),
                                               SAME(Y1, y1f),
                                               SAME(CylBesselI0, cyl_bessel_i0f),
                                               SAME(CylBesselI1, cyl_bessel_i1f),
                                               SAME(Abs, fabsf)}) {
      for (const float x : {-2.5F, -0.3F, 0.7F, 1.5F}) ExpectValue(name, Type::Float32, x, generic(x), plain(x));
    }
  }
  using Function = float (*)(float, float);
  for (const auto& [name, generic, plain] :
       {SAME(Pow, powf), SAME(Atan2, atan2f), SAME(Hypot, hypotf), SAME(Fdim, fdimf), SAME(Mod, fmodf),
        SAME(Remainder, remainderf), SAME(CopySign, copysignf), SAME(NextAfter, nextafterf), SAME(Max, fmaxf),
        SAME(Min, fminf)}) {
    for (const float y : {-2.0F, 9.0F, NAN}) ExpectValue(name, Type::Float32, y, generic(5.5F, y), plain(5.5F, y));
  }
}

TEST(SimtMath, GenericFunctionsOfOtherShapes) {
  int whole = 0;
  EXPECT_EQ(Simt::RemQuo(7.0F, 2.0F, &whole), -1);
  EXPECT_EQ(whole, 4);
  EXPECT_EQ(Simt::Frexp(12.0F, whole), 0.75F);
  EXPECT_EQ(Simt::Ldexp(0.75F, whole), 12);
  EXPECT_EQ(Simt::ScaLbn(1.0F, int64_t{1} << 40), INFINITY);
  EXPECT_EQ(Simt::Ilogb(12.0F), 3);
  EXPECT_EQ(Simt::Jn(2, 1.5F), jnf(2, 1.5F));
  EXPECT_EQ(Simt::Yn(2, 1.5F), ynf(2, 1.5F));
  EXPECT_EQ(Simt::Fma(1 + 0x1p-23F, 1 - 0x1p-23F, -1.0F), -0x1p-46F);
  EXPECT_EQ(Simt::Fma<half>(2, 3, 4), 10);
  EXPECT_EQ(Simt::Exp(half(1)), half(M_E));
  EXPECT_EQ(Simt::Sqrt(bfloat16x2_t{4, 9}).y, 3);
  EXPECT_EQ(Simt::Abs(half(-3)), 3);
  EXPECT_EQ(Simt::Abs(int64_t{-3} << 40), int64_t{3} << 40);
  EXPECT_EQ(Simt::Max(-1, 2) + 10 * Simt::Min(-1, 2), -8);
  float2 both;
  Simt::Sincos(0.0F, both.x, both.y);
  EXPECT_TRUE(both.x == 0 && both.y == 1);
  Simt::Sincospi(1.5F, both.x, both.y);
  EXPECT_TRUE(both.x == -1 && both.y == 0);
}

// ---- 16-bit floats

template <class T>
using PairOf = asctwin::ShortVector<T, 2>;

template <class T>
void ExpectLibrary(const char* name, T (*single)(T), PairOf<T> (*pair)(PairOf<T>), double (*formula)(double),
                   int ulps) {
  const auto expect = [&](T x) {
    ExpectValue(name, kTypeOf<T>, x, single(x), formula(x), ulps);
    const PairOf<T> both = pair({x, -x});
    if (both.x.Bits() != single(x).Bits() || both.y.Bits() != single(-x).Bits()) FAIL() << name << " of a pair";
  };
  for (uint32_t bits = 0; bits <= 0xFFFF; ++bits) expect(T::FromBits(bits));
}

template <class T>
class SimtFloat16 : public testing::Test {};
using Formats = testing::Types<half, bfloat16_t>;
TYPED_TEST_SUITE(SimtFloat16, Formats);

TYPED_TEST(SimtFloat16, LibraryFunctions) {
#define EXPECT_LIBRARY(name, formula, ulps) \
  ExpectLibrary<TypeParam>(                 \
      "h" #name, h##name, h2##name, [](double x) -> double { return formula; }, ulps)
  EXPECT_LIBRARY(exp, Flushed(exp(x)), 1);
  EXPECT_LIBRARY(exp2, Flushed(exp2(x)), 1);
  EXPECT_LIBRARY(exp10, Flushed(pow(10, x)), 1);
  EXPECT_LIBRARY(log, log(x), 1);
  EXPECT_LIBRARY(log2, log2(x), 1);
  EXPECT_LIBRARY(log10, log10(x), 1);
  EXPECT_LIBRARY(sin, sin(x), 1);
  EXPECT_LIBRARY(cos, cos(x), 1);
  EXPECT_LIBRARY(tanh, tanh(x), 1);
  EXPECT_LIBRARY(rsqrt, 1 / sqrt(Flushed(x)), 1);
  EXPECT_LIBRARY(sqrt, sqrt(Flushed(x)), 0);
  EXPECT_LIBRARY(rcp, Flushed(1 / Flushed(x)), 0);
  EXPECT_LIBRARY(rint, rint(x), 0);
  EXPECT_LIBRARY(floor, floor(x), 0);
  EXPECT_LIBRARY(ceil, ceil(x), 0);
  EXPECT_LIBRARY(trunc, trunc(x), 0);
}

TYPED_TEST(SimtFloat16, ArithmeticRoundsOnce) {
  using T = TypeParam;
  for (int round = 0; round < 2000; ++round) {
    const PairOf<T> x = {Random<T>(), Random<T>()}, y = {Random<T>(), Random<T>()}, z = {Random<T>(), Random<T>()};
    const int lane = round % 2;
    const Number a = x[lane], b = y[lane], c = z[lane];
    const auto expect = [&](const char* name, T single, PairOf<T> pair, Number exact) {
      ExpectValue(name, kTypeOf<T>, a, single, exact);
      ExpectValue(name, kTypeOf<T>, a, pair[lane], exact);
    };
    expect("add", __hadd(x[lane], y[lane]), __haddx2(x, y), a + b);
    expect("sub", __hsub(x[lane], y[lane]), __hsubx2(x, y), a - b);
    expect("mul", __hmul(x[lane], y[lane]), __hmulx2(x, y), a * b);
    expect("div", __hdiv(x[lane], y[lane]), __hdivx2(x, y), Flushed(Flushed(a) / Flushed(b)));
    expect("neg", __hneg(x[lane]), __hnegx2(x), -a);
    expect("abs", __habs(x[lane]), __habsx2(x), fabsl(a));
    expect("max_nan", __hmax_nan(x[lane], y[lane]), __hmaxx2_nan(x, y), Larger(a, b));
    expect("min_nan", __hmin_nan(x[lane], y[lane]), __hminx2_nan(x, y), Smaller(a, b));
    ExpectValue("maxx2", kTypeOf<T>, a, __hmaxx2(x, y)[lane], Larger(a, b));
    ExpectValue("minx2", kTypeOf<T>, a, __hminx2(x, y)[lane], Smaller(a, b));
    const Number first = std::isnan(a) ? b : a, second = std::isnan(b) ? a : b;
    ExpectValue("max", kTypeOf<T>, a, __hmax(x[lane], y[lane]), Larger(first, second));
    ExpectValue("min", kTypeOf<T>, a, __hmin(x[lane], y[lane]), Smaller(first, second));

    const Number fused = a * b + c;
    // Where even a long double loses the addend, it is no reference.
    if (fused == a * b && c != 0 && std::isfinite(fused)) continue;
    expect("fma", __hfma(x[lane], y[lane], z[lane]), __hfmax2(x, y, z), fused);
    expect("fma_relu", __hfma_relu(x[lane], y[lane], z[lane]), __hfmax2_relu(x, y, z), fused <= 0 ? 0 : fused);
  }
  const PairOf<T> complex = __hcmadd(PairOf<T>{1, 2}, PairOf<T>{3, 4}, PairOf<T>{10, 20});
  EXPECT_TRUE(complex.x == 5 && complex.y == 30);
  EXPECT_EQ(__hadd(T(1), 2.5F), 3.5F);
}

TEST(SimtMath, ATinyAddendBreaksATie) {
  const bfloat16_t x = 17, up = 19, down = 21, tiny = 0x1p-100F;
  EXPECT_EQ(__hfma(x, up, -tiny), 322);
  EXPECT_EQ(__hfma(x, up, 0), 324);
  EXPECT_EQ(__hfma(x, down, 0), 356);
  EXPECT_EQ(__hfma(x, down, tiny), 358);
  EXPECT_EQ(__hfma(-x, down, -tiny), -358);
}

template <class T>
void ExpectComparison(const char* name, bool (*single)(T, T), bool (*all)(PairOf<T>, PairOf<T>),
                      PairOf<T> (*each)(PairOf<T>, PairOf<T>), unsigned (*mask)(PairOf<T>, PairOf<T>),
                      bool (*ordered)(float, float), bool unordered) {
  const auto holds = [&](float a, float b) { return std::isunordered(a, b) ? unordered : ordered(a, b); };
  const bool singleIsIeee = std::is_same_v<T, half> && std::string(name) == "ne";
  for (int round = 0; round < 1000; ++round) {
    const PairOf<T> x = {Random<T>(), Random<T>()};
    const PairOf<T> y = {round % 2 == 0 ? x.x : Random<T>(), round % 3 == 0 ? x.y : Random<T>()};
    const bool low = holds(x.x, y.x), high = holds(x.y, y.y);
    ASSERT_TRUE(single(x.x, y.x) == (singleIsIeee ? x.x != y.x : low) && all(x, y) == (low && high) &&
                each(x, y).x == low && each(x, y).y == high && mask(x, y) == low * 0xFFFFU + high * 0xFFFF0000U)
        << name;
  }
}

TYPED_TEST(SimtFloat16, Comparisons) {
#define EXPECT_COMPARISON(name, op, unordered)                                                                      \
  ExpectComparison<TypeParam>(                                                                                      \
      #name, __h##name, __hb##name##x2, __h##name##x2, __h##name##x2_mask, [](float a, float b) { return a op b; }, \
      unordered)
#define EXPECT_COMPARISONS(name, op)  \
  EXPECT_COMPARISON(name, op, false); \
  EXPECT_COMPARISON(name##u, op, true)
  EXPECT_COMPARISONS(eq, ==);
  EXPECT_COMPARISONS(ne, !=);
  EXPECT_COMPARISONS(lt, <);
  EXPECT_COMPARISONS(le, <=);
  EXPECT_COMPARISONS(gt, >);
  EXPECT_COMPARISONS(ge, >=);
}

TYPED_TEST(SimtFloat16, EveryValueIsClassified) {
  for (uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const auto x = TypeParam::FromBits(bits);
    const int kind = std::fpclassify(Decode(kTypeOf<TypeParam>, bits));
    const bool nan = kind == FP_NAN, infinite = kind == FP_INFINITE, finite = !nan && !infinite;
    ASSERT_TRUE(__hisnan(x) == nan && isnan(x) == nan && Simt::IsNan(x) == nan &&
                __isnanx2(PairOf<TypeParam>{0, x}).y == nan && __hisinf(x) == infinite && isinf(x) == infinite &&
                Simt::IsInf(x) == infinite && isfinite(x) == finite && Simt::IsFinite(x) == finite)
        << bits;
  }
}

TEST(SimtMath, ResultsSaturateWhenTheCoreDoes) {
  ExpectRuns([] {
    const half large = 60000;
    EXPECT_EQ(__hadd(large, large), INFINITY);
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    EXPECT_EQ(__hadd(large, large), 65504);
    EXPECT_EQ(__hfma(large, -large, large), -65504);
    EXPECT_EQ(__hmul(ASCRT_INF_FP16, 0).Bits(), 0);
    EXPECT_EQ(hlog(ASCRT_ZERO_FP16), -65504);
    EXPECT_EQ(Simt::Exp(large), 65504);
    EXPECT_EQ(__hmaxx2(half2(ASCRT_INF_FP16), half2(1)).x, 65504);
    EXPECT_EQ(__habs(ASCRT_INF_FP16), INFINITY);
    EXPECT_EQ(hrcp(ASCRT_ZERO_BF16), ASCRT_MAX_NORMAL_BF16);
    EXPECT_EQ(__hadd(ASCRT_MAX_NORMAL_BF16, ASCRT_MAX_NORMAL_BF16), INFINITY);
  });
}

// ---- Integers

template <class T>
void ExpectBitsCounted(T x) {
  constexpr int kWidth = 8 * sizeof(T);
  std::make_unsigned_t<T> reversed = 0;
  int ones = 0, first = 0, leading = kWidth;
  for (int i = 0; i < kWidth; ++i) {
    const bool set = (x >> i & 1) != 0;
    reversed = reversed << 1 | set;
    ones += set;
    if (set && first == 0) first = i + 1;
    if (set) leading = kWidth - 1 - i;
  }
  ASSERT_TRUE(__brev(x) == reversed && __popc(x) == ones && __ffs(x) == first && __clz(x) == leading) << x;
  ASSERT_TRUE(Simt::Brev(x) == T(reversed) && Simt::Popc(x) == ones && Simt::Ffs(x) == first &&
              Simt::Clz(x) == leading);
}

TEST(SimtMath, IntegerFunctions) {
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    const auto a = Random<int32_t>(), b = Random<int32_t>();
    const auto u = Random<uint32_t>(), v = Random<uint32_t>(), w = Random<uint32_t>();
    const auto p = Random<int64_t>(), q = Random<int64_t>();
    const uint64_t r = p, s = q;
    ExpectBitsCounted(a);
    ExpectBitsCounted(u);
    ExpectBitsCounted(p);
    ExpectBitsCounted(r);
    const Number product = Number{1} * a * b, unsignedProduct = Number{1} * u * v;
    EXPECT_TRUE(__mul_i32toi64(a, b) == product && __mul_i32toi64(u, v) == unsignedProduct);
    EXPECT_TRUE(__mulhi(a, b) == floorl(product / 0x1p32L) && __umulhi(u, v) == floorl(unsignedProduct / 0x1p32L));
    EXPECT_TRUE(__mul64hi(p, q) == __int128{p} * q >> 64 && __umul64hi(r, s) == __uint128_t{r} * s >> 64);
    EXPECT_TRUE(Simt::MulHi(a, b) == __mulhi(a, b) && Simt::MulHi(r, s) == __umul64hi(r, s));
    EXPECT_TRUE(__mul24(a, b) == static_cast<int>(int64_t{a << 8 >> 8} * (b << 8 >> 8)));
    EXPECT_TRUE(__umul24(u, v) == (u << 8 >> 8) * (v << 8 >> 8));
    EXPECT_TRUE(__sad(a, b, w) == static_cast<uint32_t>(labs(int64_t{a} - b) + w));
    EXPECT_TRUE(__usad(u, v, w) == static_cast<uint32_t>(labs(int64_t{u} - v) + w));
    EXPECT_TRUE(__hadd(a, b) == floor(0.5 * a + 0.5 * b) && __rhadd(a, b) == ceil(0.5 * a + 0.5 * b));
    EXPECT_TRUE(__uhadd(u, v) == floor(0.5 * u + 0.5 * v) && __urhadd(u, v) == ceil(0.5 * u + 0.5 * v));
    EXPECT_TRUE(umin(u, v) == std::min(u, v) && llmin(p, q) == std::min(p, q) && ullmin(r, s) == std::min(r, s));
    EXPECT_TRUE(umax(u, v) == std::max(u, v) && llmax(p, q) == std::max(p, q) && ullmax(r, s) == std::max(r, s));
  }
  static_assert(__byte_perm(0x33221100, 0x77665544, 0xF0F143) == 0x77114433);
  EXPECT_EQ(Simt::BytePerm(0x33221100U, 0x77665544U, 0x0527U), 0x00552277U);
}

template <class T>
void ExpectDivides() {
  for (int round = 0; round < 20000; ++round) {
    const T divisor = Random<T>() >> 1, dividend = Random<T>() >> 1;
    T magic, shift;
    GetUintDivMagicAndShift(magic, shift, divisor);
    if (divisor == 0) continue;
    for (const T x : {dividend, dividend / divisor * divisor, divisor - 1}) {
      if (Simt::UintDiv(x, magic, shift) != x / divisor) FAIL() << x << " / " << divisor;
    }
  }
}

TEST(SimtMath, UintDivDivides) {
  ExpectDivides<uint32_t>();
  ExpectDivides<uint64_t>();
}

TEST(SimtMath, ConstantsAreTheirDefinitions) {
  const std::pair<float, Number> constants[] = {{ASCRT_THIRD_F, 1 / 3.0L},
                                                {ASCRT_SQRT_TWO_F, sqrtl(2)},
                                                {ASCRT_SQRT_HALF_HI_F, sqrtl(0.5)},
                                                {ASCRT_SQRT_HALF_LO_F, sqrtl(0.5) - ASCRT_SQRT_HALF_F},
                                                {ASCRT_PI_F, kPi},
                                                {ASCRT_PIO2_F, kPi / 2},
                                                {ASCRT_PIO4_F, kPi / 4},
                                                {ASCRT_3PIO4_F, 3 * kPi / 4},
                                                {ASCRT_2_OVER_PI_F, 2 / kPi},
                                                {ASCRT_SQRT_2_OVER_PI_F, sqrtl(2 / kPi)},
                                                {ASCRT_L2E_F, 1 / logl(2)},
                                                {ASCRT_L2T_F, log2l(10)},
                                                {ASCRT_LG2_F, log10l(2)},
                                                {ASCRT_LGE_F, 1 / logl(10)},
                                                {ASCRT_LN2_F, logl(2)},
                                                {ASCRT_LNT_F, logl(10)},
                                                {ASCRT_LNPI_F, logl(kPi)},
                                                {ASCRT_MIN_DENORM_F, 0x1p-149L},
                                                {ASCRT_MIN_DENORM_FP16, 0x1p-24L},
                                                {ASCRT_MIN_DENORM_BF16, 0x1p-133L},
                                                {ASCRT_MAX_NORMAL_F, 0x1p128L - 0x1p104L},
                                                {ASCRT_MAX_NORMAL_FP16, 0x1p16L - 0x1p5L},
                                                {ASCRT_MAX_NORMAL_BF16, 0x1p128L - 0x1p120L},
                                                {ASCRT_NEG_ZERO_FP16, -0.0L},
                                                {ASCRT_NEG_ZERO_BF16, -0.0L},
                                                {ASCRT_INF_F, INFINITY},
                                                {ASCRT_INF_BF16, INFINITY},
                                                {ASCRT_NAN_F, NAN},
                                                {ASCRT_NAN_FP16, NAN},
                                                {ASCRT_NAN_BF16, NAN}};
  for (const auto& [constant, exact] : constants) ExpectValue("a constant", Type::Float32, exact, constant, exact);
  static_assert(ASCRT_REMQUO_MASK_F == 7 && ASCRT_MIN_VAL_S == INT32_MIN);
}

}  // namespace
}  // namespace kernel_test
#endif
