// Names that the vendor's headers expose without documenting them, and that operators use.
#pragma once

#include "asctwin/kernel/adv/arrangement.h"
#include "asctwin/kernel/adv/softmax.h"
#include "asctwin/kernel/language/intrinsics.h"
#include "asctwin/kernel/memory/data_copy.h"
#include "asctwin/kernel/scalar/scalar.h"
#include "asctwin/kernel/vector/transpose.h"

// Prefetching instructions changes speed only, and printf is always on.
#define PRELOAD(length) AscendC::ICachePreLoad(length)
#define ENABLE_PRINTF()

namespace AscendC {

constexpr uint32_t TWO = 2;
constexpr uint32_t THREE = 3;
constexpr uint32_t FOUR = 4;
constexpr uint32_t EIGHT = 8;
constexpr uint32_t SIXTEEN = 16;
constexpr uint32_t F32_NEG_INF = 0xFF800000;

constexpr int32_t INT4_TWO = 2;
constexpr TEventID INVALID_TEVENTID = -1;
// The flags that SyncAll uses.
constexpr uint16_t SYNC_AIC_FLAG = 11;
constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

template <pipe_t pipe, uint8_t mode = 2>
ASCTWIN_INLINE void NotifyEvent(uint16_t flagId) {
  CrossCoreSetFlag<mode, pipe>(flagId);
}
template <pipe_t pipe = PIPE_S, uint8_t mode = 0>
ASCTWIN_INLINE void WaitEvent(uint16_t flagId) {
  CrossCoreWaitFlag<mode, pipe>(flagId);
}
inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

// These serve the vendor's own tools for dumps and for accesses out of bounds.
template <class T>
void OOMCheckAddrRange(T*, uint64_t) {}
inline void InitDump(bool, uint32_t) {}
inline void InitDump(bool, GM_ADDR, uint32_t) {}

constexpr bool PhyPosIsGM(TPosition position) { return position == TPosition::GM || position == TPosition::CO2; }
constexpr bool PhyPosIsUB(TPosition position) { return position >= TPosition::VECIN && position <= TPosition::VECCALC; }
constexpr bool PhyPosIsL1(TPosition position) {
  return asctwin::MemoryAt(position) == asctwin::OnChip::L1 || position == TPosition::TSCM;
}
constexpr bool PhyPosIsL0C(TPosition position) { return position == TPosition::CO1; }
template <class T>
constexpr int32_t AuxGetC0Size() {
  return asctwin::ElementsInBytes<T>(ONE_BLK_SIZE);
}

ASCTWIN_INLINE void SetNdParaImpl(uint64_t packed) { set_nd_para(packed); }
template <class T, bool setRelu = false>
ASCTWIN_INLINE void SetFixPipeConfigImpl(const LocalTensor<T>& words, bool clearsUnitFlags = false) {
  SetFixPipeConfig<T, setRelu>(words, clearsUnitFlags);
}
ASCTWIN_INLINE void Load3DSetFMatrixCal(uint16_t height, uint16_t width, const uint8_t padding[PAD_SIZE]) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_LEFT);
}
ASCTWIN_INLINE void Load3DSetFMatrixBCal(uint16_t height, uint16_t width, const uint8_t padding[PAD_SIZE]) {
  SetFmatrix(height, width, padding, FmatrixMode::FMATRIX_RIGHT);
}
template <class T>
ASCTWIN_INLINE void Load3DSetPaddingCal(T value) {
  SetLoadDataPaddingValue(value);
}

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;
// On the chip this prepares the zero that DropOut selects. DropOut needs no preparing here.
template <class... Buffer>
void DropOutBitModeInit(const Buffer&...) {}

struct ReduceLastND {
  uint32_t originalSrcM;
  uint32_t originalSrcK;
  uint32_t srcM;
  uint32_t srcK;
  uint32_t dstM;
  uint32_t dstK;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t rows, uint32_t columns, uint32_t elementBytes,
                                                     uint32_t totalBytes, uint32_t bufferBytes, bool = false,
                                                     bool = false, bool = false, bool = false) {
  return SoftMaxFlashV2TilingFunc({rows, columns, rows, columns}, elementBytes, totalBytes, bufferBytes);
}
template <class T, class... Rest>
ASCTWIN_INLINE void ConfusionTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src, Rest&&... rest) {
  Transpose(dst, src, rest...);
}

ASCTWIN_INLINE int64_t GetAccVal() { return get_acc_val(); }

template <class T>
ASCTWIN_INLINE void TransDataTo5HDImpl(T* const* dstList, T* const* srcList, const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dstList), reinterpret_cast<const uint64_t*>(srcList), params);
}

template <class T, class Params = DataCopyExtParams, class Pad = DataCopyPadExtParams<T>>
ASCTWIN_INLINE void DataCopyPadGm2UBImpl(T* dst, T* src, const Params& params, const Pad& pad) {
  GlobalTensor<T> source;
  source.SetGlobalBuffer(src);
  DataCopyPad(asctwin::UbTensorAt("DataCopyPad", dst), source, params, pad);
}
template <class T, class Params = DataCopyExtParams>
ASCTWIN_INLINE void DataCopyPadUB2GMImpl(T* dst, T* src, const Params& params) {
  GlobalTensor<T> destination;
  destination.SetGlobalBuffer(dst);
  DataCopyPad(destination, asctwin::UbTensorAt("DataCopyPad", src), params);
}

// These go by the mask that is set.
#define ASCTWIN_ON_POINTERS(Name)                                                                    \
  template <class T>                                                                                 \
  ASCTWIN_INLINE void Name##IntrinsicsImpl(T* dst, T* src, int32_t repeats, int32_t dstRepeatStride, \
                                           int32_t srcBlockStride, int32_t srcRepeatStride) {        \
    Name<T, false>(asctwin::UbTensorAt(#Name, dst), asctwin::UbTensorAt(#Name, src), repeats,        \
                   int32_t{MASK_PLACEHOLDER}, dstRepeatStride, srcBlockStride, srcRepeatStride);     \
  }
ASCTWIN_ON_POINTERS(BlockReduceMax)
ASCTWIN_ON_POINTERS(BlockReduceMin)
ASCTWIN_ON_POINTERS(BlockReduceSum)
ASCTWIN_ON_POINTERS(PairReduceSum)
#undef ASCTWIN_ON_POINTERS

}  // namespace AscendC
