// Names that the vendor's headers and compiler expose without documenting them, and that operators use.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/kernel/memory/data_copy.h"
#include "asctwin/kernel/scalar/scalar.h"
#include "asctwin/kernel/vector/transpose.h"

constexpr int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
constexpr int64_t bcnt0(uint64_t value) { return __builtin_popcountll(~value); }
constexpr int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }

// The bits of the last sum.
ASCTWIN_INLINE int64_t get_acc_val() { return static_cast<int64_t>(asctwin::CoreRegisters().lastSum); }

// Prefetching instructions changes speed only, and printf is always on.
#define PRELOAD(length) AscendC::ICachePreLoad(length)
#define ENABLE_PRINTF()

#if __NPU_ARCH__ == 3510
#define __shfl asc_shfl
#define __builtin_cce_dcci(address, ...) asc_dcci_single(address)
#endif

namespace AscendC {

constexpr uint32_t TWO = 2;
constexpr uint32_t THREE = 3;
constexpr uint32_t FOUR = 4;
constexpr uint32_t EIGHT = 8;
constexpr uint32_t SIXTEEN = 16;
constexpr uint32_t F32_NEG_INF = 0xFF800000;

ASCTWIN_INLINE int64_t GetAccVal() { return get_acc_val(); }

template <class T>
ASCTWIN_INLINE void TransDataTo5HDImpl(T* const* dstList, T* const* srcList, const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dstList), reinterpret_cast<const uint64_t*>(srcList), params);
}

template <class T>
ASCTWIN_INLINE void DataCopyPadGm2UBImpl(T* dst, T* src, const DataCopyExtParams& params,
                                         const DataCopyPadExtParams<T>& pad) {
  GlobalTensor<T> source;
  source.SetGlobalBuffer(src);
  DataCopyPad(LocalTensor<T>({asctwin::LocalPlaceOf("DataCopyPad", dst)}, TPosition::VECIN), source, params, pad);
}

}  // namespace AscendC
