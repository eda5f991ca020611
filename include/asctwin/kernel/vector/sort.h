// Sorting and merging of records, each a score and an index. The highest score comes first.
#pragma once

#include "asctwin/kernel/vector/gather_mask.h"

namespace AscendC {

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}
  LocalTensor<T> src1, src2, src3, src4;
};

constexpr uint8_t MRG_SORT_ELEMENT_LEN = asctwin::MergeInstruction::kLists;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t* lengths, bool stopsWhenOneEnds, uint16_t validBits, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stopsWhenOneEnds),
        validBit(validBits),
        repeatTimes(repeats) {}
  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

// Both count elements of T, since kernels index their tensors with them.
template <class T>
constexpr uint32_t GetSortLen(uint32_t records) {
  ASCTWIN_REQUIRE_TYPE("sorting", T, kFloats, kFloats)
  return records * (asctwin::kRecordBytes / sizeof(T));
}
template <class T>
constexpr uint32_t GetSortOffset(uint32_t record) {
  return GetSortLen<T>(record);
}

template <class T>
ASCTWIN_INLINE void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores,
                           const LocalTensor<uint32_t>& indices, int32_t repeats) {
  ASCTWIN_REQUIRE_TYPE("Sort32", T, kFloats, kFloats)
  Issue(asctwin::SortInstruction{"Sort32", asctwin::ElementTypeOf<T>(), dst.Where(), scores.Where(), indices.Where(),
                                 repeats});
}

template <class T>
ASCTWIN_INLINE void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& params) {
  ASCTWIN_REQUIRE_TYPE("MrgSort", T, kFloats, kFloats)
  const uint16_t* lengths = params.elementLengths;
  Issue(asctwin::MergeInstruction{"MrgSort",
                                  asctwin::ElementTypeOf<T>(),
                                  dst.Where(),
                                  {lists.src1.Where(), lists.src2.Where(), lists.src3.Where(), lists.src4.Where()},
                                  {lengths[0], lengths[1], lengths[2], lengths[3]},
                                  params.validBit,
                                  params.repeatTimes,
                                  params.ifExhaustedSuspension});
}

// How many records the last merge took from each list.
template <class Count>
ASCTWIN_INLINE void GetMrgSortResult(Count& first, Count& second, Count& third, Count& fourth) {
  const asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  if (!registers.mergeCouldStop) {
    NoticeRule(asctwin::FaultKind::BadArgument, asctwin::Severity::Warning,
               "GetMrgSortResult must follow a MrgSort whose ifExhaustedSuspension is true");
  }
  const uint16_t* merged = registers.mergedCounts;
  first = merged[0];
  second = merged[1];
  third = merged[2];
  fourth = merged[3];
}

template <class T, bool stopsWhenOneEnds = false>
ASCTWIN_INLINE void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t* lengths,
                            uint32_t* merged, uint16_t validBits, int32_t repeats) {
  MrgSort(dst, lists, {lengths, stopsWhenOneEnds, validBits, static_cast<uint16_t>(repeats)});
  if (stopsWhenOneEnds) GetMrgSortResult(merged[0], merged[1], merged[2], merged[3]);
}

// These chips sort plain scores, so there is nothing to prepare.
template <class T>
ASCTWIN_INLINE void Concat(LocalTensor<T>& prepared, const LocalTensor<T>& scores, const LocalTensor<T>&, int32_t) {
  ASCTWIN_REQUIRE_TYPE("Concat", T, kFloats, kFloats)
  prepared = scores;
}

template <class T, bool isFullSort>
ASCTWIN_INLINE void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                         const LocalTensor<T>& scratch, int32_t repeats) {
  ASCTWIN_REQUIRE_TYPE("Sort", T, kFloats, kFloats)
  Issue(asctwin::SortInstruction{"Sort", asctwin::ElementTypeOf<T>(), dst.Where(), scores.Where(), indices.Where(),
                                 repeats, isFullSort, scratch.Where()});
  pipe_barrier(PIPE_V);
}

template <class T>
ASCTWIN_INLINE void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
                            const LocalTensor<T>& records, int32_t repeats) {
  ASCTWIN_REQUIRE_TYPE("Extract", T, kFloats, kFloats)
  using asctwin::kFixedPatterns, asctwin::kRecordsPerRepeat;
  if (repeats < 0 || repeats > MAX_REPEAT_TIMES) asctwin::Refuse("Extract: repeatTime must be 0 to 255");
  const auto count = static_cast<uint32_t>(repeats);
  const auto words = records.template ReinterpretCast<uint32_t>();
  Issue(asctwin::CompactInstruction{"Extract",
                                    scores.Where(),
                                    asctwin::Dense(records),
                                    {},
                                    kFixedPatterns[sizeof(T) == 2 ? 2 : 0],
                                    count,
                                    GetSortLen<T>(kRecordsPerRepeat)});
  Issue(asctwin::CompactInstruction{
      "Extract", indices.Where(), asctwin::Dense(words), {}, kFixedPatterns[1], count, 2 * kRecordsPerRepeat});
}

#define ASCTWIN_ONLY_ON_OLDER_CHIPS(Name)                                                         \
  template <class T = void, class... Arguments>                                                   \
  void Name(const Arguments&...) {                                                                \
    static_assert(asctwin::kNever<T>, #Name " works on region proposals, which this chip lacks"); \
  }

ASCTWIN_ONLY_ON_OLDER_CHIPS(ProposalConcat)
ASCTWIN_ONLY_ON_OLDER_CHIPS(ProposalExtract)
ASCTWIN_ONLY_ON_OLDER_CHIPS(RpSort16)
ASCTWIN_ONLY_ON_OLDER_CHIPS(MrgSort4)
#undef ASCTWIN_ONLY_ON_OLDER_CHIPS

}  // namespace AscendC
