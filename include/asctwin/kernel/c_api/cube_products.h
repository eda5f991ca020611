// The C API's products, and its copies out of L0C.
#pragma once

#include "asctwin/kernel/c_api/copies.h"
#include "asctwin/kernel/cube/fixpipe.h"
#include "asctwin/kernel/cube/mmad.h"

enum class QuantMode_post { NoConv };

namespace asctwin::c_api {

// The 950 reads `flag` as disable_gemv, and the 910B as k_direction_align.
template <class C, class A, class B>
ASCTWIN_INLINE void Multiply(const char* api, ProductKind kind, C* c, const A* a, const B* b,
                             AscendC::MmadParams params, bool flag) {
  (kArchitecture.hasNzLeftMatrix ? params.disableGemv : params.kDirectionAlign) = flag;
  MultiplyFractals<C, A, B>(api, kind, CubePlaceOf(api, OnChip::L0C, c), CubePlaceOf(api, OnChip::L0A, a),
                            CubePlaceOf(api, OnChip::L0B, b), BiasFor(params), params);
}

}  // namespace asctwin::c_api

#define ASCTWIN_C_PRODUCT(name, kind)                                                                                  \
  template <class C, class A, class B>                                                                                 \
  ASCTWIN_INLINE void name(C* c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,         \
                           bool flag, bool fromBiasTable, bool fromZero) {                                             \
    asctwin::c_api::Multiply(#name, asctwin::ProductKind::kind, c, a, b, {m, n, k, unitFlag, fromBiasTable, fromZero}, \
                             flag);                                                                                    \
  }                                                                                                                    \
  ASCTWIN_C_WITH_SYNC(name)
ASCTWIN_C_PRODUCT(asc_mmad, Plain)

ASCTWIN_INLINE void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
ASCTWIN_INLINE void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
ASCTWIN_INLINE void asc_enable_hf32_trans(uint32_t mode) { AscendC::SetHF32TransMode(mode != 0); }
inline void asc_set_mmad_direction_m() { AscendC::SetMMRowMajor(); }
inline void asc_set_mmad_direction_n() { AscendC::SetMMColumnMajor(); }

ASCTWIN_INLINE void asc_set_l0c2gm_nz2nd(uint64_t matrices, uint64_t srcStep, uint64_t dstStep) {
  AscendC::SetFixpipeNz2ndFlag(matrices, srcStep, dstStep);
}
ASCTWIN_INLINE void asc_set_l0c_copy_prequant(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }
// `words` is an address in the Fixpipe buffer, divided by 128.
ASCTWIN_INLINE void asc_set_l0c2gm_config(uint64_t, uint64_t words, bool clearsUnitFlags) {
  using namespace asctwin;
  CoreCubeRegisters().quantizerTable =
      CubePlaceOf("asc_set_l0c2gm_config", OnChip::Fix, reinterpret_cast<void*>(words * 128));
  if (clearsUnitFlags) ClearUnitFlags();
}

#if __NPU_ARCH__ == 3510
ASCTWIN_C_PRODUCT(asc_mmad_mx, Scaled)

// A product takes its types from its pointers here.
inline void asc_enable_fp8() {}

namespace asctwin::c_api {

// What the 950's three copies out of L0C take after their strides.
struct StoreOptions {
  ASCTWIN_INLINE StoreOptions(uint8_t clips, uint8_t flag, uint64_t quantisation, uint8_t activation, bool splits,
                              bool toRows, uint64_t quantisationAfter, uint8_t activationAfter, bool clipsAfter,
                              uint8_t elementwise, bool antiquantises, bool padsC0, bool broadcasts = false,
                              bool toColumns = false)
      : layout(toRows      ? AscendC::CO2Layout::ROW_MAJOR
               : toColumns ? AscendC::CO2Layout::COLUMN_MAJOR
                           : AscendC::CO2Layout::NZ),
        mode(static_cast<QuantMode_t>(quantisation)),
        unitFlag(flag),
        relu(activation != 0),
        splitsChannels(splits) {
    if (clips != 0 || activation > 1 || padsC0 || broadcasts)
      Refuse("a copy out of L0C that clips, pads, broadcasts or has a leaky ReLU is not supported yet");
    if (quantisationAfter != 0 || activationAfter != 0 || clipsAfter || elementwise != 0 || antiquantises)
      Refuse("a copy out of L0C with an element-wise operation or a second stage is not supported yet");
  }
  AscendC::CO2Layout layout;
  QuantMode_t mode;
  uint8_t unitFlag;
  bool relu;
  bool splitsChannels;
};

template <class T, class Sum>
ASCTWIN_INLINE void Store(const char* api, const Place& dst, const Sum* src, uint16_t columns, uint16_t rows,
                          uint32_t dstStep, uint16_t srcStep, const StoreOptions& options, uint8_t halves = 0,
                          bool subBlock = false) {
  FixpipeCall call{api,
                   options.layout,
                   rows,
                   columns,
                   srcStep,
                   dstStep,
                   options.mode,
                   0,
                   options.relu,
                   options.unitFlag,
                   options.splitsChannels};
  call.halves = halves;
  call.subBlock = subBlock;
  StoreSumsByRegisters<T, Sum>(dst, CubePlaceOf(api, OnChip::L0C, src), call);
}

}  // namespace asctwin::c_api

template <class T, class Sum, class... Options>
ASCTWIN_INLINE void asc_copy_l0c2gm(T* dst, const Sum* src, uint16_t columns, uint16_t rows, uint32_t dstStep,
                                    uint16_t srcStep, asctwin::c_api::CacheHint<asc_store_l2_cache_mode> hint,
                                    Options... options) {
  using namespace asctwin;
  c_api::Store<T>("asc_copy_l0c2gm", hint.On(GlobalPlaceOf(dst)), src, columns, rows, dstStep, srcStep,
                  c_api::StoreOptions(options...));
}
template <class T, class Sum, class... Options>
ASCTWIN_INLINE void asc_copy_l0c2l1(T* dst, const Sum* src, uint16_t columns, uint16_t rows, uint32_t dstStep,
                                    uint16_t srcStep, Options... options) {
  using namespace asctwin;
  static_assert(!std::is_void_v<T>, "asc_copy_l0c2l1 to an untyped pointer is not supported yet");
  c_api::Store<T>("asc_copy_l0c2l1", CubePlaceOf("asc_copy_l0c2l1", OnChip::L1, dst), src, columns, rows, dstStep,
                  srcStep, c_api::StoreOptions(options...));
}
template <class T, class Sum, class... Options>
ASCTWIN_INLINE void asc_copy_l0c2ub(T* dst, const Sum* src, uint16_t columns, uint16_t rows, uint32_t dstStep,
                                    uint16_t srcStep, uint8_t halves, bool subBlock, Options... options) {
  using namespace asctwin;
  c_api::Store<T>("asc_copy_l0c2ub", LocalPlaceOf("asc_copy_l0c2ub", dst), src, columns, rows, dstStep, srcStep,
                  c_api::StoreOptions(options...), halves, subBlock);
}
ASCTWIN_C_WITH_SYNC(asc_copy_l0c2ub)
#else
ASCTWIN_C_PRODUCT(asc_mmad_s4, Plain)

ASCTWIN_INLINE void asc_mmad_sparse(int32_t* c, const int8_t* a, const int8_t* b, uint16_t m, uint16_t k, uint16_t n,
                                    uint8_t unitFlag, bool fromBiasTable, bool fromZero) {
  asctwin::c_api::Multiply("asc_mmad_sparse", asctwin::ProductKind::Sparse, c, a, b,
                           {m, n, k, unitFlag, fromBiasTable, fromZero}, false);
}
ASCTWIN_C_WITH_SYNC(asc_mmad_sparse)

ASCTWIN_INLINE void asc_set_l0c_copy_params(uint16_t matrices, uint16_t srcStep, uint16_t dstStep) {
  AscendC::SetFixpipeNz2ndFlag(matrices, srcStep, dstStep);
}

#define ASCTWIN_C_STORE(name, place)                                                                               \
  template <class T, class Sum>                                                                                    \
  ASCTWIN_INLINE void name(T* dst, const Sum* src, uint16_t columns, uint16_t rows, uint32_t dstStep,              \
                           uint16_t srcStep, uint8_t unitFlag, uint64_t quantisation, uint8_t relu,                \
                           bool splitsChannels, bool toRows) {                                                     \
    using namespace asctwin;                                                                                       \
    AscendC::DataCopyCO12DstParams params(columns, rows, dstStep, srcStep, static_cast<QuantMode_t>(quantisation), \
                                          relu, splitsChannels, toRows);                                           \
    params.unitFlag = unitFlag;                                                                                    \
    CopySums<T, Sum>(#name, place, CubePlaceOf(#name, OnChip::L0C, src), params);                                  \
  }
ASCTWIN_C_STORE(asc_copy_l0c2gm, GlobalPlaceOf(dst))
ASCTWIN_C_STORE(asc_copy_l0c2l1, CubePlaceOf("asc_copy_l0c2l1", OnChip::L1, dst))
#undef ASCTWIN_C_STORE
#endif
#undef ASCTWIN_C_PRODUCT

ASCTWIN_C_WITH_SYNC(asc_copy_l0c2gm)
ASCTWIN_C_WITH_SYNC(asc_copy_l0c2l1)
