// The ASCRT_ constants of SIMT code.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): M_PI and its kin are not standard C++

#include "asctwin/numerics/float16.h"

#define ASCRT_ZERO_FP16 (::asctwin::Half(0))
#define ASCRT_NEG_ZERO_FP16 (-ASCRT_ZERO_FP16)
#define ASCRT_ONE_FP16 (::asctwin::Half(1))
#define ASCRT_MIN_DENORM_FP16 (::asctwin::Half::FromBits(1))
#define ASCRT_MAX_NORMAL_FP16 (::asctwin::Half::FromBits(::asctwin::Half::kInfinity - 1))
#define ASCRT_INF_FP16 (::asctwin::Half::FromBits(::asctwin::Half::kInfinity))
#define ASCRT_NAN_FP16 (::asctwin::Half::FromBits(0x7FFF))

#define ASCRT_ZERO_BF16 (::asctwin::BFloat16(0))
#define ASCRT_NEG_ZERO_BF16 (-ASCRT_ZERO_BF16)
#define ASCRT_ONE_BF16 (::asctwin::BFloat16(1))
#define ASCRT_MIN_DENORM_BF16 (::asctwin::BFloat16::FromBits(1))
#define ASCRT_MAX_NORMAL_BF16 (::asctwin::BFloat16::FromBits(::asctwin::BFloat16::kInfinity - 1))
#define ASCRT_INF_BF16 (::asctwin::BFloat16::FromBits(::asctwin::BFloat16::kInfinity))
#define ASCRT_NAN_BF16 (::asctwin::BFloat16::FromBits(0x7FFF))

#define ASCRT_ZERO_F 0.0F
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_ONE_F 1.0F
#define ASCRT_MIN_DENORM_F __FLT_DENORM_MIN__
#define ASCRT_MAX_NORMAL_F __FLT_MAX__
#define ASCRT_NORM_HUGE_F __FLT_MAX__
#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("0x3FFFFF")

#define ASCRT_THIRD_F (1.0F / 3)
#define ASCRT_SQRT_TWO_F static_cast<float>(M_SQRT2)
#define ASCRT_SQRT_HALF_F static_cast<float>(M_SQRT1_2)
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F static_cast<float>(M_SQRT1_2 - ASCRT_SQRT_HALF_HI_F)
#define ASCRT_PI_F static_cast<float>(M_PI)
#define ASCRT_PIO2_F static_cast<float>(M_PI / 2)
#define ASCRT_PIO4_F static_cast<float>(M_PI / 4)
#define ASCRT_3PIO4_F static_cast<float>(3 * M_PI / 4)
#define ASCRT_2_OVER_PI_F static_cast<float>(2 / M_PI)
#define ASCRT_SQRT_2_OVER_PI_F static_cast<float>(M_2_SQRTPI / M_SQRT2)
#define ASCRT_L2E_F static_cast<float>(M_LOG2E)
#define ASCRT_L2T_F static_cast<float>(M_LN10 / M_LN2)
#define ASCRT_LG2_F static_cast<float>(M_LN2 / M_LN10)
#define ASCRT_LGE_F static_cast<float>(M_LOG10E)
#define ASCRT_LN2_F static_cast<float>(M_LN2)
#define ASCRT_LNT_F static_cast<float>(M_LN10)
#define ASCRT_LNPI_F 1.1447298858494002F

#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TWO_TO_126_F 0x1p126F

#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F ((1U << ASCRT_REMQUO_BITS_F) - 1)
#define ASCRT_TRIG_PLOSS_F 105615.0F
#define ASCRT_MAX_VAL_S __INT32_MAX__
#define ASCRT_MIN_VAL_S (-ASCRT_MAX_VAL_S - 1)
