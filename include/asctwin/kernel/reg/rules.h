// The rules that several register APIs share. Those that depend on a value exist only in the checked build.
#pragma once

#include "asctwin/abi/vector_functions.h"
#include "asctwin/kernel/reg/types.h"

namespace asctwin::lanes {

// A call need not state the element type, but one that does must state the registers' own.
template <class Stated, class U>
constexpr bool kStatesItsType =
    std::is_same_v<Stated, AscendC::Reg::DefaultType> || std::is_same_v<Stated, typename U::ActualT>;

template <class U>
constexpr bool Holds(TypeSet types) {
  return (SetOf(ElementTypeOf<typename U::ActualT>()) & types) != 0;
}

// Whether the registers V can index the memory from which the registers U are gathered, or to which they are scattered.
template <class U, class V>
constexpr bool CanIndex() {
  constexpr size_t kBytes = sizeof(typename U::ActualT);
  if (kBytes == 8) return Holds<V>(types::kU32) || (Holds<V>(types::kU64) && V::REG_NUM >= U::REG_NUM);
  return Holds<V>(kBytes == 4 ? types::kU32 : types::kU16);
}

ASCTWIN_INLINE void CheckDistinct(const void* first, const void* second, const char* rule) {
  if constexpr (kCheckedBuild) {
    if (first == second) NoticeRule(FaultKind::BadArgument, Severity::Error, rule);
  }
}

// For a form that the reference calls unsupported, although the vendor's compiler takes it.
template <bool kIsUsed>
ASCTWIN_INLINE void WarnOfUnsupported(const char* rule) {
  if constexpr (kCheckedBuild && kIsUsed) NoticeRule(FaultKind::BadArgument, Severity::Warning, rule);
}

}  // namespace asctwin::lanes
