// The few raw intrinsics of the compiler that operators mix into register code.
#pragma once

#include "asctwin/kernel/reg/addresses.h"
#include "asctwin/kernel/reg/masks.h"
#include "asctwin/kernel/reg/rearrange.h"

using vector_bool = AscendC::Reg::MaskReg;

namespace asctwin {

struct PostUpdate {};

}  // namespace asctwin

constexpr asctwin::PostUpdate POST_UPDATE;

enum Pat {
  PAT_ALL,
  PAT_VL1,
  PAT_VL2,
  PAT_VL3,
  PAT_VL4,
  PAT_VL8,
  PAT_VL16,
  PAT_VL32,
  PAT_VL64,
  PAT_VL128,
  PAT_M3,
  PAT_M4,
  PAT_H,
  PAT_Q,
  PAT_ALLF = 15
};

#define ASCTWIN_MASKS(bits)                                                                     \
  ASCTWIN_INLINE vector_bool pset_b##bits(Pat pattern) {                                        \
    return asctwin::lanes::MaskOf(static_cast<AscendC::Reg::MaskPattern>(pattern), (bits) / 8); \
  }                                                                                             \
  ASCTWIN_INLINE vector_bool plt_b##bits(uint32_t& remaining, asctwin::PostUpdate) {            \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                                 \
  }

ASCTWIN_MASKS(8)
ASCTWIN_MASKS(16)
ASCTWIN_MASKS(32)
#undef ASCTWIN_MASKS

constexpr std::integral_constant<AscendC::Reg::MaskMergeMode, AscendC::Reg::MaskMergeMode::ZEROING> MODE_ZEROING;
constexpr std::integral_constant<AscendC::Reg::MaskMergeMode, AscendC::Reg::MaskMergeMode::MERGING> MODE_MERGING;

template <class Register, class Value, class Mode>
ASCTWIN_INLINE void vdup(Register& dst, Value value, const vector_bool& mask, Mode) {
  AscendC::Reg::Duplicate<AscendC::Reg::DefaultType, Mode::value>(dst, value, mask);
}

enum MEM_TYPE {
  VV_ALL,
  VST_VLD,
  VLD_VST,
  VST_VST,
  VS_ALL,
  VST_LD,
  VLD_ST,
  VST_ST,
  SV_ALL,
  ST_VLD,
  LD_VST,
  ST_VST,
  SS_ALL,
  ST_LD,
  LD_ST,
  ST_ST
};

// As for LocalMemBar, the checker follows only those between vector accesses.
ASCTWIN_INLINE void mem_bar(MEM_TYPE type) {
  if constexpr (asctwin::kCheckedBuild) {
    const bool all = type == VV_ALL;
    asctwin::AnnounceMemoryBarrier({all || type == VST_VLD, all || type == VLD_VST, all || type == VST_VST});
  }
}
