// The types and functions that the vendor's compiler has built in.
#pragma once

#include <cstdint>

#include "asctwin/abi/calls.h"
#include "asctwin/kernel/language/keywords.h"

#if __NPU_ARCH__ == 3510
#include "asctwin/kernel/language/vector_functions.h"
#include "asctwin/kernel/simt/vector_types.h"
#endif
#include "asctwin/kernel/language/rewritten.h"
#include "asctwin/numerics/small_numbers.h"

using half = asctwin::Half;
using bfloat16_t = asctwin::BFloat16;
using float16_t = half;
using float32_t = float;
using int4b_t = asctwin::Int4Pair;
using int4x2_t = asctwin::RegisterInt4Pair;
using hifloat8_t = asctwin::HiFloat8;
using fp8_e5m2_t = asctwin::Float8E5M2;
using fp8_e4m3fn_t = asctwin::Float8E4M3;
using fp8_e8m0_t = asctwin::Float8E8M0;
using fp4x2_e2m1_t = asctwin::Float4E2M1Pair;
using fp4x2_e1m2_t = asctwin::Float4E1M2Pair;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
// In L0A and L0B, these tell Mmad that the elements have scales.
struct mx_fp8_e4m3_t : fp8_e4m3fn_t {};
struct mx_fp8_e5m2_t : fp8_e5m2_t {};
// Operators only compare other types with this one, which a later chip has.
struct hifloat4x2_t;

#if __NPU_ARCH__ == 3510
namespace AscendC {
template <class T>
struct Complex {
  static constexpr auto kElementType =
      sizeof(T) == 2 ? asctwin::ElementType::Complex32 : asctwin::ElementType::Complex64;

  Complex() = default;
  template <class Real, class Imaginary = int, class = decltype(T(std::declval<Real>()))>
  constexpr Complex(Real realPart, Imaginary imaginaryPart = 0) : real(T(realPart)), imag(T(imaginaryPart)) {}

  T real;
  T imag;
};
}  // namespace AscendC
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
// A fixed underlying type, since kernels cast any integer to it.
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum class pad_t : uint8_t {
  PAD_NONE,
  PAD_MODE1,
  PAD_MODE2,
  PAD_MODE3,
  PAD_MODE4,
  PAD_MODE5,
  PAD_MODE6,
  PAD_MODE7,
  PAD_MODE8
};

ASCTWIN_INLINE void set_flag(pipe_t from, pipe_t to, int id) {
  asctwin::SetFlag({static_cast<asctwin::Pipe>(from), static_cast<asctwin::Pipe>(to)}, id);
}
ASCTWIN_INLINE void wait_flag(pipe_t from, pipe_t to, int id) {
  asctwin::WaitFlag({static_cast<asctwin::Pipe>(from), static_cast<asctwin::Pipe>(to)}, id);
}
ASCTWIN_INLINE void pipe_barrier(pipe_t pipe) { asctwin::PipeBarrier(static_cast<asctwin::Pipe>(pipe)); }

ASCTWIN_INLINE int64_t get_block_idx() { return block_idx; }
ASCTWIN_INLINE int64_t get_block_num() { return block_num; }
ASCTWIN_INLINE int64_t get_subblockid() { return asctwin::coreRole.subBlock; }
ASCTWIN_INLINE int64_t get_subblockdim() { return asctwin::coreRole.subBlocks; }

#ifndef likely
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#endif

#ifndef ASCTWIN_OPERATOR
// A program built for an architecture runs as that architecture. This comes before the program's own initialisers.
__attribute__((constructor(101))) static void AscTwinNoteArchitecture() {
  asctwin::NoteProgramArchitecture(__NPU_ARCH__);
}
#endif
