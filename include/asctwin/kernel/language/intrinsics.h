// The raw intrinsics of the vendor's compiler that public operators call. Each is an instruction that the API also has.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/kernel/cube/fixpipe.h"
#include "asctwin/kernel/cube/image_loads.h"
#include "asctwin/kernel/cube/scaled.h"
#include "asctwin/kernel/scalar/scalar.h"
#include "asctwin/kernel/sync/sync.h"
#include "asctwin/kernel/vector/reduce.h"

constexpr int64_t clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
constexpr int64_t bcnt0(uint64_t value) { return __builtin_popcountll(~value); }
constexpr int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }

constexpr uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << (index & 63)); }
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << (index & 63); }

inline void icache_preload(int64_t length) { AscendC::ICachePreLoad(length); }
// Prefetching changes speed only.
inline void dc_preload(const uint64_t*, int64_t) {}

namespace asctwin {

// The device keeps the mask's mode outside the control register.
constexpr int kMaskModeBit = 56;
// The device also sets this bit on a chip that lacks it, where it means that casts never choose for themselves.
constexpr uint64_t kHiddenControlBits =
    kArchitecture.saturatesPerInstruction ? 0 : uint64_t{1} << SpecialRegisters::kGlobalSaturationBit;

}  // namespace asctwin

ASCTWIN_INLINE int64_t get_ctrl() {
  const asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  return static_cast<int64_t>((registers.control & ~asctwin::kHiddenControlBits) | uint64_t{registers.maskIsCount}
                                                                                       << asctwin::kMaskModeBit);
}
// A kernel writes back the bits that it has read, so only those that change are held to the rules of SetCtrlSpr.
ASCTWIN_INLINE void set_ctrl(uint64_t bits) {
  for (uint64_t changed = bits ^ get_ctrl(); changed != 0; changed &= changed - 1) {
    const int bit = __builtin_ctzll(changed);
    if (bit == asctwin::kMaskModeBit)
      asctwin::SetMaskMode((bits >> bit & 1) != 0);
    else
      asctwin::SetControlBits(bit, bit, bits >> bit & 1);
  }
}

// The bits of the last sum.
ASCTWIN_INLINE int64_t get_acc_val() { return static_cast<int64_t>(asctwin::CoreRegisters().lastSum); }

ASCTWIN_INLINE void set_vector_mask(uint64_t high, uint64_t low) { asctwin::SetMaskBits(low, high); }
ASCTWIN_INLINE void set_mask_norm() { asctwin::SetMaskMode(false); }
ASCTWIN_INLINE void set_mask_count() { asctwin::SetMaskMode(true); }
ASCTWIN_INLINE void set_atomic_none() { AscendC::SetAtomicNone(); }

namespace asctwin {
template <class T>
ASCTWIN_INLINE AscendC::LocalTensor<T> UbTensorAt(const char* api, const T* pointer) {
  return AscendC::LocalTensor<T>({LocalPlaceOf(api, pointer)}, AscendC::TPosition::VECCALC);
}
}  // namespace asctwin

template <class T>
ASCTWIN_INLINE void vcadd(T* dst, const T* src, uint8_t repeats, uint16_t dstRepeatStride, uint16_t srcBlockStride,
                          uint16_t srcRepeatStride, bool accumulates = false) {
  using namespace AscendC;
  if (accumulates) asctwin::Refuse("vcadd into the accumulator is not supported yet");
  WholeReduceSum<T, false>(asctwin::UbTensorAt("vcadd", dst), asctwin::UbTensorAt("vcadd", src),
                           int32_t{MASK_PLACEHOLDER}, repeats, dstRepeatStride, srcBlockStride, srcRepeatStride);
}

// Cores signal each other through the scheduler here, so the address of the hardware's registers is not needed.
inline void set_ffts_base_addr(uint64_t) {}
// Bits 5:4 of the message are the mode of CrossCoreSetFlag, and bits 11:8 the flag.
ASCTWIN_INLINE void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  asctwin::SetCrossCoreFlag(static_cast<asctwin::CoreGroup>(message >> 4 & 3), static_cast<asctwin::Pipe>(pipe),
                            static_cast<int>(message >> 8 & 15));
}
ASCTWIN_INLINE void wait_flag_dev(uint16_t flag) { AscendC::CrossCoreWaitFlag(flag); }

ASCTWIN_INLINE void set_padding(uint64_t bits) { AscendC::SetLoadDataPaddingValue(bits); }
// The arguments of SetFixpipeNz2ndFlag, from the lowest bits up.
ASCTWIN_INLINE void set_nd_para(uint64_t packed) {
  asctwin::CoreCubeRegisters().stores = {static_cast<uint16_t>(packed), static_cast<uint16_t>(packed >> 16),
                                         static_cast<uint32_t>(packed >> 32), true};
}
// Bits 15:8 say where the words of a quantisation are in the Fixpipe buffer, in units of 128 bytes.
ASCTWIN_INLINE void set_fpc(uint64_t packed) {
  asctwin::CoreCubeRegisters().quantizerTable =
      asctwin::PlaceAtOffset(asctwin::OnChip::Fix, (packed >> 8 & 0xFF) * 128);
  if (packed >> 63 != 0) asctwin::ClearUnitFlags();
}

ASCTWIN_INLINE void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t srcGap,
                                      uint16_t dstGap) {
  using namespace asctwin;
  constexpr const char* kApi = "copy_cbuf_to_fbuf";
  constexpr int64_t kUnit = BurstUnitOf(OnChip::Fix);
  Issue(Bursts<uint8_t>(kApi, CubePlaceOf(kApi, OnChip::Fix, dst), CubePlaceOf(kApi, OnChip::L1, src), length * kUnit,
                        {bursts, (length + dstGap) * kUnit, length * kUnit + int64_t{srcGap} * kBlockBytes}));
}
template <class T, class Sum>
ASCTWIN_INLINE void copy_matrix_cc_to_gm(T* dst, const Sum* src, uint8_t, uint16_t columns, uint16_t rows,
                                         uint32_t dstStep, uint16_t srcStep, uint8_t unitFlag, QuantMode_t mode,
                                         uint8_t relu, bool splitsChannels, bool toRows) {
  using namespace asctwin;
  constexpr const char* kApi = "copy_matrix_cc_to_gm";
  AscendC::DataCopyCO12DstParams params(columns, rows, dstStep, srcStep, mode, relu, splitsChannels, toRows);
  params.unitFlag = unitFlag;
  CopySums<T, Sum>(kApi, GlobalPlaceOf(dst), CubePlaceOf(kApi, OnChip::L0C, src), params);
}

#if __NPU_ARCH__ == 3510
#define ASCTWIN_OPERAND_LOADS(name, memory)                                                                        \
  template <class T>                                                                                               \
  ASCTWIN_INLINE void name##_s4(T* dst, const T* src, uint16_t mStart, uint16_t kStart, uint8_t mCount,            \
                                uint8_t kCount, int16_t srcStep, uint16_t dstStep, bool transposes) {              \
    using namespace asctwin;                                                                                       \
    LoadFractals<T>(#name "_s4", CubePlaceOf(#name "_s4", OnChip::memory, dst),                                    \
                    CubePlaceOf(#name "_s4", OnChip::L1, src),                                                     \
                    AscendC::LoadData2DParamsV2(mStart, kStart, mCount, kCount, srcStep, dstStep, transposes, 0)); \
  }                                                                                                                \
  ASCTWIN_INLINE void name##_mx(uint64_t dst, const void* src, uint16_t xStart, uint16_t yStart, uint8_t xCount,   \
                                uint8_t yCount, uint16_t srcStep, uint16_t dstStep) {                              \
    asctwin::LoadScalesBeside(#name "_mx", asctwin::OnChip::memory, dst, src,                                      \
                              {xStart, yStart, xCount, yCount, srcStep, dstStep});                                 \
  }
ASCTWIN_OPERAND_LOADS(load_cbuf_to_ca, L0A)
ASCTWIN_OPERAND_LOADS(load_cbuf_to_cb, L0B)
#undef ASCTWIN_OPERAND_LOADS

#define __shfl asc_shfl
#define __builtin_cce_dcci(address, ...) asc_dcci_single(address)
#endif
