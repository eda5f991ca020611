// Conversions that multiply by what SetDeqScale has set.
#pragma once

#include "asctwin/abi/special_instructions.h"
#include "asctwin/kernel/memory/fill.h"

namespace asctwin {

ASCTWIN_INLINE uint64_t QuantizerBits(float scale, int16_t offset, bool isSigned) {
  return BitsOfValue(scale) | (uint64_t{0x1FF} & offset) << kQuantizerOffsetBit |
         uint64_t{isSigned} << kQuantizerSignBit;
}

template <bool usesTable, bool upperHalf, class T, class U>
ASCTWIN_INLINE void CastWithScale(const VectorInstruction& cast, const AscendC::LocalTensor<T>&,
                                  const AscendC::LocalTensor<U>&) {
  if constexpr (std::is_same_v<U, int32_t>) {
    ASCTWIN_REQUIRE_TYPE("CastDequant from int32", T, kF16, kF16)
    Issue(cast);
  } else {
    ASCTWIN_REQUIRE_TYPE("CastDequant", U, kI16, kI16)
    ASCTWIN_REQUIRE_TYPE("CastDequant from int16", T, kInts8, kInts8)
    Issue(ScaledCastInstruction{cast.api, cast.lanes, cast.dst, cast.src[0], usesTable, upperHalf});
  }
}

}  // namespace asctwin

namespace AscendC {

struct VdeqInfo {
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* areSigned) {
    __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
    __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
    __builtin_memcpy(vdeqSignMode, areSigned, sizeof vdeqSignMode);
  }
  float vdeqScale[asctwin::kQuantizersInTable];
  int16_t vdeqOffset[asctwin::kQuantizersInTable];
  bool vdeqSignMode[asctwin::kQuantizersInTable];
};

// For int16 to 8 bits: one scale for all lanes, or a table with one for each lane of a block.
ASCTWIN_INLINE void SetDeqScale(float scale, int16_t offset, bool isSigned) {
  CheckLimits("SetDeqScale", asctwin::Limit{"offset", offset, -256, 255}.OnlyWarns());
  asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  registers.quantizer = asctwin::QuantizerBits(scale, offset, isSigned);
  registers.quantizerIsSet = true;
  registers.quantizerTable = {};
}
template <class T>
ASCTWIN_INLINE void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
  ASCTWIN_REQUIRE_TYPE("SetDeqScale", T, kU64, kU64)
  for (uint32_t i = 0; i < asctwin::kQuantizersInTable; ++i)
    table.SetValue(i, asctwin::QuantizerBits(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]));
  asctwin::OrderPipes<HardEvent::S_V>();
  asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  registers.quantizerIsSet = false;
  registers.quantizerTable = table.Where();
}

#define ASCTWIN_CAST_WITH_SCALE(Name)                                                                                  \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                             \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                     \
    auto cast = asctwin::Contiguous(#Name, asctwin::Op::Cast, 0, asctwin::Counted(count), dst, src);                   \
    if (sizeof(T) == 1) cast.dst.repeatStride = DEFAULT_REPEAT_STRIDE;                                                 \
    asctwin::CastWithScale<isVecDeq, halfBlock>(cast, dst, src);                                                       \
  }                                                                                                                    \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                      \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, asctwin::Mask mask, uint32_t repeats, \
                           const UnaryRepeatParams& params) {                                                          \
    asctwin::CastWithScale<isVecDeq, halfBlock>(                                                                       \
        asctwin::Repeated<isSetMask>(#Name, asctwin::Op::Cast, 0, dst, src, mask, repeats, params), dst, src);         \
  }

ASCTWIN_CAST_WITH_SCALE(CastDequant)
ASCTWIN_CAST_WITH_SCALE(CastDeq)
#undef ASCTWIN_CAST_WITH_SCALE

template <class T, class U>
ASCTWIN_INLINE void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                               int32_t count) {
  static_assert(std::is_same_v<T, half> && std::is_same_v<U, int32_t>, "AddDeqRelu takes int32 and gives half");
  Issue(asctwin::Contiguous("AddDeqRelu", asctwin::Op::AddRelu, 0, asctwin::Counted(count), dst, src0, src1));
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                               asctwin::Mask mask, uint32_t repeats, const BinaryRepeatParams& params) {
  static_assert(std::is_same_v<T, half> && std::is_same_v<U, int32_t>, "AddDeqRelu takes int32 and gives half");
  Issue(asctwin::Repeated<isSetMask>("AddDeqRelu", asctwin::Op::AddRelu, 0, dst, src0, src1, mask, repeats, params));
}
template <bool isSetMask>
ASCTWIN_INLINE void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                               const LocalTensor<int32_t>& src1, asctwin::Mask mask, uint32_t repeats,
                               const BinaryRepeatParams& params) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeats, params);
}

}  // namespace AscendC
