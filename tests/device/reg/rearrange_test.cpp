// Moves within and between registers.
#include "machine.h"

namespace kernel_test::rearranging {
namespace {

using Source = uint64_t (*)(const Machine&, Lanes, uint32_t);

Property Moving(Lanes lanes, Source source) {
  const auto loop = [=](const Machine& before, Machine& after) {
    after.Fill(kDst, lanes, [&](uint32_t i) { return source(before, lanes, i); });
  };
  return {lanes, loop, [=](Machine& machine) { machine.scalar &= lanes.type == Type::Bool ? 1 : ~0ULL; }};
}

#define MOVE(Name, set, formula, ...)                                                                       \
  PROPERTY(Rearrange, Name, set,                                                                            \
           Moving(lanes,                                                                                    \
                  [](const Machine& m, [[maybe_unused]] Lanes l, [[maybe_unused]] uint32_t i) -> uint64_t { \
                    return formula;                                                                         \
                  }),                                                                                       \
           __VA_ARGS__)

constexpr TypeSet kMoved = kEachWidth | kI64Pair;
constexpr auto kMerging = MaskMergeMode::MERGING;

MOVE(Move, kMoved | kBool, m.Get(kSrc0, l, i), Reg::Move(DST, SRC0))
MOVE(MoveMerges, kMoved, m.Get(m.Active(l, i) ? kSrc0 : kDst, l, i), Reg::Move(DST, SRC0, MASK))
MOVE(Copy, kF32, m.Get(m.Active(l, i) ? kSrc0 : kDst, l, i), Reg::Copy(DST, SRC0, MASK))
MOVE(Select, kNumbers | kBool | kI64Pair, m.Get(m.Active(l, i) ? kSrc0 : kSrc1, l, i),
     Reg::Select(DST, SRC0, SRC1, MASK))
MOVE(DuplicateScalar, kNumbers | kBool | kFloats8 | kI64Pair, m.scalar, Reg::Duplicate(DST, SCALAR))
MOVE(DuplicateScalarZeroes, kMoved, m.Active(l, i) ? m.scalar : 0, Reg::Duplicate(DST, SCALAR, MASK))
MOVE(DuplicateScalarMerges, kMoved, m.Active(l, i) ? m.scalar : m.Get(kDst, l, i),
     Reg::Duplicate<T, kMerging>(DST, SCALAR, MASK))
MOVE(DuplicateLane, kMoved, m.Active(l, i) ? m.Get(kSrc0, l, 0) : 0, Reg::Duplicate(DST, SRC0, MASK))
MOVE(DuplicateLaneMerges, kF16, m.Active(l, i) ? m.Get(kSrc0, l, 0) : m.Get(kDst, l, i),
     Reg::Duplicate<T, HighLowPart::LOWEST, kMerging>(DST, SRC0, MASK))
MOVE(DuplicateLastLane, kF32, m.Active(l, i) ? m.Get(kSrc0, l, l.Count() - 1) : 0,
     Reg::Duplicate<T, HighLowPart::HIGHEST>(DST, SRC0, MASK))
MOVE(Gather, kU8 | kU16 | kU32, m.Get(kSrc0, l, m.Get(kSrc1, l, i) % l.Count()), Reg::Gather(DST, SRC0, SRC1))

TEST(Rearrange, DuplicateFillsBothHalvesOfAByte) {
  using R = RegTensor<fp4x2_e2m1_t>;
  Check(Moving(UnsignedLanes(1), [](const Machine& m, Lanes, uint32_t) { return m.scalar; }),
        RUN(Reg::Duplicate(DST, SCALAR)));
}

uint64_t ActiveBefore(const Machine& machine, Lanes lanes, uint32_t end) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < end; ++i) count += machine.Active(lanes, i) ? 1 : 0;
  return count;
}
MOVE(Unsqueeze, kU8 | kI16 | kInts32, ActiveBefore(m, l, i), Reg::Unsqueeze(DST, MASK))
MOVE(PrefixSum, kI32, ActiveBefore(m, l, i), Reg::PrefixSum(DST, MASK))

Property Squeezing(Lanes lanes) {
  return {lanes, [=](const Machine& before, Machine& after) {
            after.Fill(kDst, lanes, [](uint32_t) { return 0; });
            for (uint32_t i = 0, kept = 0; i < lanes.Count(); ++i) {
              if (before.Active(lanes, i)) after.Set(kDst, lanes, kept++, before.Get(kSrc0, lanes, i));
            }
          }};
}
PROPERTY(Rearrange, Squeeze, kInts8 | kFloats | kI16 | kU32, Squeezing(lanes), Reg::Squeeze(DST, SRC0, MASK))
PROPERTY(Rearrange, GatherMask, kF32, Squeezing(lanes), Reg::GatherMask(DST, SRC0, MASK))

// Lanes are numbered through both sources, and through both destinations.
Property Regrouping(Lanes lanes, bool interleaves) {
  return {lanes, [=](const Machine& before, Machine& after) {
            const uint32_t count = lanes.Count();
            for (uint32_t woven = 0; woven < 2 * count; ++woven) {
              const uint32_t apart = woven % 2 * count + woven / 2;
              const uint32_t to = interleaves ? woven : apart;
              const uint32_t from = interleaves ? apart : woven;
              after.Set(to < count ? kDst : kExtra, lanes, to % count,
                        before.Get(from < count ? kSrc0 : kSrc1, lanes, from % count));
            }
          }};
}
PROPERTY(Rearrange, Interleave, kMoved & ~kU64, Regrouping(lanes, true), Reg::Interleave(DST, EXTRA, SRC0, SRC1))
PROPERTY(Rearrange, DeInterleave, kMoved & ~kU64, Regrouping(lanes, false), Reg::DeInterleave(DST, EXTRA, SRC0, SRC1))

Property Packing(Lanes narrow, Lanes wide, HighLowPart part) {
  return {wide, [=](const Machine& before, Machine& after) {
            const uint32_t first = part == HighLowPart::LOWEST ? 0 : wide.Count();
            after.Fill(kDst, narrow, [](uint32_t) { return 0; });
            for (uint32_t i = 0; i < wide.Count(); ++i) after.Set(kDst, narrow, first + i, before.Get(kSrc0, wide, i));
          }};
}
Property Unpacking(Lanes narrow, Lanes wide, HighLowPart part) {
  return {narrow, [=](const Machine& before, Machine& after) {
            const uint32_t first = part == HighLowPart::LOWEST ? 0 : wide.Count();
            after.Fill(kDst, wide,
                       [&](uint32_t i) { return Encode(wide.type, before.Value(kSrc0, narrow, first + i)); });
          }};
}

template <class Narrow, class R, HighLowPart part>
void CheckPacking() {
  using Packed = RegTensor<std::make_unsigned_t<Narrow>>;
  Check(Packing(kLanesOf<Packed>, kLanesOf<R>, part),
        RUN(Reg::Pack<typename Packed::ActualT, T, part>(m.Register<Packed>(kDst), SRC0)));
  Check(Unpacking({kTypeOf<Narrow>}, kLanesOf<R>, part),
        RUN(Reg::UnPack<T, Narrow, part>(DST, m.Register<RegTensor<Narrow>>(kSrc0))));
}
#define PACKING(Narrow, Wide)                                      \
  TEST(PackAndUnPack, Wide) {                                      \
    CheckPacking<Narrow, RegTensor<Wide>, HighLowPart::LOWEST>();  \
    CheckPacking<Narrow, RegTensor<Wide>, HighLowPart::HIGHEST>(); \
  }
PACKING(int8_t, int16_t)
PACKING(uint8_t, uint16_t)
PACKING(int16_t, int32_t)
PACKING(uint16_t, uint32_t)
PACKING(int32_t, int64_t)
PACKING(uint32_t, uint64_t)

TEST(PackAndUnPack, Pairs) {
  CheckPacking<int32_t, Pair<int64_t>, HighLowPart::LOWEST>();
  CheckPacking<uint32_t, Pair<uint64_t>, HighLowPart::LOWEST>();
}

}  // namespace
}  // namespace kernel_test::rearranging
