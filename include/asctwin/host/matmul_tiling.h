// The classes that tile a Matmul. Their tilings fit the chip, but need not be those that the vendor's would choose.
#pragma once

#include "asctwin/host/high_level_tiling.h"
#include "asctwin/host/platform.h"

namespace matmul_tiling {

// clang-format off
enum class DataType : int32_t {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
  DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_BF16 = 27, DT_BFLOAT16 = 27, DT_UNDEFINED = 28,
  DT_INT4 = 29, DT_HIFLOAT8 = 34, DT_FLOAT8_E5M2 = 35, DT_FLOAT8_E4M3FN = 36, DT_FLOAT8_E8M0 = 37, DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2 = 41, DT_MAX,
};
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

// The vendor's tiling library has this name for a scalar that a kernel takes as a half.
using half = double;

struct SysTilingTempBufSize {
  int32_t ubSize = 0;
  int32_t l1Size = 0;
  int32_t l0cSize = 0;
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0;
  uint64_t l0CSize = 0;
  uint64_t ubSize = 0;
  uint64_t l0ASize = 0;
  uint64_t l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool byVector = false)
      : mmConfigType(type), enableL1CacheUB(cachesUb), scheduleType(schedule), traverse(order), enVecND2NZ(byVector) {}
  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

}  // namespace matmul_tiling

namespace asctwin {

// What the setters have been told. A size of -1 is left to tiling.
struct MatmulWishes {
  struct Sizes {
    int32_t m = -1, n = -1, k = -1;
  };
  struct Matrix {
    matmul_tiling::TPosition position = matmul_tiling::TPosition::GM;
    matmul_tiling::CubeFormat format = matmul_tiling::CubeFormat::ND;
    matmul_tiling::DataType type = matmul_tiling::DataType::DT_FLOAT16;
    bool isTransposed = false;
  };

  int64_t l1Bytes, l0aBytes, l0bBytes, l0cBytes, ubBytes, biasTableBytes;
  Matrix a = {}, b = {}, c = {}, bias = {};
  Sizes shape = {}, single = {}, mostSingle = {}, leastSingle = {}, singleUnit = {}, base = {}, mostBase = {},
        leastBase = {};
  int32_t cores = 1;
  bool splitsDepth = false;
  bool hasScales = false;
  bool isSparse = false;
  AscendC::tiling::TCubeTiling given = {};  // The fields that the setters decide by themselves.
};

}  // namespace asctwin

namespace matmul_tiling {

// Each setter returns 0, or -1 for a value that it does not take.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);

  int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
    return Set(wishes_.a, {position, format, type, isTransposed});
  }
  int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool isTransposed = false) {
    return Set(wishes_.b, {position, format, type, isTransposed});
  }
  int32_t SetCType(TPosition position, CubeFormat format, DataType type) {
    return Set(wishes_.c, {position, format, type});
  }
  int32_t SetBiasType(TPosition position, CubeFormat format, DataType type) {
    return Set(wishes_.bias, {position, format, type});
  }
  int32_t SetScaleAType(TPosition, CubeFormat, bool = false) { return Set(wishes_.hasScales, true); }
  int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return Set(wishes_.hasScales, true); }
  int32_t SetMadType(MatrixMadType type) { return Set(wishes_.hasScales, type == MatrixMadType::MXMODE); }
  int32_t SetSparse(bool isSparse = false) { return Set(wishes_.isSparse, isSparse); }
  int32_t EnableBias(bool hasBias = false) { return Set(wishes_.given.isBias, hasBias ? 1 : 0); }
  int32_t SetBias(bool hasBias = false) { return EnableBias(hasBias); }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Set(wishes_.shape, {m, n, k}); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t ofA, int32_t ofB, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t count) { return Set(wishes_.given.BatchNum, count); }

  int32_t SetFixSplit(int32_t m = -1, int32_t n = -1, int32_t k = -1);
  int32_t SetSplitRange(int32_t mostM = -1, int32_t mostN = -1, int32_t mostK = -1, int32_t leastM = -1,
                        int32_t leastN = -1, int32_t leastK = -1) {
    wishes_.leastBase = {leastM, leastN, leastK};
    return Set(wishes_.mostBase, {mostM, mostN, mostK});
  }
  int32_t SetBufferSpace(int32_t l1 = -1, int32_t l0c = -1, int32_t ub = -1, int32_t biasTable = -1);
  int32_t SetTraverse(MatrixTraverse order) {
    return Set(wishes_.given.iterateOrder, order == MatrixTraverse::FIRSTN ? 1 : 0);
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }
  void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool byVector = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, cachesUb, schedule, order, byVector));
  }
  // These do not change a tiling here.
  int32_t SetDequantType(DequantType) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  bool EnableL1BankConflictOptimise() { return false; }

  // -1 if there is no tiling, and the log then says why.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling);
  int64_t GetTiling(optiling::TCubeTiling& tiling);
  int32_t GetBaseM() const { return found_.baseM; }
  int32_t GetBaseN() const { return found_.baseN; }
  int32_t GetBaseK() const { return found_.baseK; }

 protected:
  template <class T>
  static int32_t Set(T& field, const std::common_type_t<T>& value) {
    field = value;
    return 0;
  }

  asctwin::MatmulWishes wishes_;
  AscendC::tiling::TCubeTiling found_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t cores) { return cores > 0 ? Set(wishes_.cores, cores) : -1; }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) { return Set(wishes_.single, {m, n, k}); }
  int32_t SetSingleRange(int32_t mostM = -1, int32_t mostN = -1, int32_t mostK = -1, int32_t leastM = -1,
                         int32_t leastN = -1, int32_t leastK = -1) {
    wishes_.leastSingle = {leastM, leastN, leastK};
    return Set(wishes_.mostSingle, {mostM, mostN, mostK});
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return Set(wishes_.singleUnit, {m, n, k}); }
  void EnableMultiCoreSplitK(bool splits) { wishes_.splitsDepth = splits; }
  void SetSplitK(bool splits) { EnableMultiCoreSplitK(splits); }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
  int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across) const;
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t GetCoreNum(int32_t& cores, int32_t& down, int32_t& across, int32_t& batchesDown,
                     int32_t& batchesAcross) const {
    cores = down = across = batchesDown = batchesAcross = 1;
    return 0;
  }
};

}  // namespace matmul_tiling

// How much of each memory a Matmul with this tiling takes.
#define ASCTWIN_TEMPORARY_SIZES(Name)                                                                               \
  inline int32_t Name(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) {                  \
    sizes = {tiling.get_transLength(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()};                        \
    return 0;                                                                                                       \
  }                                                                                                                 \
  inline int32_t Name##V2(const AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes) { \
    sizes = {tiling.transLength, tiling.shareL1Size, tiling.shareL0CSize};                                          \
    return 0;                                                                                                       \
  }
ASCTWIN_TEMPORARY_SIZES(MatmulGetTmpBufSize)
ASCTWIN_TEMPORARY_SIZES(MultiCoreMatmulGetTmpBufSize)
ASCTWIN_TEMPORARY_SIZES(BatchMatmulGetTmpBufSize)
#undef ASCTWIN_TEMPORARY_SIZES
