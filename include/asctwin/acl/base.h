/* The types and codes of the acl API. Compiles as C and as C++14. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#ifndef __cplusplus
#include <stdbool.h>
#endif

#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))

typedef int aclError;
typedef void* aclrtStream;
typedef void* aclrtEvent;
typedef void* aclrtContext;
typedef uint16_t aclFloat16;

/* Host code for Ascend is often written on Arm, where this type is built in. So it is in clang. */
#if defined(__x86_64__) && !defined(__clang__) && defined(__FLT16_MAX__)
__extension__ typedef _Float16 __fp16;
#endif

/* Programs start an `auto` variable with one of these, and then assign any code to it. */
#ifdef __cplusplus
constexpr int ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_RT_SUCCESS = 0;
#else
enum { ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_RT_SUCCESS = 0 };
#endif

/* An enumeration, so that the values are constant expressions in C too. */
enum {
  ACL_ERROR_INVALID_PARAM = 100000,
  ACL_ERROR_UNINITIALIZE,
  ACL_ERROR_REPEAT_INITIALIZE,
  ACL_ERROR_INVALID_FILE,
  ACL_ERROR_REPEAT_FINALIZE = 100037,
  ACL_ERROR_RT_PARAM_INVALID = 107000,
  ACL_ERROR_RT_INVALID_DEVICEID,
  ACL_ERROR_RT_CONTEXT_NULL,
  ACL_ERROR_RT_STREAM_CONTEXT,
  ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID = 107006,
  ACL_ERROR_RT_STREAM_SUBSCRIBE = 107011,
  ACL_ERROR_RT_THREAD_SUBSCRIBE,
  ACL_ERROR_RT_WAIT_TIMEOUT = 107019,
  ACL_ERROR_RT_SYSPARAMOPT_NOT_SET = 107021,
  ACL_ERROR_RT_STREAM_UNJOINED = 107025,
  ACL_ERROR_RT_MODEL_CAPTURED,
  ACL_ERROR_RT_STREAM_CAPTURED,
  ACL_ERROR_RT_STREAM_NOT_CAPTURED = 107029,
  ACL_ERROR_BAD_ALLOC = 200000,
  ACL_ERROR_API_NOT_SUPPORT,
  ACL_ERROR_INVALID_DEVICE,
  ACL_ERROR_RT_FEATURE_NOT_SUPPORT = 207000,
  ACL_ERROR_RT_MEMORY_ALLOCATION,
  ACL_ERROR_RT_RESOURCE_ALLOC_FAIL = 207005,
  ACL_ERROR_RT_NO_EVENT_RESOURCE = 207007,
  ACL_ERROR_INTERNAL_ERROR = 500000,
  ACL_ERROR_FAILURE,
  ACL_ERROR_RT_REPORT_TIMEOUT = 507012,
  ACL_ERROR_RT_AICORE_TIMEOUT = 507014,
  ACL_ERROR_RT_AICORE_EXCEPTION,
  ACL_ERROR_RT_VECTOR_CORE_TIMEOUT = 507034,
  ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
  ACL_ERROR_RT_STREAM_SYNC_TIMEOUT = 507046
};

typedef enum {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT,
  ACL_FLOAT16,
  ACL_INT8,
  ACL_INT32,
  ACL_UINT8,
  ACL_INT16 = 6,
  ACL_UINT16,
  ACL_UINT32,
  ACL_INT64,
  ACL_UINT64,
  ACL_DOUBLE,
  ACL_BOOL,
  ACL_STRING,
  ACL_COMPLEX64 = 16,
  ACL_COMPLEX128,
  ACL_BF16 = 27,
  ACL_INT4 = 29,
  ACL_UINT1,
  ACL_COMPLEX32 = 33,
  ACL_HIFLOAT8,
  ACL_FLOAT8_E5M2,
  ACL_FLOAT8_E4M3FN,
  ACL_FLOAT8_E8M0,
  ACL_FLOAT6_E3M2,
  ACL_FLOAT6_E2M3,
  ACL_FLOAT4_E2M1,
  ACL_FLOAT4_E1M2
} aclDataType;

typedef enum {
  ACL_FORMAT_UNDEFINED = -1,
  ACL_FORMAT_NCHW,
  ACL_FORMAT_NHWC,
  ACL_FORMAT_ND,
  ACL_FORMAT_NC1HWC0,
  ACL_FORMAT_FRACTAL_Z,
  ACL_FORMAT_NC1HWC0_C04 = 12,
  ACL_FORMAT_HWCN = 16,
  ACL_FORMAT_NDHWC = 27,
  ACL_FORMAT_FRACTAL_NZ = 29,
  ACL_FORMAT_NCDHW,
  ACL_FORMAT_NDC1HWC0 = 32,
  ACL_FRACTAL_Z_3D,
  ACL_FORMAT_NC = 35,
  ACL_FORMAT_NCL = 47,
  ACL_FORMAT_FRACTAL_NZ_C0_16 = 50,
  ACL_FORMAT_FRACTAL_NZ_C0_32,
  ACL_FORMAT_FRACTAL_NZ_C0_2,
  ACL_FORMAT_FRACTAL_NZ_C0_4,
  ACL_FORMAT_FRACTAL_NZ_C0_8
} aclFormat;

#ifdef __cplusplus
extern "C" {
#endif

aclError aclInit(const char* configPath);
aclError aclFinalize(void);
/* Why the calling thread's last failed call failed, or null. Reading it clears it. */
const char* aclGetRecentErrMsg(void);
const char* aclrtGetSocName(void);
size_t aclDataTypeSize(aclDataType type);
float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);

#ifdef __cplusplus
}
#endif
