// DataCopy and DataCopyPad in their plain and strided forms, and the modes that colour them.
#pragma once

#include "asctwin/abi/fields.h"
#include "asctwin/abi/modes.h"
#include "asctwin/kernel/memory/tensors.h"

namespace AscendC {

// Here a stride is the gap from the end of one burst to the start of the next.
struct DataCopyParams {
  DataCopyParams() = default;
  ASCTWIN_INLINE DataCopyParams(int64_t bursts, int64_t length, int64_t srcGap, int64_t dstGap)
      : blockCount(asctwin::Narrow<uint16_t>("DataCopyParams", "blockCount", bursts)),
        blockLen(asctwin::Narrow<uint16_t>("DataCopyParams", "blockLen", length)),
        srcStride(asctwin::Narrow<uint16_t>("DataCopyParams", "srcGap", srcGap, asctwin::SeverityOfStride(bursts))),
        dstStride(asctwin::Narrow<uint16_t>("DataCopyParams", "dstGap", dstGap, asctwin::SeverityOfStride(bursts))) {}
  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

struct DataCopyExtParams {
  using Gap = std::conditional_t<asctwin::kArchitecture.hasExtendedCopies, int64_t, uint32_t>;
  DataCopyExtParams() = default;
  ASCTWIN_INLINE DataCopyExtParams(int64_t bursts, uint32_t bytes, Gap srcGap, Gap dstGap, uint32_t reserved)
      : blockCount(asctwin::Narrow<uint16_t>("DataCopyExtParams", "blockCount", bursts)),
        blockLen(bytes),
        srcStride(srcGap),
        dstStride(dstGap),
        rsv(reserved) {}
  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  template <class Value = T>
  DataCopyPadExtParams(bool pads, uint8_t left, uint8_t right, Value value)
      : isPad(pads), leftPadding(left), rightPadding(right) {
    if constexpr (std::is_aggregate_v<T> && std::is_arithmetic_v<Value>)
      paddingValue.bits = value;
    else
      paddingValue = static_cast<T>(value);
  }
  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue = {};
};
template <class T>
DataCopyPadExtParams(bool, uint8_t, uint8_t, T) -> DataCopyPadExtParams<T>;

// Its value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

enum class PaddingMode : uint8_t { Normal, Compact };

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };
using ::pad_t;

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  DataCopyEnhancedParams(BlockMode unit, DeqScale scaling, uint64_t scale, uint8_t storeMode, bool relu, pad_t padding,
                         uint64_t padBits)
      : blockMode(unit),
        deqScale(scaling),
        deqValue(scale),
        sidStoreMode(storeMode),
        isRelu(relu),
        padMode(padding),
        padValue(padBits) {}
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace asctwin {

constexpr uint64_t RoundUpToBlocks(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

template <class T>
ASCTWIN_INLINE CopyInstruction Bursts(const char* api, const Place& dst, const Place& src, uint64_t bytes,
                                      CopyInstruction::Loop loop) {
  CheckLimits(api, Limit{"blockCount", static_cast<int64_t>(loop.count), 0, 4095});
  CopyInstruction copy{api, ElementTypeOf<T>(), dst, src, bytes, 1, {loop}};
  copy.takesLoopMode = dst.space != src.space && dst.memory == src.memory;
  return copy;
}
template <class T>
ASCTWIN_INLINE CopyInstruction Bursts(const char* api, const TensorView& dst, const TensorView& src, uint64_t bytes,
                                      CopyInstruction::Loop loop) {
  return Bursts<T>(api, dst.Where(), src.Where(), bytes, loop);
}

template <class T>
ASCTWIN_INLINE void CopyElements(const TensorView& dst, const TensorView& src, uint32_t count) {
  const uint64_t bytes = BytesOfElements<T>(count);
  CopyInstruction copy = Bursts<T>("DataCopy", dst, src, bytes - bytes % kBlockBytes, {});
  copy.droppedBytes = bytes % kBlockBytes;
  Issue(copy);
}

// What a length and the destination's gap count.
constexpr int64_t BurstUnitOf(OnChip destination) {
  const int64_t blocks = destination == OnChip::Fix ? 4 : destination == OnChip::Bias ? 2 : 1;
  return kBlockBytes * (kArchitecture.hasExtendedCopies && blocks > 1 ? blocks / 2 : blocks);
}

template <class T>
ASCTWIN_INLINE void CopyBlocks(const TensorView& dst, const TensorView& src, const AscendC::DataCopyParams& params) {
  const int64_t unit = BurstUnitOf(dst.Where().memory);
  const int64_t bytes = params.blockLen * unit;
  Issue(
      Bursts<T>("DataCopy", dst, src, bytes,
                {params.blockCount, bytes + params.dstStride * unit, bytes + int64_t{params.srcStride} * kBlockBytes}));
}

ASCTWIN_INLINE void RequirePlain(const AscendC::DataCopyEnhancedParams& params) {
  if (params.blockMode != AscendC::BlockMode::BLOCK_MODE_NORMAL || params.deqScale != AscendC::DeqScale::DEQ_NONE ||
      params.isRelu || params.padMode != AscendC::pad_t::PAD_NONE)
    Refuse("DataCopy: blockMode, deqScale, isRelu and padMode are for other chips");
}

// On the GM side a gap counts bytes. On the UB side it counts blocks, and starts where a burst's last block ends.
template <class T, AscendC::PaddingMode mode, class Params>
ASCTWIN_INLINE CopyInstruction PaddedBursts(const TensorView& dst, const TensorView& src, const Params& params,
                                            uint32_t padBytes) {
  static_assert(mode == AscendC::PaddingMode::Normal || kArchitecture.hasExtendedCopies,
                "only the 950 has PaddingMode::Compact");
  const int64_t bytes = params.blockLen;
  const auto step = [&](const TensorView& side, int64_t gap) -> int64_t {
    if (side.Where().space == Space::Global) return bytes + gap;
    return mode == AscendC::PaddingMode::Compact
               ? bytes
               : static_cast<int64_t>(RoundUpToBlocks(bytes + padBytes)) + gap * kBlockBytes;
  };
  CopyInstruction copy = Bursts<T>("DataCopyPad", dst, src, bytes,
                                   {params.blockCount, step(dst, params.dstStride), step(src, params.srcStride)});
  CheckLimits("DataCopyPad", Limit{"blockLen, in bytes,", bytes, 0, 2097151}.MultipleOf(sizeof(T)));
  const bool isIn = src.Where().space == Space::Global;
  if constexpr (kArchitecture.hasExtendedCopies) {
    const bool hasGaps = params.blockCount > 1;
    CheckLimits(
        "DataCopyPad",
        Limit{"the gap in GM", isIn ? params.srcStride : params.dstStride, isIn ? -bytes : 0, (1LL << 40) - 1}.If(
            hasGaps),
        Limit{"the gap in the UB", isIn ? params.dstStride : params.srcStride, 0, 65535}.If(
            hasGaps && mode == AscendC::PaddingMode::Normal));
  }
  copy.ubTensorBytes = (isIn ? dst : src).DeclaredBytes();
  return copy;
}

ASCTWIN_INLINE void CheckPadding(const char* api, uint32_t leftBytes, uint32_t rightBytes) {
  CheckLimits(api, Limit{"each padding, in bytes,", leftBytes > rightBytes ? leftBytes : rightBytes, 0, kBlockBytes});
}

template <class T, AscendC::PaddingMode mode, class Params, class Value>
ASCTWIN_INLINE void CopyInPadded(const TensorView& dst, const TensorView& src, const Params& params,
                                 const AscendC::DataCopyPadExtParams<Value>& pad) {
  using Source = CopyInstruction::Padding::Source;
  constexpr bool kCompact = mode == AscendC::PaddingMode::Compact;
  const uint32_t left = kCompact ? 0 : BytesOfElements<T>(pad.leftPadding);
  const uint32_t right = kCompact ? 0 : BytesOfElements<T>(pad.rightPadding);
  CopyInstruction copy = PaddedBursts<T, mode>(dst, src, params, left + right);
  const uint64_t data = left + copy.burstBytes * (kCompact ? params.blockCount : 1);
  // With no padding asked for, the rest of a block repeats the first element whatever isPad says. The compact mode has
  // no such widths, so isPad alone decides there.
  const bool isAskedFor = pad.leftPadding + pad.rightPadding != 0 || (kCompact && pad.isPad);
  const Source source = !isAskedFor ? Source::FirstElement : pad.isPad ? Source::Value : Source::Register;
  copy.padding = {left, static_cast<uint32_t>(RoundUpToBlocks(data + right) - data), source, kCompact,
                  BitsOfValue(pad.paddingValue)};
  CheckPadding("DataCopyPad", left, right);
  // Shipped operators ask for this all the time, and then leave the rest of the block unused.
  if (pad.isPad && !isAskedFor && copy.padding.after != 0) {
    NoticeRule(
        FaultKind::BadArgument, Severity::Strict,
        "DataCopyPad: with no left or right padding, the rest of the block gets the first element, not paddingValue",
        "set rightPadding to the elements that fill the block, or isPad to false");
  }
  if constexpr (sizeof(T) == 8) {
    CheckLimits("DataCopyPad",
                Limit{"paddingValue of a 64-bit type", static_cast<int64_t>(copy.padding.value), 0, 0}.If(
                    source == Source::Value && left + copy.padding.after != 0));
  }
  Issue(copy);
}

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_DATA_COPY(To, From)                                                                               \
  template <class T>                                                                                              \
  ASCTWIN_INLINE void DataCopy(const To<T>& dst, const From<T>& src, uint32_t count) {                            \
    asctwin::CopyElements<T>(dst, src, count);                                                                    \
  }                                                                                                               \
  template <class T>                                                                                              \
  ASCTWIN_INLINE void DataCopy(const To<T>& dst, const From<T>& src, const DataCopyParams& params) {              \
    asctwin::CopyBlocks<T>(dst, src, params);                                                                     \
  }                                                                                                               \
  template <class T, class U>                                                                                     \
  ASCTWIN_INLINE void DataCopy(const To<T>& dst, const From<U>& src, const DataCopyParams& params,                \
                               const DataCopyEnhancedParams& enhanced) {                                          \
    static_assert(std::is_same_v<T, U>, "on this chip, a DataCopy with DataCopyEnhancedParams does not convert"); \
    asctwin::RequirePlain(enhanced);                                                                              \
    asctwin::CopyBlocks<T>(dst, src, params);                                                                     \
  }

ASCTWIN_DATA_COPY(LocalTensor, GlobalTensor)
ASCTWIN_DATA_COPY(GlobalTensor, LocalTensor)
ASCTWIN_DATA_COPY(LocalTensor, LocalTensor)
#undef ASCTWIN_DATA_COPY

template <class T, PaddingMode mode = PaddingMode::Normal>
ASCTWIN_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                                const DataCopyPadExtParams<T>& pad) {
  asctwin::CopyInPadded<T, mode>(dst, src, params, pad);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
ASCTWIN_INLINE void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                                const DataCopyPadParams& pad) {
  asctwin::CopyInPadded<T, mode>(dst, src, params, pad);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
ASCTWIN_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                                const DataCopyExtParams& params) {
  Issue(asctwin::PaddedBursts<T, mode>(dst, src, params, 0));
}
template <class T, PaddingMode mode = PaddingMode::Normal>
ASCTWIN_INLINE void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  Issue(asctwin::PaddedBursts<T, mode>(dst, src, params, 0));
}

template <class T, TPosition = TPosition::MAX>
ASCTWIN_INLINE void SetPadValue(T value) {
  asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  registers.padValue = asctwin::BitsOfValue(value);
  registers.padValueIsSet = true;
}

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

#if __NPU_ARCH__ == 3510
ASCTWIN_INLINE void SetLoopModePara(const LoopModeParams& params, DataCopyMVType direction) {
  asctwin::SetLoopMode(
      direction == DataCopyMVType::OUT_TO_UB,
      {{params.loop1Size, static_cast<int64_t>(params.loop1DstStride), static_cast<int64_t>(params.loop1SrcStride)},
       {params.loop2Size, static_cast<int64_t>(params.loop2DstStride), static_cast<int64_t>(params.loop2SrcStride)}});
}
ASCTWIN_INLINE void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({1, 1}, direction); }
#endif

// Operators instantiate these for uint8_t on paths that they may never take, so that type is refused at the call.
#define ASCTWIN_ATOMIC_MODE(Name, operation)                                                                       \
  template <class T>                                                                                               \
  ASCTWIN_INLINE void Name() {                                                                                     \
    ASCTWIN_REQUIRE_TYPE(#Name, T, kFloats | kBF16 | kInts8 | kI16 | kI32, kFloats | kBF16 | kInts8 | kI16 | kI32) \
    if (std::is_same_v<T, uint8_t>) asctwin::Refuse(#Name " does not take uint8_t");                               \
    asctwin::SetAtomicCopies(asctwin::Op::operation, asctwin::ElementTypeOf<T>());                                 \
  }

ASCTWIN_ATOMIC_MODE(SetAtomicAdd, Add)
ASCTWIN_ATOMIC_MODE(SetAtomicMax, Max)
ASCTWIN_ATOMIC_MODE(SetAtomicMin, Min)
#undef ASCTWIN_ATOMIC_MODE

template <class T>
ASCTWIN_INLINE void SetAtomicType() {
  constexpr asctwin::Op kOps[] = {asctwin::Op::Add, asctwin::Op::Max, asctwin::Op::Min, asctwin::Op::Add};
  asctwin::SetAtomicCopies(kOps[asctwin::CoreRegisters().control >> 9 & 3], asctwin::ElementTypeOf<T>());
}
ASCTWIN_INLINE void DisableDmaAtomic() { asctwin::SetAtomicCopies(asctwin::Op::Add, asctwin::ElementType::Undefined); }
ASCTWIN_INLINE void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
