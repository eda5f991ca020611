// What the 32 threads of a warp do together. Each call waits for the others that come to it.
#pragma once

#include "asctwin/abi/rules.h"
#include "asctwin/kernel/language/traits.h"
#include "asctwin/kernel/simt/vector_types.h"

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

// Narrower integers are promoted on the way.
template <class T>
constexpr bool kIsShuffled = ChipHas<T>(types::kNone, types::kNumbers | types::kBool) || std::is_enum_v<T> ||
                             std::is_same_v<T, half2> || std::is_same_v<T, bfloat16x2_t>;

// The chip gives garbage for a lane that is not there. That is harmless unless it is used, and so only a warning, but
// here it is a NaN or a huge integer, which spoils any result that does use it.
template <class T>
ASCTWIN_INLINE T FromLane(T value, uint32_t lane) {
  static_assert(kIsShuffled<T>, "a warp shuffle takes integers, floats, 16-bit floats and pairs of those");
  const WarpMeeting& meeting = MeetWarp(BitsOfValue(value));
  if ((meeting.present >> lane & 1) != 0) return ValueOfLane<T>(meeting, lane);
  if constexpr (kCheckedBuild) {
    NoticeRule(FaultKind::Uninitialized, Severity::Warning,
               "this shuffle reads a lane that does not take part in it, and gets garbage",
               "let the whole warp reach the call, or make sure that the result is not used");
  }
  const uint64_t garbage = std::is_same_v<T, bool> ? 1 : 0x7FFF7FFF7FFF7FFF;
  __builtin_memcpy(static_cast<void*>(&value), &garbage, sizeof value);
  return value;
}

// What the chip does with any other width is not documented.
ASCTWIN_INLINE void RequireWidth(int64_t width) {
  if (width < 1 || width > kWarpSize || (width & (width - 1)) != 0)
    Refuse("the width of a warp shuffle or a tile must be 1, 2, 4, 8, 16 or 32");
}

// This thread's lane within its group of `width`.
ASCTWIN_INLINE uint32_t LaneWithin(int32_t width) {
  RequireWidth(width);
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
// It may read from an earlier group, but not from a later one. The reference both forbids and describes that.
template <class T>
ASCTWIN_INLINE T asc_shfl_xor(T value, int32_t bits, int32_t width = warpSize) {
  if constexpr (asctwin::kCheckedBuild) {
    const asctwin::Limit inWarp{"lane_mask", bits, 0, warpSize - 1};
    const asctwin::Limit inGroup{"lane_mask", bits, 0, width - 1, 1, asctwin::Severity::Strict};
    asctwin::CheckLimits("asc_shfl_xor", inWarp.Holds() ? inGroup : inWarp);
  }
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
