// The C API's copies into L1, and from there to the cube unit's other memories.
#pragma once

#include "asctwin/kernel/c_api/copies.h"
#include "asctwin/kernel/cube/image_loads.h"
#include "asctwin/kernel/cube/scaled.h"
#include "asctwin/kernel/cube/sparse.h"

union asc_fill_value_config {
  uint64_t config = 0;
  struct {
    uint64_t repeat : 15, : 1, blk_num : 15, : 1, dst_gap : 15;
  };
};
union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
};
union asc_load3d_v2_config {
  uint64_t config = 1 << 16;
  struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1;
  };
};

namespace asctwin::c_api {

ASCTWIN_INLINE Route ToCube(const char* api, OnChip memory, const void* dst, const Place& src) {
  return {api, CubePlaceOf(api, memory, dst), src};
}
ASCTWIN_INLINE Route FromL1(const char* api, OnChip memory, const void* dst, const void* src) {
  return ToCube(api, memory, dst, CubePlaceOf(api, OnChip::L1, src));
}
ASCTWIN_INLINE Route ToL1(const char* api, void* dst, const void* src) {
  return ToCube(api, OnChip::L1, dst, GlobalPlaceOf(src));
}

// A length and the destination's gap count the bursts of the destination's memory, and the source's gap counts blocks.
ASCTWIN_INLINE void CopyBursts(const Route& route, uint16_t bursts, uint16_t length, uint16_t srcGap, uint16_t dstGap) {
  const int64_t unit = BurstUnitOf(route.dst.memory);
  Issue(Along(route, length * unit, {bursts, (length + dstGap) * unit, length * unit + int64_t{srcGap} * kBlockBytes}));
}

template <class T, class Params>
ASCTWIN_INLINE void LoadAlong(const Route& route, const Params& params) {
  LoadFractals<Element<T>>(route.api, route.dst, route.src, params);
}

template <class T, class Value>
ASCTWIN_INLINE void FillAt(const char* api, OnChip memory, T* dst, Value value, const asc_fill_value_config& config) {
  static_assert(sizeof(Value) == 2 || sizeof(Value) == 4, "the value of a fill has 16 or 32 bits");
  FillFractals<Value>(api, CubePlaceOf(api, memory, dst),
                      {static_cast<uint16_t>(config.repeat), static_cast<uint16_t>(config.blk_num),
                       static_cast<uint16_t>(config.dst_gap), value});
}

ASCTWIN_INLINE void SetFeatureMap(const asc_l13d_fmatrix_config& map, AscendC::FmatrixMode mode) {
  const uint8_t padding[] = {map.padding_left_size, map.padding_right_size, map.padding_top_size,
                             map.padding_bottom_size};
  AscendC::SetFmatrix(map.l1_height, map.l1_width, padding, mode);
}

}  // namespace asctwin::c_api

ASCTWIN_INLINE void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& map) {
  asctwin::c_api::SetFeatureMap(map, AscendC::FmatrixMode::FMATRIX_LEFT);
}
ASCTWIN_INLINE void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& map) {
  asctwin::c_api::SetFeatureMap(map, AscendC::FmatrixMode::FMATRIX_RIGHT);
}
template <class T>
ASCTWIN_INLINE void asc_set_l13d_padding(T value) {
  AscendC::SetLoadDataPaddingValue(value);
}
// The 950 has the destination's stride in bits 47:32.
ASCTWIN_INLINE void asc_set_l13d_rpt(const asc_load3d_v2_config& repeat) {
  AscendC::SetLoadDataRepeat({static_cast<uint16_t>(repeat.rpt_stride), static_cast<uint8_t>(repeat.rpt_time),
                              static_cast<uint8_t>(repeat.rpt_mode), static_cast<uint16_t>(repeat.config >> 32)});
}

template <class T, class Value>
ASCTWIN_INLINE void asc_fill_l1(T* dst, Value value, const asc_fill_value_config& config) {
  asctwin::c_api::FillAt("asc_fill_l1", asctwin::OnChip::L1, dst, value, config);
}

// The bias table has no pointers, so `dst` is an offset.
template <class T>
ASCTWIN_INLINE void asc_copy_l12bt(uint64_t dst, const T* src, uint16_t converts, uint16_t bursts, uint16_t length,
                                   uint16_t srcGap, uint16_t dstGap) {
  using namespace asctwin;
  const c_api::Route route = c_api::FromL1("asc_copy_l12bt", OnChip::Bias, reinterpret_cast<void*>(dst), src);
  if (converts == 0) return c_api::CopyBursts(route, bursts, length, srcGap, dstGap);
  constexpr ElementType kType = std::is_same_v<T, bfloat16_t> ? ElementType::BFloat16 : ElementType::Float16;
  WidenBias(route.api, route.dst, route.src, kType, {bursts, length, srcGap, dstGap});
}
ASCTWIN_INLINE void asc_copy_l12bt(uint64_t dst, const void* src, uint32_t bytes) {
  asc_copy_l12bt(dst, src, 0, 1, bytes / asctwin::BurstUnitOf(asctwin::OnChip::Bias), 0, 0);
}
ASCTWIN_INLINE void asc_copy_l12fb(void* dst, const void* src, uint16_t bursts, uint16_t length, uint16_t srcGap,
                                   uint16_t dstGap) {
  asctwin::c_api::CopyBursts(asctwin::c_api::FromL1("asc_copy_l12fb", asctwin::OnChip::Fix, dst, src), bursts, length,
                             srcGap, dstGap);
}
ASCTWIN_INLINE void asc_copy_l12fb(void* dst, const void* src, uint32_t bytes) {
  asc_copy_l12fb(dst, src, 1, bytes / asctwin::BurstUnitOf(asctwin::OnChip::Fix), 0, 0);
}

#define ASCTWIN_C_IMAGE_LOAD(name, memory)                                                                   \
  template <class T>                                                                                         \
  ASCTWIN_INLINE void name(T* dst, const T* src, uint16_t columns, uint16_t rows, uint16_t firstColumn,      \
                           uint16_t firstRow, uint8_t stepW, uint8_t stepH, uint8_t sizeW, uint8_t sizeH,    \
                           uint8_t dilationW, uint8_t dilationH, bool widerW, bool widerH, bool transposes,  \
                           bool rightMap, uint16_t channels) {                                               \
    constexpr uint8_t kUnused[AscendC::PAD_SIZE] = {};                                                       \
    const auto route = asctwin::c_api::FromL1(#name, asctwin::OnChip::memory, dst, src);                     \
    asctwin::UnfoldImage<T, T>(                                                                              \
        route.api, route.dst, route.src,                                                                     \
        {kUnused, 0,     0,         channels,  columns,    rows,  firstColumn, firstRow, stepW,  stepH,      \
         sizeW,   sizeH, dilationW, dilationH, transposes, false, {},          widerW,   widerH, rightMap}); \
  }
ASCTWIN_C_IMAGE_LOAD(asc_copy_l12l0a, L0A)
ASCTWIN_C_IMAGE_LOAD(asc_copy_l12l0b, L0B)
#undef ASCTWIN_C_IMAGE_LOAD

#if __NPU_ARCH__ == 3510
// Its strides go from start to start, and count blocks as its length does.
ASCTWIN_INLINE void asc_copy_gm2l1(void* dst, const void* src, uint32_t bursts, uint32_t blocks, uint8_t padding,
                                   uint64_t srcStep, uint32_t dstStep) {
  using namespace asctwin;
  if (padding != 0) Refuse("asc_copy_gm2l1 with a pad_func_mode is not supported yet");
  Issue(c_api::Along(c_api::ToL1("asc_copy_gm2l1", dst, src), uint64_t{blocks} * kBlockBytes,
                     {bursts, int64_t{dstStep} * kBlockBytes, static_cast<int64_t>(srcStep * kBlockBytes)}));
}

// From the lowest bits up, it has the number of matrices, and the blocks between rows, strips and matrices in L1.
ASCTWIN_INLINE void asc_set_gm2l1_nz_para(uint64_t packed) { asctwin::CoreCubeRegisters().nzLoads = packed; }

#define ASCTWIN_C_NZ_LOAD(name, isColumnMajor)                                                                      \
  template <class T>                                                                                                \
  ASCTWIN_INLINE void name(T* dst, const T* src, uint64_t bytesPerLine,                                             \
                           asctwin::c_api::CacheHint<asc_load_l2_cache_mode> hint, uint16_t rows, uint32_t columns, \
                           uint64_t bytesPerMatrix, bool hasSmallC0) {                                              \
    using namespace asctwin;                                                                                        \
    if (hasSmallC0) Refuse(#name " with smallc0_en is not supported yet");                                          \
    const auto part = [](int i) { return static_cast<uint16_t>(CoreCubeRegisters().nzLoads >> 16 * i); };           \
    const auto route = Hinted(c_api::ToL1(#name, dst, src), hint);                                                  \
    const MatrixView stored = RowMajor(route.src, MovedTypeOf<T, true>(), (isColumnMajor) ? columns : rows,         \
                                       (isColumnMajor) ? rows : columns, bytesPerLine / sizeof(T));                 \
    CopyToFractals<T>(                                                                                              \
        #name, route.dst, (isColumnMajor) ? stored.Transposed() : stored,                                           \
        AscendC::Nd2NzParams(0, rows, columns, 0, 0, part(2), part(1), part(3) * kBlockBytes / sizeof(T)), part(0), \
        bytesPerMatrix / sizeof(T));                                                                                \
  }                                                                                                                 \
  ASCTWIN_C_WITH_SYNC(name)
ASCTWIN_C_NZ_LOAD(asc_copy_gm2l1_nd2nz, false)
ASCTWIN_C_NZ_LOAD(asc_copy_gm2l1_dn2nz, true)
#undef ASCTWIN_C_NZ_LOAD

#define ASCTWIN_C_FRACTAL_LOAD(name, memory, transposes)                                                           \
  template <class T>                                                                                               \
  ASCTWIN_INLINE void name(T* dst, const T* src, uint16_t mStart, uint16_t kStart, uint8_t mCount, uint8_t kCount, \
                           int16_t srcStep, uint16_t dstStep) {                                                    \
    asctwin::c_api::LoadAlong<T>(                                                                                  \
        asctwin::c_api::FromL1(#name, asctwin::OnChip::memory, dst, src),                                          \
        AscendC::LoadData2DParamsV2(mStart, kStart, mCount, kCount, srcStep, dstStep, transposes, 0));             \
  }                                                                                                                \
  ASCTWIN_C_WITH_SYNC(name)
// `dst` is the address of the matrix that the scales belong to, divided by 16.
#define ASCTWIN_C_OPERAND_LOADS(name, memory)                                                                    \
  ASCTWIN_C_FRACTAL_LOAD(name, memory, false)                                                                    \
  ASCTWIN_C_FRACTAL_LOAD(name##_transpose, memory, true)                                                         \
  ASCTWIN_INLINE void name##_mx(uint64_t dst, const void* src, uint16_t xStart, uint16_t yStart, uint8_t xCount, \
                                uint8_t yCount, uint16_t srcStep, uint16_t dstStep) {                            \
    asctwin::LoadScalesBeside(#name "_mx", asctwin::OnChip::memory, dst, src,                                    \
                              {xStart, yStart, xCount, yCount, srcStep, dstStep});                               \
  }                                                                                                              \
  ASCTWIN_C_WITH_SYNC(name##_mx)
ASCTWIN_C_OPERAND_LOADS(asc_copy_l12l0a, L0A)
ASCTWIN_C_OPERAND_LOADS(asc_copy_l12l0b, L0B)
#undef ASCTWIN_C_OPERAND_LOADS
#undef ASCTWIN_C_FRACTAL_LOAD

template <class T>
ASCTWIN_INLINE void asc_copy_l12l0b_trans(T* dst, const T* src, uint16_t first, uint8_t repeats, uint16_t srcStep,
                                          uint16_t dstGap, uint16_t dstFractalGap, uint16_t srcFractalGap) {
  const auto route = asctwin::c_api::FromL1("asc_copy_l12l0b_trans", asctwin::OnChip::L0B, dst, src);
  asctwin::LoadTransposed<T>(
      route.api, route.dst, route.src,
      AscendC::LoadData2dTransposeParamsV2{first, repeats, srcStep, dstGap, dstFractalGap, srcFractalGap});
}

ASCTWIN_INLINE void asc_copy_ub2l1(void* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  using namespace asctwin;
  c_api::CopyBursts(c_api::ToCube("asc_copy_ub2l1", OnChip::L1, dst, LocalPlaceOf("asc_copy_ub2l1", src)), bursts,
                    blocks, srcGap, dstGap);
}
ASCTWIN_INLINE void asc_copy_ub2l1(void* dst, const void* src, uint32_t bytes) {
  asc_copy_ub2l1(dst, src, 1, bytes / asctwin::kBlockBytes, 0, 0);
}
ASCTWIN_INLINE void asc_copy_l12ub(void* dst, const void* src, bool subBlock, uint16_t bursts, uint16_t blocks,
                                   uint16_t srcGap, uint16_t dstGap) {
  using namespace asctwin;
  constexpr const char* kApi = "asc_copy_l12ub";
  constexpr int64_t kBlock = kBlockBytes;
  CopyInstruction copy =
      c_api::Along({kApi, LocalPlaceOf(kApi, dst), CubePlaceOf(kApi, OnChip::L1, src)}, blocks * kBlock,
                   {bursts, (blocks + dstGap) * kBlock, (blocks + srcGap) * kBlock});
  copy.subBlock = subBlock;
  Issue(copy);
}
ASCTWIN_C_WITH_SYNC(asc_copy_ub2l1)
ASCTWIN_C_WITH_SYNC(asc_copy_l12ub)
#else
ASCTWIN_INLINE void asc_set_l13d_size(uint64_t bytes) { AscendC::SetLoadDataBoundary(bytes); }

// With typed pointers, the same four numbers are those of a load of fractals.
ASCTWIN_INLINE void asc_copy_gm2l1(void* dst, void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  asctwin::c_api::CopyBursts(asctwin::c_api::ToL1("asc_copy_gm2l1", dst, src), bursts, blocks, srcGap, dstGap);
}
ASCTWIN_INLINE void asc_copy_gm2l1(void* dst, const void* src, uint32_t bytes) {
  asctwin::c_api::CopyWholeBlocks<void>(asctwin::c_api::ToL1("asc_copy_gm2l1", dst, src), bytes);
}
ASCTWIN_INLINE void asc_copy_l12gm(void* dst, const void* src, uint16_t bursts, uint16_t blocks, uint16_t srcGap,
                                   uint16_t dstGap) {
  using namespace asctwin;
  c_api::CopyBursts({"asc_copy_l12gm", GlobalPlaceOf(dst), CubePlaceOf("asc_copy_l12gm", OnChip::L1, src)}, bursts,
                    blocks, srcGap, dstGap);
}
template <class T>
ASCTWIN_INLINE void asc_copy_gm2l1_nd2nz(T* dst, const T* src, uint16_t matrices, uint16_t rows, uint16_t columns,
                                         uint16_t srcMatrixStep, uint16_t srcRowStep, uint16_t dstStripStep,
                                         uint16_t dstRowStep, uint16_t dstMatrixStep) {
  using namespace asctwin;
  const c_api::Route route = c_api::ToL1("asc_copy_gm2l1_nd2nz", dst, src);
  CopyToFractals<T>(route.api, route.dst, RowMajor(route.src, MovedTypeOf<T, true>(), rows, columns, srcRowStep),
                    AscendC::Nd2NzParams(0, rows, columns, 0, 0, dstStripStep, dstRowStep, dstMatrixStep), matrices,
                    srcMatrixStep);
}
ASCTWIN_INLINE void asc_copy_l12l0b_sparse(int8_t* dst, const int8_t* src, const void* index, uint16_t first,
                                           uint8_t count) {
  using namespace asctwin;
  const c_api::Route route = c_api::FromL1("asc_copy_l12l0b_sparse", OnChip::L0B, dst, src);
  LoadSparseFractals(route.api, route.dst, route.src, CubePlaceOf(route.api, OnChip::L1, index), first, count);
}

#define ASCTWIN_C_FRACTAL_LOAD(name, route)                                                                      \
  template <class T>                                                                                             \
  ASCTWIN_INLINE void name(T* dst, T* src, uint16_t first, uint8_t repeats, uint16_t srcStep, uint16_t dstGap) { \
    using namespace asctwin;                                                                                     \
    c_api::LoadAlong<T>(route, AscendC::LoadData2DParams(first, repeats, srcStep, 0, dstGap, false, 0));         \
  }
#define ASCTWIN_C_OPERAND_LOADS(l0, memory)                                                                            \
  ASCTWIN_C_FRACTAL_LOAD(asc_copy_gm2##l0, c_api::ToCube("asc_copy_gm2" #l0, OnChip::memory, dst, GlobalPlaceOf(src))) \
  ASCTWIN_C_FRACTAL_LOAD(asc_copy_l12##l0, c_api::FromL1("asc_copy_l12" #l0, OnChip::memory, dst, src))                \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE void asc_copy_l12##l0##_trans(T* dst, const T* src, uint16_t first, uint8_t repeats,                  \
                                               uint16_t srcStep, uint16_t dstGap, bool descends,                       \
                                               uint16_t dstFractalGap) {                                               \
    const auto route = asctwin::c_api::FromL1("asc_copy_l12" #l0 "_trans", asctwin::OnChip::memory, dst, src);         \
    asctwin::LoadTransposed<T>(                                                                                        \
        route.api, route.dst, route.src,                                                                               \
        AscendC::LoadData2dTransposeParams(first, repeats, srcStep, dstGap, dstFractalGap, descends));                 \
  }                                                                                                                    \
  template <class T, class Value>                                                                                      \
  ASCTWIN_INLINE void asc_fill_##l0(T* dst, Value value, const asc_fill_value_config& config) {                        \
    asctwin::c_api::FillAt("asc_fill_" #l0, asctwin::OnChip::memory, dst, value, config);                              \
  }                                                                                                                    \
  ASCTWIN_C_WITH_SYNC(asc_copy_gm2##l0)                                                                                \
  ASCTWIN_C_WITH_SYNC(asc_copy_l12##l0)                                                                                \
  ASCTWIN_C_WITH_SYNC(asc_fill_##l0)
ASCTWIN_C_FRACTAL_LOAD(asc_copy_gm2l1, c_api::ToL1("asc_copy_gm2l1", dst, src))
ASCTWIN_C_OPERAND_LOADS(l0a, L0A)
ASCTWIN_C_OPERAND_LOADS(l0b, L0B)
#undef ASCTWIN_C_OPERAND_LOADS
#undef ASCTWIN_C_FRACTAL_LOAD

ASCTWIN_C_WITH_SYNC(asc_copy_l12gm)
ASCTWIN_C_WITH_SYNC(asc_copy_gm2l1_nd2nz)
ASCTWIN_C_WITH_SYNC(asc_copy_l12l0a_trans)
ASCTWIN_C_WITH_SYNC(asc_copy_l12l0b_sparse)
#endif

ASCTWIN_C_WITH_SYNC(asc_copy_gm2l1)
ASCTWIN_C_WITH_SYNC(asc_copy_l12bt)
ASCTWIN_C_WITH_SYNC(asc_copy_l12fb)
ASCTWIN_C_WITH_SYNC(asc_copy_l12l0b_trans)
ASCTWIN_C_WITH_SYNC(asc_fill_l1)
