// Cast: every pair of types in every mode, either converted as the reference does or refused.
#include "support.h"

namespace kernel_test {
namespace {

// One bit for each RoundMode.
constexpr uint32_t kPlain = 1;
constexpr uint32_t kFive = 0b111110;
constexpr uint32_t kTruncating = 1 << 5;
constexpr uint32_t kOdd = 1 << 6;

constexpr uint32_t ModesOf(Type to, Type from, bool on950 = kIs950) {
  const auto is = [&](TypeSet sources, TypeSet results) {
    return (asctwin::SetOf(from) & sources) != 0 && (asctwin::SetOf(to) & results) != 0;
  };
  if (is(kF32, kF16)) return kPlain | kFive | kOdd;
  if (is(kI32, kF16)) return 0xFF;
  if (is(kF16, kI4 | kInts8) || is(kI16, kF16) || is(kI32, kF32)) return kPlain | kFive;
  if (is(kF32, kF32 | kBF16 | kI16 | kI32 | kI64) || is(kF16, kI16 | kI32) || is(kBF16, kI32) || is(kI64, kF32))
    return kFive;
  if (is(kF16 | kBF16 | kI16, kF32) || is(kI4 | kInts8, kF16) || is(kI32, kI16 | kI64) || is(kI64, kI32)) return kPlain;
  if (!on950) return 0;
  if (is(kF16 | kBF16, kF16 | kBF16)) return kFive;
  if (is(kF64, kF32 | kBF16) || is(kI64, kF64)) return kFive;
  if (is(kF64, kI32 | kI64)) return kTruncating;
  const bool integers = is(kI4, kBF16 | kI16) || is(kI8, kI16 | kI32) || is(kU8, kU16 | kU32) ||
                        is(kI16, kI4 | kU8 | kInts32) || is(kU16, kU8 | kU32) || is(kInts32, kU8 | kInts16);
  return integers ? kPlain : 0;
}

constexpr float kDequantScale = 0.375F;

// The default is natural overflow for floats, and saturation for integers. `flipped` is the opposite for both.
uint64_t Converted(Type to, Type from, RoundMode mode, uint64_t bits, bool flipped) {
  const Number value = Decode(from, bits);
  if (from == to) return Encode(to, value == 0 ? 0 : RoundToWhole(value, mode));
  const bool dequantizes = from == Type::Int32 && to == Type::Float16;
  const Number result = dequantizes ? RoundTo(to, static_cast<float>(value) * kDequantScale) : RoundTo(to, value, mode);
  const bool narrows = BitsOf(to) < BitsOf(from);
  if (flipped && !IsFloat(to) && std::isfinite(value) && (IsFloat(from) || narrows))
    return Encode(to, fmodl(RoundToWhole(value, mode), 0x1p64L));
  if (flipped && IsFloat(to) && BitsOf(to) == 16 && (narrows || from == Type::BFloat16) && !std::isfinite(result))
    return result != result ? 0 : Encode(to, result) - 1;
  return Encode(to, result);
}

struct Conversion {
  Type to;
  Type from;
  RoundMode mode;
  void (*issue)(RoundMode mode, const Call& call);
  bool flipped = false;

  Kernel With(const Call& call) const {
    return call.Running([this](const Call& c) {
      if (flipped) SetCtrlSpr<48, 48>(0), SetCtrlSpr<59, 59>(1);
      issue(mode, c);
    });
  }
};

template <class T, class U>
void IssueCast(RoundMode mode, const Call& c) {
  SetDeqScale(kDequantScale);
  if (c.Counted()) return Cast(In<T>(kDst), In<U>(kSrc0), mode, c.count);
  Cast(In<T>(kDst), In<U>(kSrc0), mode, c.Mask(), c.repeats, c.Unary());
}

// Calls `visit` for the conversions that the chip has, or else for the other modes of these pairs of types.
void ForEachConversion(bool existing, const std::function<void(const Conversion&)>& visit) {
  const auto inEachMode = [&](Type to, Type from, auto* issue) {
    for (int mode = 0; mode < 8; ++mode) {
      SCOPED_TRACE(Name(from) + " to " + Name(to) + " in mode " + std::to_string(mode));
      if ((ModesOf(to, from) >> mode & 1) != existing) continue;
      visit({to, from, static_cast<RoundMode>(mode), issue});
      SCOPED_TRACE("with the other overflow");
      visit({to, from, static_cast<RoundMode>(mode), issue, true});
    }
  };
  constexpr TypeSet kTypes = kNumbers | kI4 | kF64;
  ForTypes<kTypes, kTypes>([&]<class U>(U) {
    ForTypes<kTypes, kTypes>([&]<class T>(T) {
      // The 950's pairs are tried on the 910B too, and a few that no chip has.
      if constexpr (ModesOf(kTypeOf<T>, kTypeOf<U>, true) != 0 || std::is_same_v<T, uint64_t>)
        inEachMode(kTypeOf<T>, kTypeOf<U>, IssueCast<T, U>);
    });
  });
}

void Check(const Conversion& conversion, const Ub& before, const Call& call) {
  const auto& [to, from, mode, issue, flipped] = conversion;
  Ub expected = before;
  for (const Lane& lane : call.Active()) {
    const uint64_t bits = before.Get(kSrc0, from, call.Index(kSrc0, from, lane));
    expected.Set(kDst, to, call.Index(kDst, to, lane), Converted(to, from, mode, bits, flipped));
  }
  ExpectUb(before, expected, conversion.With(call), to);
}

Call Counting(uint32_t count) { return {Form::Count, count, count}; }

TEST(Cast, EveryPairModeAndForm) {
  Ub before;
  ForEachConversion(true, [&](const Conversion& conversion) {
    before.Fill(kSrc0, conversion.from);
    ForEachCall(
        conversion.to, conversion.from,
        [&](Call& call) {
          if (conversion.to == Type::Int4 || conversion.from == Type::Int4) {
            call.count += call.count % 2;
            for (uint64_t& word : call.bits) word = (word & 0x5555555555555555) * 3;
          }
          Check(conversion, before, call);
        },
        3);
  });
}

TEST(Cast, Every16BitFloat) {
  Ub before;
  ForEachConversion(true, [&](const Conversion& conversion) {
    if (conversion.from != Type::Float16 && conversion.from != Type::BFloat16) return;
    const uint32_t count = 8 * kRegionBytes / std::max(16U, BitsOf(conversion.to));
    for (uint32_t first = 0; first < 65536; first += count) {
      for (uint32_t i = 0; i < count; ++i) before.Set(kSrc0, conversion.from, i, first + i);
      Check(conversion, before, Counting(count));
    }
  });
}

// Ties and the limits of each type lie next to sums of two powers of two.
TEST(Cast, WideValuesNearTiesAndLimits) {
  Ub before;
  ForEachConversion(true, [&](const Conversion& conversion) {
    const Type from = conversion.from;
    if (BitsOf(from) < 32) return;
    constexpr int kGaps[] = {1, 7, 8, 9, 10, 11, 12, 15, 16, 23, 24, 25, 52, 53, 54};
    for (int round = 0; round < 8; ++round) {
      for (uint32_t i = 0; i < 512; ++i) {
        int exponent = IsFloat(from) ? static_cast<int>(RandomIn(0, 92)) - 27 : RandomIn(0, BitsOf(from) - 1);
        if (from == Type::Float64 && round < 2)
          exponent = round == 0 ? 126 + static_cast<int>(i / 2 % 4) : -124 - static_cast<int>(i % 29);
        const Number step =
            ldexpl(static_cast<int>(RandomIn(0, 6)) - 3, exponent - kGaps[RandomIn(0, std::size(kGaps) - 1)]);
        const Number value = RoundTo(from, (ldexpl(1, exponent) + step) * (i % 2 == 0 ? 1 : -1));
        before.Set(kSrc0, from, i, Encode(from, value) + RandomIn(0, 2) - 1);
      }
      Check(conversion, before, Counting(512));
    }
  });
}

TEST(Cast, RefusesOtherPairsAndModes) {
  ForEachConversion(false, [](const Conversion& conversion) {
    const char* words = ModesOf(conversion.to, conversion.from) == 0 ? "does not exist on" : "but got CAST_";
    ExpectFault(FaultKind::BadArgument, words, conversion.With(Counting(8)));
  });
}

TEST(Cast, RefusesHalfAPairOfInt4) {
  ExpectFault(FaultKind::BadArgument, "come in pairs",
              [] { Cast(In<int4b_t>(kDst), In<half>(kSrc0), RoundMode::CAST_RINT, 3); });
}

TEST(Cast, SaturationModeKeepsHalfFiniteButNotFloat) {
  constexpr Number kInputs[] = {INFINITY, -INFINITY, NAN, 1e6, -65520, 40000, 1.5};
  constexpr Number kCast[] = {65504, -65504, 0, 65504, -65504, 40000, 1.5};
  constexpr Number kDoubled[] = {65504, -65504, 0, 65504, -65504, 65504, 3};
  Ub before;
  for (int i = 0; i < 7; ++i) before.Set(kSrc0, Type::Float32, i, Encode(Type::Float32, kInputs[i]));
  Ub expected = before;
  for (int i = 0; i < 7; ++i) {
    expected.Set(kSrc1, Type::Float16, i, Encode(Type::Float16, kCast[i]));
    expected.Set(kExtra, Type::Float16, i, Encode(Type::Float16, kDoubled[i]));
    expected.Set(kDst, Type::Float32, i, Encode(Type::Float32, 2 * kInputs[i]));
  }
  const auto kernel = [] {
    SetCtrlSpr<48, 48>(0);
    Cast(In<half>(kSrc1), In<float>(kSrc0), RoundMode::CAST_NONE, 7);
    Muls(In<half>(kExtra), In<half>(kSrc1), 2, 7);
    Muls(In<float>(kDst), In<float>(kSrc0), 2, 7);
  };
  ExpectUb(before, expected, kernel, Type::Float32);
  ExpectRuns([] { EXPECT_FALSE(GetSaturationFlag<SaturationMode::FLOAT>()) << "the mode outlived its launch"; });
}

TEST(Cast, RefusesControlBitsThatWouldBeIgnored) {
  ExpectFault(FaultKind::BadArgument, "(bit 53) is not supported yet", [] { SetCtrlSpr<53, 53>(1); });
}

#if __NPU_ARCH__ == 3510
TEST(Cast, ArithmeticOnlySaturatesHalfAndOnlyInTheGlobalMode) {
  ExpectRuns([] {
    const auto doubled = []<class T>(T value) {
      Duplicate(In<T>(kDst), value, 1);
      Muls(In<T>(kDst), In<T>(kDst), 2, 1);
      return static_cast<float>(In<T>(kDst).GetValue(0));
    };
    SetCtrlSpr<48, 48>(0);
    EXPECT_EQ(doubled(half(40000)), 65504);
    EXPECT_EQ(doubled(bfloat16_t(3e38)), INFINITY);
    SetCtrlSpr<60, 60>(0);
    EXPECT_EQ(doubled(half(40000)), INFINITY);
  });
}

TEST(Cast, TruncateRoundsWithinAType) {
  Ub before;
  before.Fill(kSrc0, Type::Float16);
  const auto issue = [](RoundMode, const Call& c) {
    Truncate<half, RoundMode::CAST_FLOOR>(In<half>(kDst), In<half>(kSrc0), c.count);
  };
  Check({Type::Float16, Type::Float16, RoundMode::CAST_FLOOR, issue}, before, Counting(999));
}
#endif

TEST(Cast, OfOneScalar) {
  ExpectRuns([] {
    EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5F)), -3);
    EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_RINT>(-2.5F)), -2);
    EXPECT_EQ((Cast<float, half, RoundMode::CAST_ODD>(2048.5F)).Bits(), half(2050).Bits());
  });
}

}  // namespace
}  // namespace kernel_test
