// Cast, Truncate and the operations that convert as they compute. The tests of tensors go through all values of each
// type, so these attend to layouts, masks and modes.
#include <map>

#include "machine.h"

namespace kernel_test::casts {
namespace {

using enum RoundMode;
using Reg::CastTrait, Reg::SatMode;

// The control register's bits, in Machine::count.
constexpr uint32_t kOverridesTraits = 1;
constexpr uint32_t kKeepsInfinity = 2;
constexpr uint32_t kWrapsIntegers = 4;

void SetControl(const Machine& machine) {
  SetCtrlSpr<60, 60>((machine.count & kOverridesTraits) != 0 ? 1 : 0);
  SetCtrlSpr<48, 48>((machine.count & kKeepsInfinity) != 0 ? 1 : 0);
  SetCtrlSpr<59, 59>((machine.count & kWrapsIntegers) != 0 ? 1 : 0);
}

// Small floats only get these patterns, whose values every partner type holds.
const std::map<Type, std::map<uint64_t, Number>> kSmallFloats = {
    {Type::Float8E4M3, {{0x30, 0.5}, {0x38, 1}, {0xC8, -4}}}, {Type::Float8E5M2, {{0x38, 0.5}, {0x3C, 1}, {0xC4, -4}}},
    {Type::HiFloat8, {{0x18, 0.5}, {0x08, 1}, {0xA0, -4}}},   {Type::Float8E8M0, {{126, 0.5}, {127, 1}, {129, 4}}},
    {Type::Float4E2M1, {{1, 0.5}, {2, 1}, {14, -4}}},         {Type::Float4E1M2, {{2, 0.5}, {4, 1}, {14, -1.5}}}};

uint64_t Converted(Type to, Type from, uint64_t bits, RoundMode rounding, bool saturates) {
  const Number value = kSmallFloats.contains(from) ? kSmallFloats.at(from).at(bits) : Decode(from, bits);
  if (kSmallFloats.contains(to)) {
    const auto& values = kSmallFloats.at(to);
    return std::find_if(values.begin(), values.end(), [&](const auto& each) { return each.second == value; })->first;
  }
  if (IsFloat(to)) {
    const Number rounded = RoundTo(to, value, rounding);
    const bool canOverflow = to != Type::Float32 && from != Type::Float16;
    if (!saturates || !canOverflow || std::isfinite(rounded)) return Encode(to, rounded);
    return std::isnan(rounded) ? 0 : Encode(to, rounded) - 1;
  }
  const bool widens = !IsFloat(from) && BitsOf(to) > BitsOf(from);
  if (saturates || widens || !std::isfinite(value)) return Encode(to, RoundTo(to, value, rounding));
  return Encode(to, fmodl(RoundToWhole(value, rounding), 0x1p64L));
}

// Where element `i` of the wider register is in one with `ratio` times as many. 4-bit elements go two by two.
uint32_t PlaceIn(Lanes narrow, uint32_t ratio, RegLayout layout, uint32_t i) {
  const uint32_t together = BitsOf(narrow.type) == 4 ? 2 : 1;
  const uint32_t part = ratio == 1 ? 0 : static_cast<uint32_t>(layout);
  return (i / together * ratio + part) * together + i % together;
}

using Element = std::function<uint64_t(const Machine&, uint32_t source)>;

// The mask is that of the source's elements.
Property LaidOut(Lanes to, Lanes from, RegLayout layout, bool merges, const Element& element) {
  const auto loop = [=](const Machine& before, Machine& after) {
    const uint32_t count = std::min(to.Count(), from.Count());
    if (!merges) after.Fill(kDst, to, [](uint32_t) { return 0; });
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t source = PlaceIn(from, from.Count() / count, layout, i);
      if (before.Active(from, BitsOf(to.type) == 4 ? source / 2 * 2 : source))
        after.Set(kDst, to, PlaceIn(to, to.Count() / count, layout, i), element(before, source));
    }
  };
  return {from, loop, nullptr, to};
}

Property Casting(Lanes to, Lanes from, const CastTrait& trait) {
  const auto element = [=](const Machine& before, uint32_t i) {
    const bool whole = !IsFloat(to.type);
    const bool saturates = (before.count & kOverridesTraits) != 0 || trait.satMode == SatMode::UNKNOWN
                               ? (before.count & (whole ? kWrapsIntegers : kKeepsInfinity)) == 0
                               : trait.satMode == SatMode::SAT;
    return Converted(to.type, from.type, before.Get(kSrc0, from, i), trait.roundMode, saturates);
  };
  Property property = LaidOut(to, from, trait.layoutMode, trait.mrgMode == MaskMergeMode::MERGING, element);
  property.prepare = [=](Machine& machine) {
    machine.count = RandomIn(0, 7);
    const auto small = kSmallFloats.find(kSmallFloats.contains(to.type) ? to.type : from.type);
    if (small == kSmallFloats.end()) return;
    machine.Fill(kSrc0, from, [&](uint32_t) {
      const auto [bits, value] = *std::next(small->second.begin(), RandomIn(0, 2));
      return small->first == from.type ? bits : Encode(from.type, value);
    });
  };
  return property;
}

template <RegLayout layout, SatMode saturation, MaskMergeMode merging, RoundMode rounding>
constexpr CastTrait kTrait{layout, saturation, merging, rounding};

template <class R, class Source, const CastTrait& trait>
void CheckCast() {
  SCOPED_TRACE(static_cast<int>(trait.layoutMode));
  Check(Casting(kLanesOf<R>, kLanesOf<Source>, trait),
        RUN(SetControl(m); Reg::Cast<T, typename Source::ActualT, trait>(DST, m.Register<Source>(kSrc0), MASK)));
}

// One Cast for each layout or for each of the roundings, whichever are more, with and without saturation in turn.
template <class To, class From, MaskMergeMode merging, bool kSaturation, RoundMode... roundings>
void CheckCasts() {
  constexpr RoundMode kRoundings[] = {roundings...};
  constexpr uint32_t kToBits = asctwin::kBitsOf<To>;
  constexpr uint32_t kFromBits = asctwin::kBitsOf<From>;
  constexpr size_t kLayouts = std::max(kToBits, kFromBits) / std::min(kToBits, kFromBits);
  [&]<size_t... i>(std::index_sequence<i...>) {
    (CheckCast<RegTensor<To>, RegTensor<From>,
               kTrait<kLayouts == 1 ? RegLayout::UNKNOWN : static_cast<RegLayout>(i % kLayouts),
                      kSaturation ? static_cast<SatMode>(i % 2) : SatMode::UNKNOWN, merging,
                      kRoundings[i % sizeof...(roundings)]>>(),
     ...);
  }
  (std::make_index_sequence<std::max(kLayouts, sizeof...(roundings))>());
}

#define CAST(From, To, saturation, ...) \
  TEST(Cast, From##_to_##To) { CheckCasts<To, From, MaskMergeMode::ZEROING, saturation, __VA_ARGS__>(); }
#define EXACT(From, To) CAST(From, To, false, UNKNOWN)
#define NARROWING(From, To) CAST(From, To, true, UNKNOWN)
#define FIVE_ROUNDINGS CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC

CAST(half, int4x2_t, true, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL)
CAST(half, int8_t, true, CAST_TRUNC, CAST_RINT)
CAST(half, uint8_t, true, CAST_ROUND, CAST_FLOOR)
CAST(half, int16_t, true, FIVE_ROUNDINGS)
CAST(half, int32_t, false, CAST_CEIL, CAST_TRUNC)
CAST(bfloat16_t, int32_t, true, CAST_RINT, CAST_ROUND)
CAST(float, int16_t, true, CAST_FLOOR, CAST_CEIL)
CAST(float, int32_t, true, FIVE_ROUNDINGS)
CAST(float, int64_t, true, CAST_TRUNC, CAST_RINT)

CAST(half, bfloat16_t, false, FIVE_ROUNDINGS)
CAST(bfloat16_t, half, true, FIVE_ROUNDINGS)
CAST(float, half, true, FIVE_ROUNDINGS, CAST_ODD)
CAST(float, bfloat16_t, true, CAST_RINT, CAST_ROUND)
CAST(half, hifloat8_t, true, CAST_ROUND)
CAST(float, hifloat8_t, true, CAST_ROUND)
CAST(float, fp8_e4m3fn_t, true, CAST_RINT)
CAST(float, fp8_e5m2_t, true, CAST_RINT)
CAST(bfloat16_t, fp4x2_e2m1_t, false, CAST_RINT, CAST_FLOOR)
CAST(bfloat16_t, fp4x2_e1m2_t, false, CAST_ROUND, CAST_CEIL)
EXACT(bfloat16_t, fp8_e8m0_t)
EXACT(half, float)
EXACT(bfloat16_t, float)
EXACT(hifloat8_t, half)
EXACT(hifloat8_t, float)
EXACT(fp8_e4m3fn_t, float)
EXACT(fp8_e5m2_t, float)
EXACT(fp8_e8m0_t, bfloat16_t)
EXACT(fp4x2_e2m1_t, bfloat16_t)
EXACT(fp4x2_e1m2_t, bfloat16_t)

CAST(int16_t, half, false, FIVE_ROUNDINGS)
CAST(int32_t, float, false, FIVE_ROUNDINGS)
CAST(int64_t, float, false, CAST_RINT, CAST_FLOOR)
EXACT(int4x2_t, half)
EXACT(int4x2_t, bfloat16_t)
EXACT(int8_t, half)
EXACT(uint8_t, half)
EXACT(int16_t, float)

EXACT(int4x2_t, int16_t)
EXACT(int8_t, int16_t)
EXACT(int8_t, int32_t)
EXACT(uint8_t, uint16_t)
EXACT(uint8_t, uint32_t)
EXACT(int16_t, int32_t)
EXACT(int16_t, uint32_t)
EXACT(uint16_t, uint32_t)
EXACT(int32_t, int64_t)
NARROWING(int16_t, int4x2_t)
NARROWING(int16_t, uint8_t)
NARROWING(uint16_t, uint8_t)
NARROWING(int32_t, uint8_t)
NARROWING(int32_t, int16_t)
NARROWING(int32_t, uint16_t)
NARROWING(uint32_t, uint8_t)
NARROWING(uint32_t, int16_t)
NARROWING(uint32_t, uint16_t)
NARROWING(int64_t, int32_t)

TEST(Cast, Merges) {
  CheckCasts<half, float, MaskMergeMode::MERGING, true, CAST_RINT>();
  CheckCasts<uint8_t, int32_t, MaskMergeMode::MERGING, true, UNKNOWN>();
  CheckCasts<float, half, MaskMergeMode::MERGING, false, UNKNOWN>();
  CheckCasts<int32_t, float, MaskMergeMode::MERGING, true, CAST_RINT>();
}

TEST(Cast, Pairs) {
  constexpr const CastTrait& kZeroing = kTrait<RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, CAST_FLOOR>;
  constexpr const CastTrait& kMerging = kTrait<RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::MERGING, CAST_RINT>;
  CheckCast<Pair<int64_t>, RegTensor<int32_t>, kZeroing>();
  CheckCast<Pair<int64_t>, RegTensor<float>, kMerging>();
  CheckCast<RegTensor<float>, Pair<int64_t>, kZeroing>();
  CheckCast<RegTensor<int32_t>, Pair<int64_t>, kMerging>();
}

Property Truncating(Lanes lanes, RoundMode rounding) {
  return LaidOut(lanes, lanes, RegLayout::UNKNOWN, false, [=](const Machine& before, uint32_t i) {
    const Number value = before.Value(kSrc0, lanes, i);
    return Encode(lanes.type, value == 0 ? 0 : RoundToWhole(value, rounding));
  });
}
#define TRUNCATE(rounding)                                                   \
  PROPERTY(Truncate, rounding, kFloats | kBF16, Truncating(lanes, rounding), \
           Reg::Truncate<T, rounding>(DST, SRC0, MASK))
TRUNCATE(CAST_RINT)
TRUNCATE(CAST_ROUND)
TRUNCATE(CAST_FLOOR)
TRUNCATE(CAST_CEIL)
TRUNCATE(CAST_TRUNC)

Property ExpOfDifference(Lanes from, RegLayout layout) {
  constexpr Type kFloat = Type::Float32;
  Property property = LaidOut({kFloat}, from, layout, false, [=](const Machine& before, uint32_t i) {
    const Number difference = RoundTo(kFloat, before.Value(kSrc0, from, i) - before.Value(kSrc1, from, i));
    return Encode(kFloat, Evaluate(kExp, kFloat, difference, 0, 0));
  });
  property.ulps = kExp.ulps;
  return property;
}
Property HalfOfProduct(Lanes from, RegLayout layout) {
  return LaidOut({Type::Float16}, from, layout, false, [=](const Machine& before, uint32_t i) {
    const Number product = RoundTo(from.type, before.Value(kSrc0, from, i) * Decode(from.type, before.scalar));
    return Encode(Type::Float16, RoundTo(Type::Float16, product, CAST_ROUND));
  });
}
#define FUSED(ExpSub, MulsCast, layout)                                                                    \
  PROPERTY(ExpSub, layout, kFloats, ExpOfDifference(lanes, RegLayout::layout),                             \
           Reg::ExpSub<float, T, RegLayout::layout>(m.Register<RegTensor<float>>(kDst), SRC0, SRC1, MASK)) \
  PROPERTY(MulsCast, layout, kF32, HalfOfProduct(lanes, RegLayout::layout),                                \
           Reg::MulsCast<half, T, T, RegLayout::layout>(m.Register<RegTensor<half>>(kDst), SRC0, SCALAR, MASK))
FUSED(ExpSub, MulsCast, ZERO)
FUSED(ExpSub, MulsCast, ONE)
FUSED(FusedExpSub, FusedMulsCast, ONE)

}  // namespace
}  // namespace kernel_test::casts
