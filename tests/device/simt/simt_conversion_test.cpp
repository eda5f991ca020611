// The conversions of SIMT code, against reference numbers that share no code with them.
#include "support.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/simt/math.h"

namespace kernel_test {
namespace {

using asctwin::BitsOfValue;
using enum RoundMode;

// A conversion as a function of bit patterns, so that one loop checks them all.
struct SimtConversion {
  template <class To, class From>
  SimtConversion(const char* name, RoundMode mode, bool asksToSaturate, To (*function)(From))
      : name(name), mode(mode), asksToSaturate(asksToSaturate) {
    to = LaneType(To{});
    from = LaneType(From{});
    lanes = 8 * sizeof(From) / BitsOf(from);
    apply = [function](uint64_t bits) {
      From value;
      std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
      return BitsOfValue(function(value));
    };
  }
  template <class T>
  static Type LaneType(T) {
    return kTypeOf<T>;
  }
  template <class T>
  static Type LaneType(asctwin::ShortVector<T, 2>) {
    return kTypeOf<T>;
  }

  const char* name;
  RoundMode mode;
  bool asksToSaturate;
  Type to;
  Type from;
  uint32_t lanes;
  std::function<uint64_t(uint64_t)> apply;
};

#define NEAREST(name) SimtConversion(#name, CAST_RINT, false, name)
#define PLAIN(name, mode) SimtConversion(#name, mode, false, name<>)
#define SAT(name, mode) PLAIN(name, mode), SimtConversion(#name "_sat", mode, true, name##_sat<>)
#define MODES(FORMS, name)                                                                 \
  FORMS(name##_rn, CAST_RINT), FORMS(name##_rz, CAST_TRUNC), FORMS(name##_rd, CAST_FLOOR), \
      FORMS(name##_ru, CAST_CEIL), FORMS(name##_rna, CAST_ROUND)
#define INTEGER(name, TO_HALF)                                                                \
  MODES(PLAIN, __float2##name), MODES(PLAIN, __half2##name), MODES(PLAIN, __bfloat162##name), \
      MODES(PLAIN, __##name##2float), MODES(TO_HALF, __##name##2half), MODES(PLAIN, __##name##2bfloat16)

std::vector<SimtConversion> AllConversions() {
  return {INTEGER(int, SAT),
          INTEGER(uint, SAT),
          INTEGER(ll, PLAIN),
          INTEGER(ull, PLAIN),
          MODES(PLAIN, __float2float),
          MODES(PLAIN, __half2half),
          MODES(PLAIN, __bfloat162bfloat16),
          MODES(PLAIN, __half2bfloat16),
          MODES(SAT, __bfloat162half),
          MODES(SAT, __float2half),
          MODES(SAT, __float2bfloat16),
          MODES(SAT, __float22half2),
          MODES(SAT, __float22bfloat162),
          SAT(__float2half_ro, CAST_ODD),
          SAT(__float22half2_ro, CAST_ODD),
          NEAREST(__float2half),
          NEAREST(__float2bfloat16),
          NEAREST(__half2float),
          NEAREST(__bfloat162float),
          NEAREST(__half22float2),
          NEAREST(__bfloat1622float2),
          SimtConversion("Cast", CAST_EVEN, false, Simt::Cast<half, float, CAST_EVEN>),
          SimtConversion("Cast", CAST_FLOOR, false, Simt::Cast<int32_t, float, CAST_FLOOR>),
          SimtConversion("Cast", CAST_CEIL, true, Simt::Cast<half2, float2, CAST_CEIL, Simt::SatMode::SAT>)};
}

Number Expected(const SimtConversion& conversion, Number value, bool global, bool keepInfinity) {
  const Type to = conversion.to;
  Number result = to == conversion.from ? RoundToWhole(value, conversion.mode) : RoundTo(to, value, conversion.mode);
  if (to == Type::Float16 && conversion.from != to && fabsl(value) >= 65536) result = value * INFINITY;
  if (!IsFloat(to) || to == Type::Float32) return result;

  const bool narrows = conversion.from != to && conversion.from != Type::Float16;
  if (global || !narrows ? keepInfinity : !conversion.asksToSaturate) return result;
  const Number largest = to == Type::Float16 ? 65504 : 0x1.FEp127L;
  return std::isnan(result) ? 0 : std::clamp(result, -largest, largest);
}

void ExpectConverts(const SimtConversion& conversion, const uint64_t* inputs, bool global, bool keepInfinity) {
  const uint64_t packed = conversion.lanes == 1 ? inputs[0] : inputs[0] | inputs[1] << BitsOf(conversion.from);
  const uint64_t results = conversion.apply(packed);
  const uint32_t width = BitsOf(conversion.to);
  for (uint32_t lane = 0; lane < conversion.lanes; ++lane) {
    const Number value = Decode(conversion.from, inputs[lane]);
    const Number expected = Expected(conversion, value, global, keepInfinity);
    const uint64_t bits = results >> lane * width & ~0ULL >> (64 - width);
    ASSERT_TRUE(std::isnan(expected) ? std::isnan(Decode(conversion.to, bits))
                                     : bits == Encode(conversion.to, expected))
        << conversion.name << " of " << value << " gives " << Decode(conversion.to, bits) << ", not " << expected;
  }
}

TEST(SimtConversion, EveryIntrinsicRoundsAndSaturatesAsTheControlBitsSay) {
  const std::vector<SimtConversion> conversions = AllConversions();
  for (const bool global : {true, false}) {
    for (const bool keepInfinity : {true, false}) {
      ExpectRuns([&] {
        SetCtrlSpr<60, 60>(global);
        SetCtrlSpr<48, 48>(keepInfinity);
        for (const SimtConversion& conversion : conversions) {
          for (int round = 0; round < 300 && !HasFailure(); ++round) {
            const uint64_t inputs[] = {RandomElement(conversion.from), RandomElement(conversion.from)};
            ExpectConverts(conversion, inputs, global, keepInfinity);
          }
        }
      });
    }
  }
}

// The floats at and beside each 16-bit value, and each midpoint, are all the places where rounding can change.
template <class T>
void ExpectNarrowsAsFromDouble() {
  for (uint16_t bits = 0; bits < T::kInfinity; ++bits) {
    const float value = T::FromBits(bits);
    ASSERT_EQ(value, Decode(kTypeOf<T>, bits));
    const auto midpoint = static_cast<float>(value + UlpAt(kTypeOf<T>, value) / 2);
    for (const float centre : {value, -value, midpoint, -midpoint}) {
      for (const float x : {centre, nextafterf(centre, INFINITY), nextafterf(centre, -INFINITY)}) {
        if (T(x).Bits() != T(double{x}).Bits()) FAIL() << x;
      }
    }
  }
}

TEST(SimtConversion, TheQuickPathFromFloatIsExact) {
  ExpectNarrowsAsFromDouble<half>();
  ExpectNarrowsAsFromDouble<bfloat16_t>();
  static_assert(half(65519.9F).Bits() == 0x7BFF && half(0x1.8p-24F).Bits() == 2 && bfloat16_t(-1.0F).Bits() == 0xBF80);
}

TEST(SimtConversion, TheLowestBitOfALongIntegerBreaksATie) {
  constexpr long long kTie = 257LL << 53;
  EXPECT_EQ(__ll2bfloat16_rn(kTie), 0x1p61F);
  EXPECT_EQ(__ll2bfloat16_rn(kTie + 1), 0x1.02p61F);
  EXPECT_EQ(__ll2bfloat16_rn(-kTie - 1), -0x1.02p61F);
  EXPECT_EQ(__ll2bfloat16_rna(kTie - 1), 0x1p61F);
}

TEST(SimtConversion, HalfOverflowsOnceTheExponentDoesNotFit) {
  EXPECT_EQ(__float2half_rz(65535), 65504);
  EXPECT_EQ(__float2half_rz(65536), INFINITY);
  EXPECT_EQ(__float2half_ru(65505), INFINITY);
  EXPECT_EQ(__float2half_rna(65519), 65504);
  EXPECT_EQ(__float2half_rna(-65520), -INFINITY);
}

using TwoFloats = std::pair<float, float>;
template <class Pair>
TwoFloats Both(Pair pair) {
  return {pair.x, pair.y};
}

TEST(SimtConversion, EightBitPairs) {
  EXPECT_EQ(__asc_cvt_float2_to_fp8x2({1.0625F, -1000}, __ASC_NOSAT, __ASC_E4M3), 0xFF38);
  EXPECT_EQ(__asc_cvt_float2_to_fp8x2({1.375F, -1e6F}, __ASC_NOSAT, __ASC_E5M2), 0xFC3E);
  EXPECT_EQ(Both(__e4m3x22float2({448, -0.5F})), TwoFloats(448, -0.5F));
  EXPECT_EQ(Both(__e5m2x22float2({INFINITY, 3})), TwoFloats(INFINITY, 3));
  EXPECT_EQ(Both(__hif822float2(__float22hif82_rna({1.0625F, -1e6F}))), TwoFloats(1.125F, -INFINITY));
  EXPECT_EQ(Both(__hif822half2(__half22hif82_rna({18, 65504}))), TwoFloats(20, INFINITY));
  // Hybrid rounding compares the dropped bits with the value's own lowest ones, and not with a half.
  EXPECT_EQ(Both(__float22hif82_rh({17.5F, 19 - 0x1p-19F})), TwoFloats(20, 16));
  EXPECT_EQ(Both(__half22hif82_rh({17.5F, 18 + 0x1p-6F})), TwoFloats(20, 16));
  ExpectRuns([] {
    EXPECT_EQ(__float22hif82_rna_sat({1e6F, 0}).x, INFINITY);
    SetCtrlSpr<60, 60>(0);
    EXPECT_EQ(__asc_cvt_float2_to_fp8x2({NAN, -1000}, __ASC_SATFINITE, __ASC_E4M3), 0xFE00);
    EXPECT_EQ(__asc_cvt_float2_to_fp8x2({NAN, INFINITY}, __ASC_SATFINITE, __ASC_E5M2), 0x7B00);
    EXPECT_EQ(Both(__float22hif82_rna_sat({1e6F, NAN})), TwoFloats(32768, 0));
    EXPECT_EQ(Both(__float22hif82_rh_sat({-1e6F, 17.5F})), TwoFloats(-32768, 20));
    EXPECT_EQ(Both(__half22hif82_rna_sat({65504, 17.5F})), TwoFloats(32768, 16));
    EXPECT_EQ(Both(__half22hif82_rh_sat({-INFINITY, 17.5F})), TwoFloats(-32768, 20));
    SetCtrlSpr<48, 48>(0);
    EXPECT_EQ(Both(__hif822half2({INFINITY, NAN})), TwoFloats(65504, 0));
  });
}

TEST(SimtConversion, LanesAndBitsMove) {
#define EXPECT_MOVES(one, two, Pair)                                       \
  EXPECT_EQ(__low2##one(Pair{1, 2}), 1);                                   \
  EXPECT_EQ(__high2##one(Pair{1, 2}), 2);                                  \
  EXPECT_EQ(__low2float(Pair{1, 2}), 1);                                   \
  EXPECT_EQ(__high2float(Pair{1, 2}), 2);                                  \
  EXPECT_EQ(Both(__halves2##two(1, 2)), TwoFloats(1, 2));                  \
  EXPECT_EQ(Both(__floats2##two##_rn(1.0001F, 1.9999F)), TwoFloats(1, 2)); \
  EXPECT_EQ(Both(__low2##two(Pair{1, 2})), TwoFloats(1, 1));               \
  EXPECT_EQ(Both(__high2##two(Pair{1, 2})), TwoFloats(2, 2));              \
  EXPECT_EQ(Both(__lowhigh2highlow(Pair{1, 2})), TwoFloats(2, 1));         \
  EXPECT_EQ(Both(__lows2##two(Pair{1, 2}, Pair{3, 4})), TwoFloats(1, 3));  \
  EXPECT_EQ(Both(__highs2##two(Pair{1, 2}, Pair{3, 4})), TwoFloats(2, 4)); \
  EXPECT_EQ(__ushort_as_##one(0xC000), -2)
  EXPECT_MOVES(half, half2, half2);
  EXPECT_MOVES(bfloat16, bfloat162, bfloat16x2_t);
  EXPECT_EQ(Both(__bfloat162bfloat162(3)), TwoFloats(3, 3));
  EXPECT_EQ(Both(__float2bfloat162_rn(257)), TwoFloats(256, 256));
  static_assert(__int_as_float(0x40000000) == 2 && __float_as_int(-0.0F) == INT32_MIN);
  static_assert(__uint_as_float(0xC0000000) == -2 && __float_as_uint(1) == 0x3F800000);
}

}  // namespace
}  // namespace kernel_test
#endif
