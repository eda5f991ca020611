// The keywords that Ascend C adds to C++. asctwin's compiler driver includes this ahead of every source.
#pragma once

#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#endif

#include "asctwin/shims/version.h"

// While the toolchain only reads a kernel, the macros that tell it something leave marks in the text.
#ifdef ASCTWIN_PROBE
#define ASCTWIN_MARK(...) __asctwin_mark(__VA_ARGS__)
#else
#define ASCTWIN_MARK(...)
#endif

#define ASCTWIN_NOT_SUPPORTED(what) __attribute__((unavailable(what " is not supported yet")))

// The rewriter needs to see these, and takes them out afterwards.
#ifdef ASCTWIN_KEEP_KEYWORDS
#define ASCTWIN_KEYWORD(...) __VA_ARGS__
#else
#define ASCTWIN_KEYWORD(...)
#endif

#define __global__ ASCTWIN_MARK(entry) ASCTWIN_KEYWORD(__global__)
#define __aicore__ ASCTWIN_KEYWORD(__aicore__)
#define __vector__ __aicore__ ASCTWIN_KEYWORD(__vector__)
#define __callee__ __aicore__
#define __host_aicore__ __aicore__
#define __simd_vf__ ASCTWIN_KEYWORD(__simd_vf__)
#define __simd_callee__ __aicore__
// Fusing vector functions changes speed only.
#define __no_simd_vf_fusion__
#define __simt_vf__ ASCTWIN_KEYWORD(__simt_vf__)
#define __simt_callee__ ASCTWIN_KEYWORD(__simt_callee__)
#define __launch_bounds__(...) ASCTWIN_KEYWORD(__launch_bounds__(__VA_ARGS__))
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)
#define __host__
#define __cube__ __aicore__ ASCTWIN_KEYWORD(__cube__)
#define __mix__(cubeCores, vectorCores) __aicore__ ASCTWIN_KEYWORD(__mix__(cubeCores, vectorCores))
#define __kfc_workspace__ ASCTWIN_KEYWORD(__kfc_workspace__)
#define __schedmode__(mode) ASCTWIN_KEYWORD(__schedmode__(mode))
#define __forceinline__ inline __attribute__((always_inline))
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

// All memory is the host's, so pointers need no qualifier. The rewriter gives on-chip variables their place.
#define __gm__ ASCTWIN_KEYWORD(__gm__)
#define __ubuf__ ASCTWIN_KEYWORD(__ubuf__)
#define __cbuf__ ASCTWIN_KEYWORD(__cbuf__)
#define __ca__ ASCTWIN_KEYWORD(__ca__)
#define __cb__ ASCTWIN_KEYWORD(__cb__)
#define __cc__ ASCTWIN_KEYWORD(__cc__)
#define __biasbuf__ ASCTWIN_KEYWORD(__biasbuf__)
#define __fbuf__ ASCTWIN_KEYWORD(__fbuf__)
#define __local_mem__ __ubuf__
// A global variable of which each core has its own.
#define __BLOCK_LOCAL__ ASCTWIN_KEYWORD(__BLOCK_LOCAL__)
#define GM_ADDR __gm__ uint8_t*
