// Marks in the compiled code, from which the toolchain learns what a kernel needs where no call shows that. A mark is a
// relocation that changes nothing, so it costs no instruction, and it goes wherever the compiler takes its code.
#pragma once

#include "asctwin/abi/instructions.h"

#define ASCTWIN_NEEDS_AIC "asctwinNeedsAic"
#define ASCTWIN_NEEDS_AIV "asctwinNeedsAiv"
#define ASCTWIN_MARK_CODE(symbol) asm volatile(".weak " symbol "\n.reloc ., BFD_RELOC_NONE, " symbol)

namespace asctwin {

ASCTWIN_INLINE void MarkNeedsAic() { ASCTWIN_MARK_CODE(ASCTWIN_NEEDS_AIC); }
ASCTWIN_INLINE void MarkNeedsAiv() { ASCTWIN_MARK_CODE(ASCTWIN_NEEDS_AIV); }

template <OnChip kMemory>
ASCTWIN_INLINE void MarkUseOf() {
  if constexpr (kMemory == OnChip::UB) MarkNeedsAiv();
}

}  // namespace asctwin
