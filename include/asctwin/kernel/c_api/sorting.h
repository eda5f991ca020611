// Sorting, merging and transposing in the UB, which the 950 does on pointers too.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/kernel/c_api/core.h"
#include "asctwin/kernel/vector/sort.h"

constexpr uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = asctwin::MergeInstruction::kLists;

template <class T>
ASCTWIN_INLINE void asc_bitsort(T* dst, const T* scores, const uint32_t* indices, int32_t repeats) {
  ASCTWIN_REQUIRE_TYPE("asc_bitsort", T, kFloats, kFloats)
  using asctwin::LocalPlaceOf;
  constexpr const char* kApi = "asc_bitsort";
  Issue(asctwin::SortInstruction{kApi, asctwin::ElementTypeOf<T>(), LocalPlaceOf(kApi, dst), LocalPlaceOf(kApi, scores),
                                 LocalPlaceOf(kApi, indices), repeats});
}

template <class T>
ASCTWIN_INLINE void asc_mrgsort4(T* dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1,
                                 uint16_t length2, uint16_t length3, bool stopsWhenOneEnds, uint8_t validBits) {
  ASCTWIN_REQUIRE_TYPE("asc_mrgsort4", T, kFloats, kFloats)
  constexpr const char* kApi = "asc_mrgsort4";
  asctwin::MergeInstruction merge{kApi,
                                  asctwin::ElementTypeOf<T>(),
                                  asctwin::LocalPlaceOf(kApi, dst),
                                  {},
                                  {length0, length1, length2, length3},
                                  validBits,
                                  repeats,
                                  stopsWhenOneEnds};
  // A kernel need not set the pointers of the lists that it does not merge.
  for (uint32_t i = 0; i < ASC_C_API_MRGSORT_ELEMENT_LEN; ++i) {
    if ((validBits >> i & 1) != 0) merge.lists[i] = asctwin::LocalPlaceOf(kApi, lists[i]);
  }
  Issue(merge);
}

#if __NPU_ARCH__ != 3510
// How many records the last merge took from each list.
ASCTWIN_INLINE void asc_get_vms4_sr(uint16_t* merged) {
  AscendC::GetMrgSortResult(merged[0], merged[1], merged[2], merged[3]);
}
#endif

template <class T>
ASCTWIN_INLINE void asc_transpose(T* dst, const T* src) {
  ASCTWIN_REQUIRE_TYPE("asc_transpose", T, kInts16, kInts16)
  constexpr const char* kApi = "asc_transpose";
  Issue(asctwin::TransposeInstruction{kApi, asctwin::ElementTypeOf<T>(), asctwin::LocalPlaceOf(kApi, dst),
                                      asctwin::LocalPlaceOf(kApi, src), 1, 16, 16});
}

ASCTWIN_C_WITH_SYNC(asc_bitsort)
ASCTWIN_C_WITH_SYNC(asc_mrgsort4)
ASCTWIN_C_WITH_SYNC(asc_transpose)
