// Tiling keys that encode a kernel's template arguments. One header of the operator serves the host, where these macros
// build a table, and the kernel, where the toolchain reads them as marks.
#pragma once

#include <cstdint>

// Tiling code that includes such a header may say `using namespace AscendC`.
namespace AscendC {}

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

#define C_DT_FLOAT 0
#define C_DT_FLOAT16 1
#define C_DT_INT8 2
#define C_DT_INT32 3
#define C_DT_UINT8 4
#define C_DT_INT16 6
#define C_DT_UINT16 7
#define C_DT_UINT32 8
#define C_DT_INT64 9
#define C_DT_UINT64 10
#define C_DT_DOUBLE 11
#define C_DT_BOOL 12
#define C_DT_COMPLEX64 16
#define C_DT_BF16 27
#define C_DT_INT4 29
#define C_DT_COMPLEX32 33
#define C_DT_HIFLOAT8 34
#define C_DT_FLOAT8_E5M2 35
#define C_DT_FLOAT8_E4M3FN 36
#define C_DT_FLOAT4_E2M1 40
#define C_DT_FLOAT4_E1M2 41
#define C_FORMAT_NCHW 0
#define C_FORMAT_NHWC 1
#define C_FORMAT_ND 2
#define C_FORMAT_NDHWC 27
#define C_FORMAT_FRACTAL_NZ 29
#define C_FORMAT_NCDHW 30

#ifdef ASCTWIN_OPERATOR
#define ASCENDC_TPL_ARGS_DECL(name, ...) ASCTWIN_MARK(declared, __VA_ARGS__)
#define ASCENDC_TPL_SEL(...) ASCTWIN_MARK(selections, __VA_ARGS__)
#define ASCENDC_TPL_ARGS_SEL(...) (__VA_ARGS__)
#define ASCTWIN_TPL(kind, name, bits, ...) (kind, #name, bits, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) (Struct, "", 0, __VA_ARGS__)
#else
#include "asctwin/host/template_table.h"
#define ASCENDC_TPL_ARGS_DECL(name, ...) \
  [[maybe_unused]] static const ::asctwin::TemplateArguments asctwinDeclaredArguments { __VA_ARGS__ }
// The vendor never compiles the selections, so they may hold undefined names. They count when the kernel is built.
#define ASCENDC_TPL_SEL(...)
#define ASCTWIN_TPL(kind, name, bits, ...) \
  ::asctwin::TemplateArgument(::asctwin::TemplateArgument::Kind::kind, #name, bits, {__VA_ARGS__})
#define GET_TPL_TILING_KEY(...) ::asctwin::EncodeOrLog(asctwinDeclaredArguments, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
#endif

#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCTWIN_TPL(Type, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCTWIN_TPL(Value, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ASCTWIN_TPL(Value, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ASCTWIN_TPL(Value, name, 8, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCTWIN_TPL(Value, name, 1, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASCTWIN_TPL(Position, name, bits, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ASCTWIN_TPL(Type, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ASCTWIN_TPL(Value, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ASCTWIN_TPL(Value, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) ASCTWIN_TPL(Value, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCTWIN_TPL(Position, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ASCTWIN_TPL(Value, name, 0, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCTWIN_TPL(KernelType, , 0, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCTWIN_TPL(Deterministic, , 0, __VA_ARGS__)
