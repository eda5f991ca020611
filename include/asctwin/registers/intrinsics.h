// The few raw intrinsics of the compiler that operators mix into register code.
#pragma once

#include "asctwin/registers/addresses.h"
#include "asctwin/registers/masks.h"

using vector_bool = AscendC::Reg::MaskReg;

namespace asctwin {

struct PostUpdate {};
template <AscendC::Reg::MemType from, AscendC::Reg::MemType to>
struct MemoryOrder {};

}  // namespace asctwin

constexpr asctwin::PostUpdate POST_UPDATE;
constexpr auto PAT_ALL = AscendC::Reg::MaskPattern::ALL;
constexpr auto PAT_ALLF = AscendC::Reg::MaskPattern::ALLF;
constexpr auto PAT_VL1 = AscendC::Reg::MaskPattern::VL1;

#define ASCTWIN_MASKS(bits)                                                          \
  ASCTWIN_INLINE vector_bool pset_b##bits(AscendC::Reg::MaskPattern pattern) {       \
    return asctwin::lanes::MaskOf(pattern, (bits) / 8);                              \
  }                                                                                  \
  ASCTWIN_INLINE vector_bool plt_b##bits(uint32_t& remaining, asctwin::PostUpdate) { \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                      \
  }

ASCTWIN_MASKS(8)
ASCTWIN_MASKS(16)
ASCTWIN_MASKS(32)
#undef ASCTWIN_MASKS

constexpr asctwin::MemoryOrder<AscendC::Reg::MemType::VEC_STORE, AscendC::Reg::MemType::VEC_LOAD> VST_VLD;
constexpr asctwin::MemoryOrder<AscendC::Reg::MemType::VEC_LOAD, AscendC::Reg::MemType::VEC_STORE> VLD_VST;
constexpr asctwin::MemoryOrder<AscendC::Reg::MemType::VEC_STORE, AscendC::Reg::MemType::VEC_STORE> VST_VST;

template <AscendC::Reg::MemType from, AscendC::Reg::MemType to>
ASCTWIN_INLINE void mem_bar(asctwin::MemoryOrder<from, to>) {
  AscendC::Reg::LocalMemBar<from, to>();
}
