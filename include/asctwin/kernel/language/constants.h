// The enumerations and sizes that the kernel API is written in.
#pragma once

#include <cstdint>

#include "asctwin/abi/architecture.h"
#include "asctwin/kernel/language/builtins.h"
// This comes second, since it asks whether it is part of a kernel.
#include "asctwin/kernel/language/block_sizes.h"

namespace asctwin {
// The architecture that this source is compiled for.
constexpr Architecture kArchitecture = *ArchitectureNumbered(__NPU_ARCH__);
}  // namespace asctwin

namespace AscendC {

using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t, ::hifloat8_t, ::int4b_t, ::int4x2_t;
using ::mx_fp8_e4m3_t, ::mx_fp8_e5m2_t;

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN = CAST_RINT,
  UNKNOWN = 0xFF,
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class MaskMode : uint8_t { NORMAL, COUNTER };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

constexpr uint16_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;
constexpr int32_t DEFAULT_C0_SIZE = ONE_BLK_SIZE;
constexpr int32_t DEFAULT_BLOCK_SIZE = asctwin::kRepeatBytes;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = asctwin::kRepeatBytes;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr uint8_t PAD_SIZE = 4;
constexpr uint8_t HALF_FACTOR = 2;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr int32_t B16_BYTE_SIZE = 2;
constexpr int32_t B32_BYTE_SIZE = 4;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B16_BYTE_SIZE;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = ONE_BLK_SIZE / B32_BYTE_SIZE;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B16_BYTE_SIZE;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = ONE_REPEAT_BYTE_SIZE / B32_BYTE_SIZE;
constexpr uint8_t ONE_BLK_HALF_NUM = B16_DATA_NUM_PER_BLOCK;
constexpr uint8_t ONE_BLK_FLOAT_NUM = B32_DATA_NUM_PER_BLOCK;
constexpr uint64_t FULL_MASK = ~0ULL;
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};
constexpr int K_MAX_DIM = 8;
constexpr uint32_t RESERVED_WORKSPACE = 16 << 20;
constexpr uint32_t TOTAL_UB_SIZE = asctwin::kArchitecture.ubBytes;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = TOTAL_UB_SIZE - asctwin::kArchitecture.selectUbBytes;
constexpr uint32_t TOTAL_L1_SIZE = asctwin::kArchitecture.l1Bytes;
constexpr uint32_t TOTAL_L0A_SIZE = asctwin::kArchitecture.l0abBytes;
constexpr uint32_t TOTAL_L0B_SIZE = asctwin::kArchitecture.l0abBytes;
constexpr uint32_t TOTAL_L0C_SIZE = asctwin::kArchitecture.l0cBytes;
constexpr uint32_t VECTOR_REG_WIDTH = asctwin::kRepeatBytes;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

}  // namespace AscendC

#ifdef __DAV_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
