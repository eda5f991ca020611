// Copies between GM and the UB. The 910B takes the gaps between bursts, and the 950 their distances in bytes.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/abi/rules.h"
#include "asctwin/kernel/c_api/core.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

namespace asctwin::c_api {

// A mode of the L2 cache, or its number. It changes speed only.
template <class Mode>
struct CacheHint {
  CacheHint(Mode mode) : CacheHint(static_cast<uint8_t>(mode)) {}
  CacheHint(uint8_t mode) : allocates(mode < static_cast<uint8_t>(asc_load_l2_cache_mode::NOTALLOC_KEEP)) {}

  Place On(Place place) const {
    if (!allocates) place.pastL2 = kReadsPastL2 | kWritesPastL2;
    return place;
  }

  bool allocates;
};

// An untyped pointer is to bytes.
template <class T>
using Element = std::conditional_t<std::is_void_v<T>, uint8_t, std::remove_cv_t<T>>;

struct Route {
  const char* api;
  Place dst;
  Place src;
};

template <class Mode>
ASCTWIN_INLINE Route Hinted(Route route, CacheHint<Mode> hint) {
  return {route.api, hint.On(route.dst), hint.On(route.src)};
}

ASCTWIN_INLINE Route In(const char* api, void* dst, const void* src) {
  return {api, LocalPlaceOf(api, dst), GlobalPlaceOf(src)};
}
ASCTWIN_INLINE Route Out(const char* api, void* dst, const void* src) {
  return {api, GlobalPlaceOf(dst), LocalPlaceOf(api, src)};
}
ASCTWIN_INLINE Route Within(const char* api, void* dst, const void* src) {
  return {api, LocalPlaceOf(api, dst), LocalPlaceOf(api, src)};
}

// Every copy has the rules for the number of bursts, and for a length of 0.
ASCTWIN_INLINE void CheckBurstLength(const char* api, int64_t length) {
  CheckLimits(api, Limit{"len_burst", length, 0, (1 << 21) - 1});
}

template <class T = uint8_t>
ASCTWIN_INLINE CopyInstruction Along(const Route& route, uint64_t bytes, CopyInstruction::Loop loop = {}) {
  return Bursts<Element<T>>(route.api, route.dst, route.src, bytes, loop);
}

template <class T>
ASCTWIN_INLINE void CopyWholeBlocks(const Route& route, uint32_t bytes) {
  CopyInstruction copy = Along<T>(route, bytes - bytes % kBlockBytes);
  copy.droppedBytes = bytes % kBlockBytes;
  Issue(copy);
}

template <class T>
ASCTWIN_INLINE void CopyWithGaps(const Route& route, uint16_t bursts, int64_t blocks, uint16_t srcGap,
                                 uint16_t dstGap) {
  CheckBurstLength(route.api, blocks);
  Issue(Along<T>(route, blocks * kBlockBytes,
                 {bursts, (blocks + dstGap) * kBlockBytes, (blocks + srcGap) * kBlockBytes}));
}

// Each burst is padded to whole blocks. Bursts that touch each other are padded as one.
template <class T>
ASCTWIN_INLINE void CopyPadded(const Route& route, uint32_t bytes, CopyInstruction::Loop loop, uint8_t left,
                               uint8_t right, bool withPadValue) {
  using Source = CopyInstruction::Padding::Source;
  CheckBurstLength(route.api, bytes);
  const bool touching = loop.dstStep == bytes && left + right == 0;
  const uint32_t before = BytesOfElements<Element<T>>(left);
  const uint32_t after = BytesOfElements<Element<T>>(right);
  const uint64_t data = before + uint64_t{bytes} * (touching ? loop.count : 1);
  CopyInstruction copy = Along<T>(route, bytes, loop);
  copy.padding = {before, static_cast<uint32_t>(RoundUpToBlocks(data + after) - data),
                  withPadValue ? Source::Register : Source::FirstElement, touching};
  CheckPadding(route.api, before, after);
  Issue(copy);
}

template <class T>
ASCTWIN_INLINE void CopyUnpadded(const Route& route, uint32_t bytes, CopyInstruction::Loop loop = {}) {
  CheckBurstLength(route.api, bytes);
  Issue(Along<T>(route, bytes, loop));
}

// On the 950, bursts in the UB either touch each other or start at whole blocks.
ASCTWIN_INLINE void CheckUbStride(const char* api, const char* name, uint32_t stride, uint16_t bursts, uint32_t bytes) {
  CheckLimits(api, Limit{name, stride}.MultipleOf(kBlockBytes).If(bursts > 1 && stride != bytes));
}

}  // namespace asctwin::c_api

template <class T>
ASCTWIN_INLINE void asc_set_copy_pad_val(T value) {
  AscendC::SetPadValue(value);
}

template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub(T* dst, const void* src, uint32_t bytes) {
  asctwin::c_api::CopyWholeBlocks<T>(asctwin::c_api::In("asc_copy_gm2ub", dst, src), bytes);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm(T* dst, const void* src, uint32_t bytes) {
  asctwin::c_api::CopyWholeBlocks<T>(asctwin::c_api::Out("asc_copy_ub2gm", dst, src), bytes);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2ub(T* dst, const void* src, uint32_t bytes) {
  asctwin::c_api::CopyWholeBlocks<T>(asctwin::c_api::Within("asc_copy_ub2ub", dst, src), bytes);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2ub(T* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  asctwin::c_api::CopyWithGaps<T>(asctwin::c_api::Within("asc_copy_ub2ub", dst, src), bursts, blocks, srcGap, dstGap);
}
template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t bytes) {
  asctwin::c_api::CopyPadded<T>(asctwin::c_api::In("asc_copy_gm2ub_align", dst, src), bytes, {}, 0, 0, false);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t bytes) {
  asctwin::c_api::CopyUnpadded<T>(asctwin::c_api::Out("asc_copy_ub2gm_align", dst, src), bytes);
}

#if __NPU_ARCH__ == 3510
template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub(T* dst, const void* src, uint16_t bursts, uint16_t bytes, uint16_t srcStep,
                                   uint16_t dstStep) {
  asctwin::c_api::CheckUbStride("asc_copy_gm2ub", "dst_stride", dstStep, bursts, bytes);
  asctwin::c_api::CopyPadded<T>(asctwin::c_api::In("asc_copy_gm2ub", dst, src), bytes, {bursts, dstStep, srcStep}, 0, 0,
                                false);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm(T* dst, const void* src, uint16_t bursts, uint16_t bytes, uint16_t dstStep,
                                   uint16_t srcStep) {
  asctwin::c_api::CheckUbStride("asc_copy_ub2gm", "src_stride", srcStep, bursts, bytes);
  asctwin::c_api::CopyUnpadded<T>(asctwin::c_api::Out("asc_copy_ub2gm", dst, src), bytes, {bursts, dstStep, srcStep});
}
template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left,
                                         uint8_t right, bool withPadValue,
                                         asctwin::c_api::CacheHint<asc_load_l2_cache_mode> hint, int64_t srcStep,
                                         uint32_t dstStep) {
  asctwin::c_api::CheckUbStride("asc_copy_gm2ub_align", "dst_stride", dstStep, bursts, bytes);
  asctwin::c_api::CopyPadded<T>(Hinted(asctwin::c_api::In("asc_copy_gm2ub_align", dst, src), hint), bytes,
                                {bursts, dstStep, srcStep}, left, right, withPadValue);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes,
                                         asctwin::c_api::CacheHint<asc_store_l2_cache_mode> hint, int64_t dstStep,
                                         uint32_t srcStep) {
  asctwin::c_api::CheckUbStride("asc_copy_ub2gm_align", "src_stride", srcStep, bursts, bytes);
  asctwin::c_api::CopyUnpadded<T>(Hinted(asctwin::c_api::Out("asc_copy_ub2gm_align", dst, src), hint), bytes,
                                  {bursts, dstStep, srcStep});
}

ASCTWIN_INLINE void asc_set_gm2ub_pad(uint32_t bits) { asc_set_copy_pad_val(bits); }

// Two more loops go around the bursts of every copy in one direction. Each call sets a part of them, and keeps the
// rest.
#define ASCTWIN_C_LOOP_STRIDE(name, intoUb, mode, loop)                                            \
  ASCTWIN_INLINE void name(uint64_t srcStep, uint64_t dstStep) {                                   \
    asctwin::LoopMode loops = asctwin::CoreRegisters().mode;                                       \
    loops.loop = {loops.loop.count, static_cast<int64_t>(dstStep), static_cast<int64_t>(srcStep)}; \
    asctwin::SetLoopMode(intoUb, loops);                                                           \
  }
#define ASCTWIN_C_LOOP_MODE(name, intoUb, mode)                          \
  ASCTWIN_INLINE void name##_loop_size(uint64_t inner, uint64_t outer) { \
    asctwin::LoopMode loops = asctwin::CoreRegisters().mode;             \
    loops.inner.count = inner;                                           \
    loops.outer.count = outer;                                           \
    asctwin::SetLoopMode(intoUb, loops);                                 \
  }                                                                      \
  ASCTWIN_C_LOOP_STRIDE(name##_loop1_stride, intoUb, mode, inner)        \
  ASCTWIN_C_LOOP_STRIDE(name##_loop2_stride, intoUb, mode, outer)
ASCTWIN_C_LOOP_MODE(asc_set_gm2ub, true, loopIn)
ASCTWIN_C_LOOP_MODE(asc_set_ub2gm, false, loopOut)
#undef ASCTWIN_C_LOOP_STRIDE
#undef ASCTWIN_C_LOOP_MODE
#else
template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub(T* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  asctwin::c_api::CopyWithGaps<T>(asctwin::c_api::In("asc_copy_gm2ub", dst, src), bursts, blocks, srcGap, dstGap);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm(T* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  asctwin::c_api::CopyWithGaps<T>(asctwin::c_api::Out("asc_copy_ub2gm", dst, src), bursts, blocks, srcGap, dstGap);
}
// As in DataCopyPad, a gap counts bytes in GM and blocks in the UB.
template <class T>
ASCTWIN_INLINE void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left,
                                         uint8_t right, uint32_t srcGap, uint32_t dstGap) {
  const int64_t padded = asctwin::RoundUpToBlocks(bytes + asctwin::BytesOfElements<T>(left + right));
  asctwin::c_api::CopyPadded<T>(asctwin::c_api::In("asc_copy_gm2ub_align", dst, src), bytes,
                                {bursts, padded + int64_t{dstGap} * asctwin::kBlockBytes, int64_t{bytes} + srcGap},
                                left, right, left + right != 0);
}
template <class T>
ASCTWIN_INLINE void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t bursts, uint32_t bytes, uint8_t left,
                                         uint8_t right, uint32_t srcGap, uint32_t dstGap) {
  if (left + right != 0) asctwin::Refuse("asc_copy_ub2gm_align with padding is not supported yet");
  const int64_t padded = asctwin::RoundUpToBlocks(bytes);
  asctwin::c_api::CopyUnpadded<T>(asctwin::c_api::Out("asc_copy_ub2gm_align", dst, src), bytes,
                                  {bursts, int64_t{bytes} + dstGap, padded + int64_t{srcGap} * asctwin::kBlockBytes});
}
#endif

ASCTWIN_C_WITH_SYNC(asc_copy_gm2ub)
ASCTWIN_C_WITH_SYNC(asc_copy_ub2gm)
ASCTWIN_C_WITH_SYNC(asc_copy_ub2ub)
ASCTWIN_C_WITH_SYNC(asc_copy_gm2ub_align)
ASCTWIN_C_WITH_SYNC(asc_copy_ub2gm_align)
