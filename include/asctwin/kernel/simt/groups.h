// Cooperative groups: a whole block, or some lanes of one warp.
#pragma once

#include "asctwin/kernel/simt/memory.h"
#include "asctwin/kernel/simt/warps.h"

namespace cooperative_groups {

struct thread_block {
  ASCTWIN_INLINE static void sync() { asc_syncthreads(); }
  static unsigned thread_rank() { return asctwin::ThreadRank(); }
  static dim3 group_index() { return asctwin::builtin::blockIdx; }
  static dim3 thread_index() { return asctwin::builtin::threadIdx; }
  static dim3 dim_threads() { return asctwin::builtin::blockDim; }
  static dim3 group_dim() { return dim_threads(); }
  static unsigned num_threads() { return dim_threads().x * dim_threads().y * dim_threads().z; }
  static unsigned size() { return num_threads(); }
};
inline thread_block this_thread_block() { return {}; }

// Its threads are ranked in the order of their lanes.
class coalesced_group {
 public:
  explicit coalesced_group(uint32_t lanes, uint32_t groupRank = 0, uint32_t groupCount = 1)
      : lanes_(lanes), groupRank_(groupRank), groupCount_(groupCount) {}

  ASCTWIN_INLINE void sync() const { asctwin::MeetWarp(0); }
  unsigned long long num_threads() const { return __builtin_popcount(lanes_); }
  unsigned long long size() const { return num_threads(); }
  unsigned long long thread_rank() const { return __builtin_popcount(lanes_ & lanemask_lt()); }
  unsigned long long meta_group_rank() const { return groupRank_; }
  unsigned long long meta_group_size() const { return groupCount_; }

  template <class T>
  ASCTWIN_INLINE T shfl(T value, int rank) const {
    return FromRank(value, static_cast<unsigned>(rank) % size());
  }
  template <class T>
  ASCTWIN_INLINE T shfl_up(T value, unsigned delta) const {
    return FromRank(value, thread_rank() - delta);
  }
  template <class T>
  ASCTWIN_INLINE T shfl_down(T value, unsigned delta) const {
    return FromRank(value, thread_rank() + delta);
  }
  template <class T>
  ASCTWIN_INLINE T shfl_xor(T value, unsigned bits) const {
    if constexpr (asctwin::kCheckedBuild)
      asctwin::CheckLimits("shfl_xor", asctwin::Limit{"lane_mask", bits, 0, static_cast<int64_t>(size()) - 1});
    return FromRank(value, thread_rank() ^ bits);
  }

  ASCTWIN_INLINE int any(int predicate) const { return ballot(predicate) != 0 ? 1 : 0; }
  ASCTWIN_INLINE int all(int predicate) const { return ballot(predicate == 0 ? 1 : 0) == 0 ? 1 : 0; }
  ASCTWIN_INLINE unsigned ballot(int predicate) const {
    const uint32_t votes = asc_ballot(predicate);
    unsigned byRank = 0;
    for (uint32_t rank = 0; rank < size(); ++rank) byRank |= (votes >> LaneOf(rank) & 1) << rank;
    return byRank;
  }

  friend ASCTWIN_INLINE coalesced_group binary_partition(const coalesced_group& parent, bool label) {
    const uint32_t votes = asc_ballot(label ? 1 : 0);
    return coalesced_group(parent.lanes_ & (label ? votes : ~votes), label ? 1 : 0, 2);
  }
  friend coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    asctwin::RequireWidth(size);
    const unsigned number = parent.thread_rank() / size;
    uint32_t lanes = 0;
    for (unsigned rank = number * size; rank < (number + 1) * size && rank < parent.size(); ++rank)
      lanes |= 1U << parent.LaneOf(rank);
    return coalesced_group(lanes, number, (parent.size() + size - 1) / size);
  }

 private:
  uint32_t LaneOf(uint64_t rank) const {
    uint32_t rest = lanes_;
    for (; rank > 0; --rank) rest &= rest - 1;
    return __builtin_ctz(rest);
  }
  template <class T>
  ASCTWIN_INLINE T FromRank(T value, uint64_t rank) const {
    return asctwin::FromLane(value, rank < size() ? LaneOf(rank) : laneid());
  }

  uint32_t lanes_;
  uint32_t groupRank_;
  uint32_t groupCount_;
};
using thread_group = coalesced_group;

coalesced_group binary_partition(const coalesced_group& parent, bool label);
coalesced_group tiled_partition(const coalesced_group& parent, unsigned size);

ASCTWIN_INLINE coalesced_group coalesced_threads() { return coalesced_group(asc_activemask()); }

ASCTWIN_INLINE thread_group tiled_partition(const thread_block& block, unsigned size) {
  const uint32_t first = laneid() - asctwin::LaneWithin(static_cast<int32_t>(size));
  return thread_group(~0U >> (asctwin::kWarpSize - size) << first, block.thread_rank() / size,
                      (block.size() + size - 1) / size);
}

template <unsigned kSize, class Parent = void>
struct thread_block_tile : coalesced_group {
  static constexpr unsigned kThreads = kSize;

  explicit thread_block_tile(const coalesced_group& lanes) : coalesced_group(lanes) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<kSize, Other>& tile) : coalesced_group(tile) {}
};

template <unsigned kSize, class Parent>
ASCTWIN_INLINE thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  static_assert(kSize > 0 && asctwin::kWarpSize % kSize == 0, "a tile has 1, 2, 4, 8, 16 or 32 threads");
  static_assert(!std::is_same_v<Parent, coalesced_group>, "a tile of a fixed size is cut from a block or a tile");
  if constexpr (!std::is_same_v<Parent, thread_block>)
    static_assert(kSize < Parent::kThreads, "a tile must be smaller than the tile that it is cut from");
  if constexpr (asctwin::kCheckedBuild) {
    const auto threads = static_cast<int64_t>(parent.size());
    asctwin::CheckLimits("tiled_partition", asctwin::Limit{"the parent's size", threads}.MultipleOf(kSize));
  }
  return thread_block_tile<kSize, Parent>(tiled_partition(parent, kSize));
}

}  // namespace cooperative_groups
