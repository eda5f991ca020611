// Reductions and histograms.
#include "machine.h"

namespace kernel_test::reductions {
namespace {

using enum ReduceType;
using Reg::HistogramsBinType, Reg::HistogramsType;

// 16-bit integers are summed in 32 bits.
template <class R>
using SumOf = std::conditional_t<std::is_same_v<R, RegTensor<int16_t>>, RegTensor<int32_t>,
                                 std::conditional_t<std::is_same_v<R, RegTensor<uint16_t>>, RegTensor<uint32_t>, R>>;

// Neighbours first.
Number Tree(const Meaning& meaning, Type type, const Number* values, uint32_t count) {
  if (count == 1) return *values;
  return Evaluate(meaning, type, Tree(meaning, type, values, count / 2),
                  Tree(meaning, type, values + count / 2, count / 2), 0);
}

Property Reducing(ReduceType kind, Lanes results, Lanes lanes, uint32_t group) {
  const auto loop = [=](const Machine& before, Machine& after) {
    const Number inactive = kind == SUM ? 0 : RoundTo(lanes.type, kind == MAX ? -INFINITY : INFINITY);
    std::vector<Number> values;
    for (uint32_t i = 0; i < lanes.Count(); ++i)
      values.push_back(before.Active(lanes, i) ? before.Value(kSrc0, lanes, i) : inactive);
    const Meaning& meaning = kind == SUM ? kAdd : kind == MAX ? kMax : kMin;
    after.Fill(kDst, results, [&](uint32_t i) {
      return i < lanes.Count() / group ? Encode(results.type, Tree(meaning, results.type, &values[i * group], group))
                                       : 0;
    });
    if (kind == SUM || group != lanes.Count()) return;
    uint32_t index = 0;
    while (values[index] != after.Value(kDst, results, 0) && !std::isnan(values[index])) ++index;
    after.Set(kDst, results, 1, index);
  };
  // Now and then the extreme is no better than an inactive lane.
  const auto prepare = [=](Machine& machine) {
    const uint64_t worst = Encode(lanes.type, RoundTo(lanes.type, kind == MAX ? -INFINITY : INFINITY));
    if (kind != SUM && RandomIn(0, 3) == 0) machine.Fill(kSrc0, lanes, [&](uint32_t) { return worst; });
  };
  return {lanes, loop, prepare, results};
}

constexpr TypeSet kUpTo32Bits = kFloats | kInts16 | kInts32;

#define WHOLE_REGISTER(kind, Result) Reducing(kind, kLanesOf<Result>, lanes, lanes.Count())
#define EACH_BLOCK(kind, Result) Reducing(kind, kLanesOf<Result>, lanes, 32 / lanes.Size())
#define REDUCTION(kind, Former, Result)                                                 \
  PROPERTY(Reduce, kind, kUpTo32Bits | kInts64 | kPairs, WHOLE_REGISTER(kind, Result),  \
           Reg::Reduce<kind>(m.Register<Result>(kDst), SRC0, MASK))                     \
  PROPERTY(ReduceDataBlock, kind, kUpTo32Bits, EACH_BLOCK(kind, Result),                \
           Reg::ReduceDataBlock<kind>(m.Register<Result>(kDst), SRC0, MASK))            \
  PROPERTY(Reduce, Former, kF32, WHOLE_REGISTER(kind, R), Reg::Former(DST, SRC0, MASK)) \
  PROPERTY(ReduceDataBlock, Former, kF32, EACH_BLOCK(kind, R), Reg::Former##WithDataBlock(DST, SRC0, MASK))
REDUCTION(SUM, ReduceSum, SumOf<R>)
REDUCTION(MAX, ReduceMax, R)
REDUCTION(MIN, ReduceMin, R)

PROPERTY(Reduce, ReduceSumWithBothTypes, kI16, WHOLE_REGISTER(SUM, SumOf<R>),
         Reg::ReduceSum<int32_t, T>(m.Register<SumOf<R>>(kDst), SRC0, MASK))
PROPERTY(Reduce, PairReduceElem, kFloats, Reducing(SUM, lanes, lanes, 2), Reg::PairReduceElem(DST, SRC0, MASK))
PROPERTY(Reduce, PairReduceSum, kF32, Reducing(SUM, lanes, lanes, 2), Reg::PairReduceSum(DST, SRC0, MASK))

Property Tallying(Lanes values, uint32_t firstBin, bool accumulates) {
  return {values, [=](const Machine& before, Machine& after) {
            const Lanes bins{Type::UInt16};
            for (uint32_t i = 0; i < values.Count(); ++i) {
              const uint64_t value = before.Get(kSrc0, values, i);
              for (uint32_t bin = 0; before.Active(values, i) && bin < bins.Count(); ++bin) {
                if (accumulates ? value <= firstBin + bin : value == firstBin + bin)
                  after.Set(kDst, bins, bin, after.Get(kDst, bins, bin) + 1);
              }
            }
          }};
}
#define HISTOGRAM(bin, firstBin, kind)                                                    \
  PROPERTY(Histograms, kind##_##bin, kU8,                                                 \
           Tallying(lanes, firstBin, HistogramsType::kind == HistogramsType::ACCUMULATE), \
           Reg::Histograms<T, uint16_t, HistogramsBinType::bin, HistogramsType::kind>(    \
               m.Register<RegTensor<uint16_t>>(kDst), SRC0, MASK))
HISTOGRAM(BIN0, 0, FREQUENCY)
HISTOGRAM(BIN1, 128, FREQUENCY)
HISTOGRAM(BIN0, 0, ACCUMULATE)
HISTOGRAM(BIN1, 128, ACCUMULATE)

}  // namespace
}  // namespace kernel_test::reductions
