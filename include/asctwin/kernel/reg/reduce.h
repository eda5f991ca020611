// Reductions and histograms of a register.
#pragma once

#include "asctwin/kernel/reg/inline_reductions.h"
#include "asctwin/kernel/reg/rearrange.h"

namespace asctwin::lanes {

template <AscendC::ReduceType type, class T>
ASCTWIN_INLINE void Reduce(uint32_t groupBytes, Register& dst, const Register& src, const Predicate& mask) {
  ASCTWIN_REQUIRE_TYPE("a register reduction", T, kNone, kNumbers & ~kInts8 & ~kBF16)
  constexpr Op kOp = type == AscendC::ReduceType::SUM ? Op::Add : type == AscendC::ReduceType::MAX ? Op::Max : Op::Min;
  if constexpr (kOp == Op::Add && std::is_integral_v<T> && sizeof(T) == 2) {
    // The sum has 32 bits, so the two halves of each such lane are added first.
    using Wide = std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>;
    Register even;
    Register odd;
    Select<2>(odd, src, kZeros, mask);
    Compute<Op::ShiftLeft, Wide>(even, odd, Scalar{16});
    Compute<Op::ShiftRight, Wide>(even, even, Scalar{16});
    Compute<Op::ShiftRight, Wide>(odd, odd, Scalar{16});
    Compute<Op::Add, Wide>(even, even, odd);
    Reduce<type, Wide>(groupBytes, dst, even, kAllLanes);
  } else {
    if constexpr (std::is_same_v<T, float>) {
      if (groupBytes == kRegisterBytes && ReduceFloats<kOp>(dst, src, mask)) return;
    }
    ReduceLanes({kOp, ElementTypeOf<T>(), 0, false}, groupBytes, dst, src, MaskCopy(mask));
  }
}

// Whether the registers S take what the registers V are reduced to.
template <AscendC::ReduceType type, class S, class V>
constexpr bool TakesResult() {
  if (type == AscendC::ReduceType::SUM && Holds<V>(types::kInts16))
    return Holds<S>(Holds<V>(types::kI16) ? types::kI32 : types::kU32);
  return Holds<S>(SetOf(ElementTypeOf<typename V::ActualT>()));
}

template <AscendC::ReduceType type, class U>
ASCTWIN_INLINE void ReducePair(U& dst, const U& src, const Predicate& mask) {
  using T = typename U::ActualT;
  Register low;
  Register high;
  Reduce<type, T>(kRegisterBytes, low, Whole<0>(src), MaskOfHalf<0, U>(mask));
  Reduce<type, T>(kRegisterBytes, high, Whole<1>(src), MaskOfHalf<1, U>(mask));
  if constexpr (type == AscendC::ReduceType::SUM) {
    Compute<Op::Add, T>(low, low, high);
  } else {
    // The index is in the second lane, and the first half wins a tie.
    constexpr Predicate kIndexLane{{{1ULL << sizeof(T)}}, kConstant};
    constexpr Comparison kBeats = type == AscendC::ReduceType::MAX ? Comparison::Greater : Comparison::Less;
    Compute<Op::Add, T, true>(high, high, Scalar{kRegisterBytes / sizeof(T)}, kIndexLane);
    Select<sizeof(T)>(low, high, low,
                      Compare<kBeats, T>(Moved<kRepeat, sizeof(T)>(high), Moved<kRepeat, sizeof(T)>(low), kAllLanes));
  }
  SetHalves(dst, low, kZeros);
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

template <ReduceType type = ReduceType::SUM, class = DefaultType, class = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V, asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void Reduce(S& dst, const V& src, const MaskReg& mask) {
  static_assert(mode != MaskMergeMode::MERGING, "a reduction cannot merge");
  static_assert(asctwin::lanes::TakesResult<type, S, V>(),
                "a reduction keeps its type, but sums 16-bit integers in 32 bits");
  if constexpr (V::REG_NUM == 1)
    asctwin::lanes::Reduce<type, typename V::ActualT>(asctwin::kRegisterBytes, dst.reg[0], src.reg[0], mask);
  else
    asctwin::lanes::ReducePair<type>(dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S,
          class V, asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void ReduceDataBlock(S& dst, const V& src, const MaskReg& mask) {
  static_assert(mode != MaskMergeMode::MERGING, "a reduction cannot merge");
  static_assert(sizeof(typename V::ActualT) < 8, "ReduceDataBlock takes no 64-bit elements");
  asctwin::lanes::Reduce<type, typename V::ActualT>(asctwin::kBlockBytes, dst.reg[0], src.reg[0], mask);
}

template <PairReduce = PairReduce::SUM, class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
ASCTWIN_INLINE void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
  ASCTWIN_REQUIRE_TYPE("Reg::PairReduceElem", typename U::ActualT, kNone, kFloats)
  static_assert(mode != MaskMergeMode::MERGING, "a reduction cannot merge");
  const U zeros{asctwin::lanes::kZeros};
  U even;
  U odd;
  Select(even, src, zeros, mask);
  DeInterleave(even, odd, even, zeros);
  Add(dst, even, odd, asctwin::lanes::kAllLanes);
}

template <class = DefaultType, class = DefaultType, HistogramsBinType bin, HistogramsType type>
ASCTWIN_INLINE void Histograms(RegTensor<uint16_t>& dst, const RegTensor<uint8_t>& src, const MaskReg& mask) {
  RegTensor<uint16_t> counts;
  asctwin::CountValues(counts.reg[0], src.reg[0], mask, 128 * static_cast<int>(bin),
                       type == HistogramsType::ACCUMULATE);
  Add(dst, dst, counts, asctwin::lanes::kAllLanes);
}

#define ASCTWIN_FORMER_REDUCTIONS(Name, type)                                                       \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class... Arguments> \
  ASCTWIN_FORWARD(Name, Reg::Reduce<ReduceType::type, T, T, mode>)                                  \
  template <class T, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class... Arguments>      \
  ASCTWIN_FORWARD(Name, Reg::Reduce<ReduceType::type, T, U, mode>)                                  \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class... Arguments> \
  ASCTWIN_FORWARD(Name##WithDataBlock, Reg::ReduceDataBlock<ReduceType::type, T, mode>)
ASCTWIN_FORMER_REDUCTIONS(ReduceSum, SUM)
ASCTWIN_FORMER_REDUCTIONS(ReduceMax, MAX)
ASCTWIN_FORMER_REDUCTIONS(ReduceMin, MIN)
#undef ASCTWIN_FORMER_REDUCTIONS

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class... Arguments>
ASCTWIN_FORWARD(PairReduceSum, Reg::PairReduceElem<PairReduce::SUM, T, mode>)

}  // namespace AscendC::Reg
