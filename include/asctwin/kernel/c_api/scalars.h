// The scalar unit's bit functions, conversions and caches. Its atomics on the 950 are the SIMT functions of those
// names.
#pragma once

#include "asctwin/kernel/scalar/scalar.h"

namespace asctwin::c_api {

ASCTWIN_INLINE uint64_t BitNumber(const char* api, int64_t index) {
  CheckLimits(api, Limit{"idx", index, 0, 63});
  return uint64_t{1} << (index & 63);
}

}  // namespace asctwin::c_api

ASCTWIN_INLINE int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
ASCTWIN_INLINE int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
ASCTWIN_INLINE int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
ASCTWIN_INLINE int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
ASCTWIN_INLINE int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
ASCTWIN_INLINE int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
ASCTWIN_INLINE uint64_t asc_set_nthbit(uint64_t bits, int64_t index) {
  return bits | asctwin::c_api::BitNumber("asc_set_nthbit", index);
}
ASCTWIN_INLINE uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) {
  return bits & ~asctwin::c_api::BitNumber("asc_clear_nthbit", index);
}

#define ASCTWIN_C_SCALAR_CAST(name, mode)                                 \
  template <class Result = int32_t>                                       \
  ASCTWIN_INLINE Result name(float value) {                               \
    return AscendC::Cast<float, Result, AscendC::RoundMode::mode>(value); \
  }
ASCTWIN_C_SCALAR_CAST(asc_float2int32_rn, CAST_RINT)
ASCTWIN_C_SCALAR_CAST(asc_float2int32_rna, CAST_ROUND)
ASCTWIN_C_SCALAR_CAST(asc_float2int32_rd, CAST_FLOOR)
ASCTWIN_C_SCALAR_CAST(asc_float2int32_ru, CAST_CEIL)
#undef ASCTWIN_C_SCALAR_CAST

// ---- Caches

ASCTWIN_INLINE void asc_dcci_entire_all() { asctwin::FlushScalarCache(nullptr); }
ASCTWIN_INLINE void asc_dcci_entire_out() { asctwin::FlushScalarCache(nullptr); }
ASCTWIN_INLINE void asc_dcci_entire_atomic() { asctwin::FlushScalarCache(nullptr); }

// The cache holds lines of the UB only while bit 49 of the control register is set, and a kernel may not set that.
ASCTWIN_INLINE void asc_ub_dcci_single(const volatile void*) {}

#if __NPU_ARCH__ == 3510
template <class T>
ASCTWIN_INLINE void asc_store_dev(T* address, asctwin::ScalarOf<T> value) {
  ASCTWIN_REQUIRE_TYPE("asc_store_dev", T, kNone, kInts)
  AscendC::WriteGmByPassDCache(address, value);
}
#else
ASCTWIN_INLINE void asc_dcci_entire_ub() {}
// The 950 has the SIMT function of this name.
ASCTWIN_INLINE void asc_dcci_single(const volatile void* address) {
  asctwin::FlushScalarCache(const_cast<const void*>(address));
}
#endif

// Prefetching changes speed only.
ASCTWIN_INLINE void asc_datacache_preload(const uint64_t*, int64_t) {}
ASCTWIN_INLINE void asc_icache_preload(const void*, int64_t) {}
ASCTWIN_INLINE int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }
