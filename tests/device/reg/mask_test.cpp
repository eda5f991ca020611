// Making masks, and computing on them.
#include "machine.h"

namespace kernel_test::masks {
namespace {

static_assert(std::is_same_v<MicroAPI::MaskReg, Reg::MaskReg>);

#define OUT m.Mask(kDst)
#define OUT1 m.Mask(kExtra)
#define IN0 m.Mask(kSrc0)
#define IN1 m.Mask(kSrc1)

template <class R>
constexpr const Reg::RegTrait& kTraitOf = R::REG_NUM == 2 ? Reg::RegTraitNumTwo : Reg::RegTraitNumOne;

Property Pattern(Lanes lanes, uint32_t count, uint32_t step) {
  return {lanes, [=](const Machine&, Machine& after) {
            after.FillMask(kDst, lanes, [&](uint32_t i) { return i < count && i % step == 0; });
          }};
}
#define PATTERN(name, count, step)                                               \
  PROPERTY(CreateMask, name, kEachWidth | kI64Pair, Pattern(lanes, count, step), \
           OUT = Reg::CreateMask<T, Reg::MaskPattern::name, kTraitOf<R>>())
PATTERN(ALL, lanes.Count(), 1)
PATTERN(VL1, 1, 1)
PATTERN(VL2, 2, 1)
PATTERN(VL3, 3, 1)
PATTERN(VL4, 4, 1)
PATTERN(VL8, 8, 1)
PATTERN(VL16, 16, 1)
PATTERN(VL32, 32, 1)
PATTERN(VL64, 64, 1)
PATTERN(VL128, 128, 1)
PATTERN(M3, lanes.Count(), 3)
PATTERN(M4, lanes.Count(), 4)
PATTERN(H, lanes.Count() / 2, 1)
PATTERN(Q, lanes.Count() / 4, 1)
PATTERN(ALLF, 0, 1)

Property CountingDown(Lanes lanes) {
  const auto loop = [=](const Machine& before, Machine& after) {
    after.FillMask(kDst, lanes, [&](uint32_t i) { return i < before.count; });
    after.count -= std::min(before.count, lanes.Count());
  };
  const auto prepare = [=](Machine& machine) {
    const uint32_t counts[] = {0, lanes.Count() - 1, lanes.Count(), lanes.Count() + 1, 1U << 31};
    machine.count = RandomIn(0, 1) == 0 ? counts[RandomIn(0, 4)] : RandomIn(1, lanes.Count());
  };
  return {lanes, loop, prepare};
}
PROPERTY(Masks, UpdateMask, kEachWidth | kI64Pair, CountingDown(lanes), OUT = Reg::UpdateMask<T, kTraitOf<R>>(m.count))

// Each bit of one piece of a register is repeated over a lane.
Property FromBits(Lanes lanes, uint32_t piece) {
  return {lanes, [=](const Machine& before, Machine& after) {
            after.FillMask(kDst, [&](uint32_t bit) {
              const uint32_t from = piece * lanes.Count() + bit / lanes.Size();
              return (before.Get(kSrc0, UnsignedLanes(1), from / 8) >> from % 8 & 1) != 0;
            });
          }};
}
PROPERTY(MaskGenWithRegTensor, FirstPiece, kU16 | kU32, FromBits(lanes, 0), Reg::MaskGenWithRegTensor<T, 0>(OUT, SRC0))
PROPERTY(MaskGenWithRegTensor, LastPiece, kU16 | kU32, FromBits(lanes, 8 * lanes.Size() - 1),
         Reg::MaskGenWithRegTensor<T, 8 * sizeof(T) - 1>(OUT, SRC0))
PROPERTY(Masks, MoveMask, kU16 | kU32, FromBits(lanes, 0),
         SetVectorMask<uint16_t>(m.Get(kSrc0, UnsignedLanes(8), 1), m.Get(kSrc0, UnsignedLanes(8), 0));
         OUT = Reg::MoveMask<T>())

Property BitByBit(bool (*result)(const Machine&, uint32_t)) {
  return {{}, [=](const Machine& before, Machine& after) {
            after.FillMask(kDst, [&](uint32_t bit) { return result(before, bit); });
          }};
}
#define BITS(...) BitByBit([](const Machine& m, uint32_t i) -> bool { return __VA_ARGS__; })
#define BOTH_NAMES(Test, Api, Former, formula, ...)               \
  PROPERTY(Masks, Test, kU8, BITS(formula), Reg::Api __VA_ARGS__) \
  PROPERTY(FormerMaskNames, Test, kU8, BITS(formula), Reg::Former __VA_ARGS__)
BOTH_NAMES(And, And, MaskAnd, m.Bit(kGuard, i) && m.Bit(kSrc0, i) && m.Bit(kSrc1, i), (OUT, IN0, IN1, MASK))
BOTH_NAMES(Or, Or, MaskOr, m.Bit(kGuard, i) && (m.Bit(kSrc0, i) || m.Bit(kSrc1, i)), (OUT, IN0, IN1, MASK))
BOTH_NAMES(Xor, Xor, MaskXor, m.Bit(kGuard, i) && m.Bit(kSrc0, i) != m.Bit(kSrc1, i), (OUT, IN0, IN1, MASK))
BOTH_NAMES(Not, Not, MaskNot, m.Bit(kGuard, i) && !m.Bit(kSrc0, i), (OUT, IN0, MASK))
BOTH_NAMES(Select, Select, MaskSel, m.Bit(m.Bit(kGuard, i) ? kSrc0 : kSrc1, i), (OUT, IN0, IN1, MASK))
BOTH_NAMES(Move, Move, MaskMov, m.Bit(kSrc0, i), (OUT, IN0))
BOTH_NAMES(MoveUnderMask, Move, MaskMov, m.Bit(kGuard, i) && m.Bit(kSrc0, i), (OUT, IN0, MASK))
BOTH_NAMES(PackLow, Pack, MaskPack, i < 128 && m.Bit(kSrc0, 2 * i), (OUT, IN0))
BOTH_NAMES(PackHigh, Pack, MaskPack, i >= 128 && m.Bit(kSrc0, 2 * (i - 128)), <HighLowPart::HIGHEST>(OUT, IN0))
BOTH_NAMES(UnPackLow, UnPack, MaskUnPack, i % 2 == 0 && m.Bit(kSrc0, i / 2), (OUT, IN0))
BOTH_NAMES(UnPackHigh, UnPack, MaskUnPack, i % 2 == 0 && m.Bit(kSrc0, 128 + i / 2), <HighLowPart::HIGHEST>(OUT, IN0))

// Groups of bits are numbered through both sources, and through both destinations.
Property Regrouping(Lanes lanes, bool interleaves) {
  return {lanes, [=](const Machine& before, Machine& after) {
            const uint32_t count = lanes.Count();
            for (const uint32_t half : {0, 1}) {
              after.FillMask(half == 0 ? kDst : kExtra, [&](uint32_t bit) {
                const uint32_t i = bit / lanes.Size();
                const uint32_t from = interleaves ? i % 2 * count + (half * count + i) / 2 : 2 * i + half;
                return before.Bit(from < count ? kSrc0 : kSrc1, from % count * lanes.Size() + bit % lanes.Size());
              });
            }
          }};
}
#define REGROUPING(Api, interleaves) \
  PROPERTY(Masks, Api, kU8 | kF16 | kU32, Regrouping(lanes, interleaves), Reg::Api<T>(OUT, OUT1, IN0, IN1))
REGROUPING(Interleave, true)
REGROUPING(MaskInterleave, true)
REGROUPING(DeInterleave, false)
REGROUPING(MaskDeInterleave, false)

}  // namespace
}  // namespace kernel_test::masks
