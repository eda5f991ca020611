// What the 32 threads of a warp do together. Each call waits for the others that come to it.
#pragma once

#include "asctwin/kernel/language/traits.h"

ASCTWIN_INLINE int32_t laneid() { return static_cast<int32_t>(asctwin::ThreadRank() % asctwin::kWarpSize); }
ASCTWIN_INLINE uint32_t lanemask_eq() { return 1U << laneid(); }
ASCTWIN_INLINE uint32_t lanemask_lt() { return lanemask_eq() - 1; }
ASCTWIN_INLINE uint32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
ASCTWIN_INLINE uint32_t lanemask_gt() { return ~lanemask_le(); }
ASCTWIN_INLINE uint32_t lanemask_ge() { return ~lanemask_lt(); }

namespace asctwin {

template <class T>
T ValueOfLane(const WarpMeeting& meeting, uint32_t lane) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a warp exchanges values of up to 8 bytes");
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &meeting.values[lane], sizeof value);
  return value;
}

// The chip gives garbage for a lane that is not there. Here that is the thread's own value.
template <class T>
ASCTWIN_INLINE T FromLane(T value, uint32_t lane) {
  const WarpMeeting& meeting = MeetWarp(BitsOfValue(value));
  return (meeting.present >> lane & 1) != 0 ? ValueOfLane<T>(meeting, lane) : value;
}

// This thread's lane within its group of `width`.
ASCTWIN_INLINE uint32_t LaneWithin(int32_t width) {
  if (width < 1 || width > static_cast<int32_t>(kWarpSize) || (width & (width - 1)) != 0)
    Refuse("the width of a warp shuffle must be 1, 2, 4, 8, 16 or 32");
  return laneid() & (width - 1);
}

inline uint32_t VotesIn(const WarpMeeting& meeting) {
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) votes |= static_cast<uint32_t>(meeting.values[lane] & 1) << lane;
  return votes & meeting.present;
}

// A tree of neighbouring pairs, over the lanes that are there.
template <class T, class Combine>
T CombineLanes(const WarpMeeting& meeting, Combine combine) {
  T values[kWarpSize];
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) values[lane] = ValueOfLane<T>(meeting, lane);
  uint32_t present = meeting.present;
  for (uint32_t step = 1; step < kWarpSize; present |= present >> step, step *= 2) {
    for (uint32_t lane = 0; lane < kWarpSize; lane += 2 * step) {
      if ((present >> (lane + step) & 1) == 0) continue;
      values[lane] = (present >> lane & 1) != 0 ? combine(values[lane], values[lane + step]) : values[lane + step];
    }
  }
  return values[0];
}

}  // namespace asctwin

ASCTWIN_INLINE uint32_t asc_activemask() { return asctwin::MeetWarp(0).present; }
ASCTWIN_INLINE uint32_t asc_ballot(int32_t predicate) { return VotesIn(asctwin::MeetWarp(predicate != 0 ? 1 : 0)); }
ASCTWIN_INLINE int32_t asc_any(int32_t predicate) { return asc_ballot(predicate) != 0 ? 1 : 0; }
ASCTWIN_INLINE int32_t asc_all(int32_t predicate) { return asc_ballot(predicate == 0 ? 1 : 0) == 0 ? 1 : 0; }

template <class T>
ASCTWIN_INLINE T asc_shfl(T value, int32_t lane, int32_t width = warpSize) {
  return asctwin::FromLane(value, laneid() - asctwin::LaneWithin(width) + (lane & (width - 1)));
}
template <class T>
ASCTWIN_INLINE T asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {
  return asctwin::FromLane(value, laneid() - (delta <= asctwin::LaneWithin(width) ? delta : 0));
}
template <class T>
ASCTWIN_INLINE T asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {
  return asctwin::FromLane(value, laneid() + (delta < width - asctwin::LaneWithin(width) ? delta : 0));
}
// It may read from an earlier group, but not from a later one.
template <class T>
ASCTWIN_INLINE T asc_shfl_xor(T value, int32_t bits, int32_t width = warpSize) {
  const uint32_t lane = laneid() ^ bits;
  return asctwin::FromLane(value, lane < laneid() - asctwin::LaneWithin(width) + width ? lane : laneid());
}

#define ASCTWIN_WARP_REDUCTION(name, meaning)                                                                          \
  template <class T>                                                                                                   \
  ASCTWIN_INLINE T name(T value) {                                                                                     \
    ASCTWIN_REQUIRE_TYPE(#name, T, kNone, kFloats | kInts32)                                                           \
    return asctwin::CombineLanes<T>(asctwin::MeetWarp(asctwin::BitsOfValue(value)), [](T a, T b) { return meaning; }); \
  }
ASCTWIN_WARP_REDUCTION(asc_reduce_add, a + b)
ASCTWIN_WARP_REDUCTION(asc_reduce_max, a < b || a != a ? b : a)
ASCTWIN_WARP_REDUCTION(asc_reduce_min, b < a || a != a ? b : a)
#undef ASCTWIN_WARP_REDUCTION

namespace AscendC::Simt {

#define ASCTWIN_WARP_NAME(FormerName, name)                \
  template <class... Arguments>                            \
  ASCTWIN_INLINE auto FormerName(Arguments... arguments) { \
    return ::name(arguments...);                           \
  }
ASCTWIN_WARP_NAME(WarpActiveMask, asc_activemask)
ASCTWIN_WARP_NAME(WarpBallotSync, asc_ballot)
ASCTWIN_WARP_NAME(WarpAnySync, asc_any)
ASCTWIN_WARP_NAME(WarpAllSync, asc_all)
ASCTWIN_WARP_NAME(WarpShflSync, asc_shfl)
ASCTWIN_WARP_NAME(WarpShflUpSync, asc_shfl_up)
ASCTWIN_WARP_NAME(WarpShflDownSync, asc_shfl_down)
ASCTWIN_WARP_NAME(WarpShflXorSync, asc_shfl_xor)
ASCTWIN_WARP_NAME(WarpReduceAddSync, asc_reduce_add)
ASCTWIN_WARP_NAME(WarpReduceMaxSync, asc_reduce_max)
ASCTWIN_WARP_NAME(WarpReduceMinSync, asc_reduce_min)
#undef ASCTWIN_WARP_NAME

}  // namespace AscendC::Simt
