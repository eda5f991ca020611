// The 8-bit and 4-bit floats: scalars, Cast of tensors and Cast of registers, against lists of each format's values.
#include <bit>
#include <map>

#include "device/vector/arithmetic.h"
#include "support.h"

#if __NPU_ARCH__ == 3510
namespace kernel_test {
namespace {

using asctwin::CastSaturation, asctwin::Overflow, asctwin::Rounding;
using enum Rounding;

const std::vector<Rounding> kFiveModes = {NearestEven, Down, Up, NearestAway, TowardZero};

// The value of each pattern.
std::vector<double> PlainValues(int exponentBits, int mantissaBits, int bias) {
  std::vector<double> values;
  for (const double sign : {1, -1}) {
    for (int field = 0; field < 1 << exponentBits; ++field) {
      for (int mantissa = 0; mantissa < 1 << mantissaBits; ++mantissa)
        values.push_back(sign *
                         ldexp(ldexp(mantissa, -mantissaBits) + (field != 0 ? 1 : 0), std::max(field, 1) - bias));
    }
  }
  return values;
}

// Reads the pattern as text, one field after the other.
double HiFloatValue(int pattern) {
  std::string text;
  for (int bit = 7; bit >= 0; --bit) text += (pattern >> bit & 1) != 0 ? '1' : '0';
  const auto take = [&](size_t count) {
    const std::string field = text.substr(0, count);
    text.erase(0, count);
    return field;
  };
  const auto number = [](const std::string& digits) { return std::stoi(digits, nullptr, 2); };
  const double sign = take(1) == "1" ? -1 : 1;
  if (text == "0000000") return sign > 0 ? 0 : NAN;
  if (text.starts_with("0000")) return sign * ldexp(1, number(text) - 23);
  const std::map<std::string, int> widths = {{"0001", 0}, {"001", 1}, {"01", 2}, {"10", 3}, {"11", 4}};
  std::string prefix;
  while (!widths.contains(prefix)) prefix += take(1);
  int exponent = 0;
  if (const int width = widths.at(prefix); width != 0) {
    exponent = take(1) == "1" ? -1 : 1;
    exponent *= number("1" + take(width - 1));
  }
  return sign * ldexp(number("1" + text), exponent - static_cast<int>(text.size()));
}

class Format {
 public:
  explicit Format(Type type) : type_(type) {
    if (type == Type::Float8E5M2) values = PlainValues(5, 2, 15), limit_ = 65536;
    if (type == Type::Float8E4M3) values = PlainValues(4, 3, 7), limit_ = 480;
    if (type == Type::Float4E2M1) values = PlainValues(2, 1, 1);
    if (type == Type::Float4E1M2) values = PlainValues(1, 2, 1);
    for (int i = 0; type == Type::Float8E8M0 && i < 256; ++i) values.push_back(i < 255 ? ldexp(1, i - 127) : NAN);
    for (int i = 0; type == Type::HiFloat8 && i < 256; ++i) values.push_back(HiFloatValue(i)), limit_ = 49152;
    for (double& value : values) {
      if (fabs(value) <= limit_) steps.push_back(fabs(value));
      if (fabs(value) >= limit_) value = fabs(value) == limit_ ? copysign(Overflown(), value) : NAN;
    }
    std::sort(steps.begin(), steps.end());
    steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  }

  double Narrowed(float value, Type from, Rounding mode, Overflow overflow) const {
    const bool isScale = type_ == Type::Float8E8M0;
    if (value != value) return isScale || (BitsOf(type_) == 8 && overflow != Overflow::Saturate) ? NAN : 0;
    const double magnitude = fabsf(value);
    const size_t below =
        std::max<ptrdiff_t>(std::upper_bound(steps.begin(), steps.end(), magnitude) - steps.begin(), 1) - 1;
    if (isScale) return steps[below];
    double result = steps[below + (below + 1 < steps.size() && GoesUp(value, from, below, mode) ? 1 : 0)];
    if (result == limit_) result = overflow == Overflow::Natural ? Overflown() : steps[steps.size() - 2];
    return result == 0 && type_ == Type::HiFloat8 ? 0 : copysign(result, value);
  }

  std::vector<double> values;
  // The magnitudes in order, and then the one that stands for overflow, if there is one.
  std::vector<double> steps;

 private:
  double Overflown() const { return type_ == Type::Float8E4M3 ? NAN : INFINITY; }

  bool GoesUp(float value, Type from, size_t below, Rounding mode) const {
    const double magnitude = fabsf(value);
    const double fraction = (magnitude - steps[below]) / (steps[below + 1] - steps[below]);
    if (mode == Hybrid && magnitude >= 0x1p-23 && (magnitude < 0.125 || magnitude >= 16)) {
      if (from == Type::Float32) return floor(fraction * 16384) >= std::bit_cast<uint32_t>(value) % 16384;
      return floor(fraction * 4) >= 2 * fmod(ldexp(magnitude, 10 - ilogb(magnitude)), 2) + 1;
    }
    if (mode == NearestAway || mode == Hybrid) return fraction >= 0.5;
    if (mode == NearestEven) return fraction > 0.5 || (fraction == 0.5 && below % 2 != 0);
    return fraction > 0 && mode == (value > 0 ? Up : Down);
  }

  Type type_;
  double limit_ = INFINITY;
};

bool Same(double a, double b) { return (a != a && b != b) || (a == b && std::signbit(a) == std::signbit(b)); }

template <class From>
std::vector<From> Every16BitValue() {
  std::vector<From> values(1 << 16);
  for (size_t bits = 0; bits < values.size(); ++bits) values[bits] = From::FromBits(bits);
  return values;
}

// Floats are those that 16 bits hold, those next to each step and each tie, and random ones.
template <class From>
std::vector<From> InputsFor(const std::vector<double>& steps) {
  if constexpr (sizeof(From) == 2) {
    return Every16BitValue<From>();
  } else {
    std::vector<float> inputs;
    for (const half value : Every16BitValue<half>()) inputs.push_back(value);
    for (const bfloat16_t value : Every16BitValue<bfloat16_t>()) inputs.push_back(value);
    for (size_t i = 0; i + 1 < steps.size(); ++i) {
      for (const double point : {steps[i], (steps[i] + steps[i + 1]) / 2, steps[i + 1]}) {
        for (const uint32_t change : {~0U, 0U, 1U, RandomIn(0, 1 << 20), RandomIn(0, 1 << 20)}) {
          const auto value = std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(point)) + change);
          inputs.insert(inputs.end(), {value, -value});
        }
      }
    }
    return inputs;
  }
}

uint8_t PatternAt(const Bytes& bytes, Type type, size_t index) {
  return BitsOf(type) == 8 ? bytes[index] : bytes[index / 2] >> index % 2 * 4 & 0xF;
}

void CastRegisters(void* dst, Type to, const void* src, Type from, Rounding mode, CastSaturation saturation,
                   size_t count) {
  ConvertRegisterLanes(*asctwin::currentCore, "Cast", dst, to, src, from, mode, saturation, count);
}

template <class To, class From>
void CastThroughUb(void* dst, const void* src, Rounding mode, size_t count) {
  using asctwin::BytesOfElements;
  constexpr size_t kTile = 1000;
  for (size_t done = 0; done < count; done += kTile) {
    const size_t now = std::min(kTile, count - done);
    std::memcpy(reinterpret_cast<void*>(In<From>(kSrc0).GetPhyAddr()),
                static_cast<const uint8_t*>(src) + BytesOfElements<From>(done), BytesOfElements<From>(now));
    Cast(In<To>(kDst), In<From>(kSrc0), static_cast<RoundMode>(mode), now);
    std::memcpy(static_cast<uint8_t*>(dst) + BytesOfElements<To>(done),
                reinterpret_cast<void*>(In<To>(kDst).GetPhyAddr()), BytesOfElements<To>(now));
  }
}

// Both kinds of Cast must give the same bytes on every target. Only registers have e8m0.
template <class To, class From>
Bytes CastEveryWay(const void* src, size_t count, Rounding mode, Overflow overflow = Overflow::Natural) {
  std::vector<Bytes> results;
  ForEachTarget([&] {
    ExpectRuns([&] {
      SetCtrlSpr<48, 48>(overflow == Overflow::Natural ? 1 : 0);
      SetCtrlSpr<50, 50>(overflow == Overflow::SaturateKeepingNan ? 1 : 0);
      const auto next = [&] { return results.emplace_back(asctwin::BytesOfElements<To>(count)).data(); };
      CastRegisters(next(), kTypeOf<To>, src, kTypeOf<From>, mode, CastSaturation::Unstated, count);
      if (kTypeOf<To> != Type::Float8E8M0 && kTypeOf<From> != Type::Float8E8M0)
        CastThroughUb<To, From>(next(), src, mode, count);
    });
  });
  for (size_t way = 1; way < results.size(); ++way) EXPECT_TRUE(results[way] == results[0]) << "way " << way;
  return results.at(0);
}

template <class To, class From>
void CheckNarrowing(const std::vector<Rounding>& modes) {
  constexpr Type kTo = kTypeOf<To>;
  const Format format(kTo);
  const std::vector<From> inputs = InputsFor<From>(format.steps);
  for (const Rounding mode : modes) {
    for (const Overflow overflow : {Overflow::Natural, Overflow::Saturate, Overflow::SaturateKeepingNan}) {
      if (overflow == Overflow::SaturateKeepingNan && (asctwin::SetOf(kTo) & kFp8) == 0) continue;
      SCOPED_TRACE(Name(kTypeOf<From>) + " to " + Name(kTo) + " in mode " + std::to_string(static_cast<int>(mode)) +
                   ", overflow " + std::to_string(static_cast<int>(overflow)));
      const Bytes cast = CastEveryWay<To, From>(inputs.data(), inputs.size(), mode, overflow);
      for (size_t i = 0; i < inputs.size(); ++i) {
        const double expected = format.Narrowed(inputs[i], kTypeOf<From>, mode, overflow);
        const double scalar = format.values.at(asctwin::NarrowFloat<To>(inputs[i], mode, overflow).bits);
        const double vector = format.values[PatternAt(cast, kTo, i)];
        if (!Same(scalar, expected) || !Same(vector, expected))
          FAIL() << std::hexfloat << static_cast<float>(inputs[i]) << " gives " << scalar << " as a scalar and "
                 << vector << " by Cast, not " << expected;
      }
    }
  }
}

template <class To, class From>
void CheckWidening() {
  const Format format(kTypeOf<From>);
  Bytes patterns(256 + 3);
  for (size_t i = 0; i < patterns.size(); ++i) patterns[i] = i;
  const size_t count = asctwin::ElementsInBytes<From>(patterns.size());
  const Bytes cast = CastEveryWay<To, From>(patterns.data(), count, None);
  for (size_t i = 0; i < count; ++i) {
    const uint8_t pattern = PatternAt(patterns, kTypeOf<From>, i);
    To result;
    std::memcpy(static_cast<void*>(&result), &cast[i * sizeof result], sizeof result);
    ASSERT_PRED2(Same, result, format.values[pattern]) << Name(kTypeOf<From>) << " pattern " << +pattern;
    ASSERT_PRED2(Same, static_cast<To>(From::FromBits(pattern)), format.values[pattern]) << +pattern;
  }
}

TEST(SmallFloats, NarrowingToFp8) {
  CheckNarrowing<fp8_e4m3fn_t, float>({NearestEven});
  CheckNarrowing<fp8_e5m2_t, float>({NearestEven});
}

TEST(SmallFloats, NarrowingToHiFloat8) {
  CheckNarrowing<hifloat8_t, float>({NearestAway, Hybrid});
  CheckNarrowing<hifloat8_t, half>({NearestAway, Hybrid});
}

TEST(SmallFloats, NarrowingToFp4) {
  CheckNarrowing<fp4x2_e2m1_t, bfloat16_t>(kFiveModes);
  CheckNarrowing<fp4x2_e1m2_t, bfloat16_t>(kFiveModes);
}

TEST(SmallFloats, NarrowingToE8M0) { CheckNarrowing<fp8_e8m0_t, bfloat16_t>({None}); }

TEST(SmallFloats, Widening) {
  CheckWidening<float, fp8_e4m3fn_t>();
  CheckWidening<float, fp8_e5m2_t>();
  CheckWidening<float, hifloat8_t>();
  CheckWidening<half, hifloat8_t>();
  CheckWidening<bfloat16_t, fp8_e8m0_t>();
  CheckWidening<bfloat16_t, fp4x2_e2m1_t>();
  CheckWidening<bfloat16_t, fp4x2_e1m2_t>();
}

TEST(SmallFloats, NarrowFloatAlsoGives16BitFloats) {
  ForTypes<kNone, kF16 | kBF16>([]<class T>(T) {
    for (int i = 0; i < 20000; ++i) {
      // Halves with some more bits reach every range of both types, and ties.
      const float start = i % 2 == 0 ? static_cast<float>(T::FromBits(RandomWord()))
                                     : std::bit_cast<float>(static_cast<uint32_t>(RandomElement(Type::Float32)));
      const auto value = std::bit_cast<float>(std::bit_cast<uint32_t>(start) ^ RandomIn(0, 3) << RandomIn(0, 23));
      for (const Rounding mode : {NearestEven, Down, Up, NearestAway, TowardZero, ToOdd}) {
        const Number expected = RoundTo(kTypeOf<T>, value, static_cast<RoundMode>(mode));
        ASSERT_PRED2(Same, asctwin::NarrowFloat<T>(value, mode), expected) << std::hexfloat << value;
      }
    }
  });
}

static_assert(std::is_trivial_v<hifloat8_t> && sizeof(hifloat8_t) == 1 && std::is_trivial_v<int4x2_t>);
static_assert(hifloat8_t(14).bits == 0b0'01'01'110 && hifloat8_t(INFINITY).bits == 0x6F && hifloat8_t(17.0F) == 16.0F);
static_assert(float8_e4m3_t(half(-448)).bits == 0xFE && float8_e5m2_t(1.125) == 1.0F && float8_e8m0_t(0).bits == 0);
static_assert(Cast(fp4x2_e2m1_t::FromBits(0x7B)) == -1.5F && std::is_same_v<decltype(Cast(hifloat8_t())), float>);

TEST(SmallFloats, CastRefusesOtherPairsAndModes) {
  ExpectFault(FaultKind::BadArgument, "takes CAST_ROUND, CAST_HYBRID, but got CAST_RINT",
              [] { Cast(In<hifloat8_t>(kDst), In<float>(kSrc0), RoundMode::CAST_RINT, 8); });
  ExpectFault(FaultKind::BadArgument, "from float16 to float8_e5m2 does not exist",
              [] { Cast(In<fp8_e5m2_t>(kDst), In<half>(kSrc0), RoundMode::CAST_RINT, 8); });
  ExpectFault(FaultKind::BadArgument, "come in pairs",
              [] { Cast(In<bfloat16_t>(kDst), In<fp4x2_e2m1_t>(kSrc0), RoundMode::CAST_NONE, 7); });
}

template <class To, class From>
To CastOneLane(From value, Rounding mode, CastSaturation saturation = CastSaturation::Unstated) {
  To result{};
  CastRegisters(&result, kTypeOf<To>, &value, kTypeOf<From>, mode, saturation, 1);
  return result;
}

TEST(RegisterLanes, SatModeCountsOnlyOnceTheGlobalModeIsOff) {
  using enum CastSaturation;
  ExpectRuns([] {
    EXPECT_EQ(CastOneLane<half>(1e6F, NearestEven, On), INFINITY);
    EXPECT_EQ(CastOneLane<uint8_t>(257, None, Off), 255);
    SetCtrlSpr<60, 60>(0);
    EXPECT_EQ(CastOneLane<half>(1e6F, NearestEven, On), 65504.0F);
    EXPECT_EQ(CastOneLane<half>(1e6F, NearestEven, Off), INFINITY);
    EXPECT_EQ(CastOneLane<uint8_t>(257, None, On), 255);
    EXPECT_EQ(CastOneLane<uint8_t>(257, None, Off), 1);
    EXPECT_EQ(CastOneLane<uint8_t>(257, None, Unstated), 255);
    // The Cast of tensors always asks for saturation.
    const float values[] = {1e6F, -1e6F};
    fp8_e4m3fn_t results[2];
    CastThroughUb<fp8_e4m3fn_t, float>(results, values, NearestEven, 2);
    EXPECT_EQ(Cast(results[1]), -448);
  });
}

TEST(RegisterLanes, EveryPairAndModeEitherRunsOrIsRefusedByName) {
  constexpr TypeSet kTypes = kNumbers | kI4 | kF64 | kFloats8 | kFp4;
  int pairs = 0;
  for (TypeSet results = kTypes; results != 0; results &= results - 1) {
    for (TypeSet sources = kTypes; sources != 0; sources &= sources - 1) {
      const auto to = static_cast<Type>(std::countr_zero(results));
      const auto from = static_cast<Type>(std::countr_zero(sources));
      for (const Rounding mode : {None, NearestEven, Down, Up, NearestAway, TowardZero, ToOdd, Hybrid}) {
        uint64_t lanes[2][2] = {};
        const auto fault =
            Launch([&] { CastRegisters(lanes[0], to, lanes[1], from, mode, CastSaturation::On, 2); }).fault;
        if (fault) {
          ASSERT_PRED_FORMAT2(testing::IsSubstring, "Cast from " + Name(from) + " to " + Name(to), fault->message);
        }
        pairs += mode == None && !fault ? 1 : 0;
      }
    }
  }
  // Those of Cast, and three of Truncate.
  EXPECT_EQ(pairs, 56 + 3);
}

TEST(RegisterLanes, OverlooksAModeOnlyWhereNothingIsRounded) {
  ExpectRuns([] {
    EXPECT_EQ(CastOneLane<float>(half(1.5), Hybrid), 1.5F);
    EXPECT_EQ(CastOneLane<int32_t>(2.5F, None), 2);
    EXPECT_EQ(Cast(CastOneLane<hifloat8_t>(18.0F, None)), 20);
    EXPECT_EQ(CastOneLane<bfloat16_t>(bfloat16_t(-1.5), Down), -2.0F);
  });
  ExpectFault(FaultKind::BadArgument, "but got CAST_FLOOR", [] { CastOneLane<fp8_e4m3fn_t>(1.0F, Down); });
  ExpectFault(FaultKind::BadArgument, "from int32 to float16 does not exist", [] { CastOneLane<half>(1, None); });
  ExpectFault(FaultKind::BadArgument, "from float64 to float32 does not exist", [] { CastOneLane<float>(1.0, None); });
}

}  // namespace
}  // namespace kernel_test
#endif
