// What the lanes of a warp do together, also as cooperative groups.
#pragma once

#include "simt_api/cooperative_groups.h"
#include "thread_support.h"

namespace groups = cooperative_groups;

// Two whole warps and a partial one, in rows that are not warps.
constexpr int kLanes = 80;
constexpr dim3 kRows(10, 4, 2);
constexpr uint32_t kLaneSets[] = {~0U, 0xB6DB6DB6, 0x00FF0F00, 0x8000};

__simt_callee__ inline int Rank() { return static_cast<int>(groups::this_thread_block().thread_rank()); }
__aicore__ constexpr int ValueOf(int thread) { return thread * 37 % 101 - 50; }
__aicore__ constexpr bool IsIn(uint32_t lanes, int thread) {
  return thread < kLanes && (lanes >> thread % 32 & 1) != 0;
}

enum Shuffle { kFrom, kUp, kDown, kAcross };

template <class T>
__simt_callee__ inline T Shuffled(int kind, T value, int operand, int width) {
  if (kind == kFrom) return asc_shfl(value, operand, width);
  if (kind == kUp) return asc_shfl_up(value, operand, width);
  return kind == kDown ? asc_shfl_down(value, operand, width) : asc_shfl_xor(value, operand, width);
}

template <class Group>
__simt_callee__ inline int ShuffledIn(const Group& group, int kind, int value, int operand) {
  if (kind == kFrom) return group.shfl(value, operand);
  return kind == kUp ? group.shfl_up(value, operand) : group.shfl_down(value, operand);
}

// The rank that `rank` reads from, in a group of `size`.
inline int SourceOf(int kind, int rank, int operand, int size) {
  const int sources[] = {operand % size, rank - operand, rank + operand, rank ^ operand};
  return sources[kind] >= 0 && sources[kind] < size ? sources[kind] : rank;
}

__global__ void shuffle(int* out, int kind, int operand, int width) {
  out[Rank()] = Shuffled(kind, Rank(), operand, width);
}

__global__ void shuffle_types(int* out) {
  const auto own = static_cast<float>(Rank());
  const half2 halves = asc_shfl_xor(half2{half(0.0F), half(own)}, 1);
  const bfloat16x2_t brains = asc_shfl_xor(bfloat16x2_t{bfloat16_t(0.0F), bfloat16_t(own)}, 1);
  const float seen[] = {asc_shfl_xor(own, 1),
                        static_cast<float>(asc_shfl_xor(half(own), 1)),
                        static_cast<float>(asc_shfl_xor(bfloat16_t(own), 1)),
                        static_cast<float>(halves.y),
                        static_cast<float>(brains.y),
                        static_cast<float>(asc_shfl_xor(int64_t{Rank()} << 40, 1) >> 40),
                        static_cast<float>(AscendC::Simt::WarpShflXorSync(static_cast<uint32_t>(Rank()), 1))};
  for (int type = 0; type < 7; ++type) out[type * kLanes + Rank()] = static_cast<int>(seen[type]);
}

template <class T>
__simt_callee__ inline void Reduce(int* out, T value) {
  out[0] = static_cast<int>(static_cast<float>(asc_reduce_add(value)));
  out[1] = static_cast<int>(static_cast<float>(asc_reduce_max(value)));
  out[2] = static_cast<int>(static_cast<float>(asc_reduce_min(value)));
}

constexpr int kVerdicts = 16;

__global__ void vote_and_reduce(int* out, uint32_t lanes, int threshold) {
  if (!IsIn(lanes, Rank())) return;
  const int value = ValueOf(Rank());
  out += kVerdicts * Rank();
  out[0] = static_cast<int>(asc_activemask());
  out[1] = static_cast<int>(asc_ballot(value > threshold ? 4 : 0));
  out[2] = asc_any(value > threshold ? 4 : 0);
  out[3] = asc_all(value > threshold ? 4 : 0);
  Reduce(out + 4, value);
  Reduce(out + 7, static_cast<float>(value));
  Reduce(out + 10, half(static_cast<float>(value)));
  Reduce(out + 13, static_cast<uint32_t>(value + 50));
}

inline int Verdict(int which, int thread, uint32_t lanes, int threshold) {
  if (!IsIn(lanes, thread)) return -1;
  uint32_t active = 0;
  uint32_t votes = 0;
  int reduced[] = {0, -1000, 1000};
  for (int other = thread / 32 * 32; other < thread / 32 * 32 + 32; ++other) {
    if (!IsIn(lanes, other)) continue;
    const int value = ValueOf(other) + (which >= 13 ? 50 : 0);
    active |= 1U << other % 32;
    if (value > threshold) votes |= 1U << other % 32;
    reduced[0] += value;
    if (value > reduced[1]) reduced[1] = value;
    if (value < reduced[2]) reduced[2] = value;
  }
  const uint32_t voted[] = {active, votes, votes != 0 ? 1U : 0U, votes == active ? 1U : 0U};
  return which < 4 ? static_cast<int>(voted[which]) : reduced[(which - 4) % 3];
}

__global__ void tell_masks(int* out) {
  const uint32_t masks[] = {lanemask_eq(), lanemask_lt(), lanemask_le(), lanemask_gt(), lanemask_ge()};
  for (int kind = 0; kind < 5; ++kind) out[kind * kLanes + Rank()] = static_cast<int>(masks[kind]);
}

inline int MaskOf(int kind, int lane) {
  uint32_t mask = 0;
  for (int other = 0; other < 32; ++other) {
    const bool holds[] = {other == lane, other < lane, other <= lane, lane < other, other >= lane};
    if (holds[kind]) mask |= 1U << other;
  }
  return static_cast<int>(mask);
}

// Each step notes who else is there. Lanes that branch apart must come together again.
constexpr int kSteps = 24;

__simt_callee__ inline void Note(int* steps, int step) { steps[step] = static_cast<int>(asc_activemask()); }

__global__ void diverge(int* out) {
  int* const steps = out + kSteps * Rank();
  const int lane = laneid();
  if (lane % 2 == 0) {
    Note(steps, 0);
    if (lane < 8) Note(steps, 1);
  } else {
    Note(steps, 2);
  }
  Note(steps, 3);
  for (int turn = 0; turn < lane % 4; ++turn) Note(steps, 4 + turn);
  Note(steps, 7);
  for (int turn = 0; turn < 3; ++turn) {
    Note(steps, 8 + turn);
    if (lane % 3 != turn) continue;
    Note(steps, 11 + turn);
  }
  for (int turn = 0; turn < 3; ++turn)
    if (lane % 3 == turn) Note(steps, 14 + turn);
  int turn = 0;
  do {
    Note(steps, 17 + turn);
    for (int inner = 0; inner < lane % 2; ++inner) Note(steps, 20 + turn);
    if (lane == turn) break;
  } while (++turn < 3);
  Note(steps, 23);
}

inline bool TakesStep(int step, int lane) {
  if (step < 3) return step == 2 ? lane % 2 == 1 : lane % 2 == 0 && (step == 0 || lane < 8);
  if (step >= 4 && step < 7) return step - 4 < lane % 4;
  if (step >= 11 && step < 17) return lane % 3 == (step - 11) % 3;
  if (step >= 17 && step < 23) return lane >= (step - 17) % 3 && (step < 20 || lane % 2 == 1);
  return true;
}

inline int LanesAtStep(int step, int thread) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < 32 && thread / 32 * 32 + lane < kLanes; ++lane)
    lanes |= TakesStep(step, lane) ? 1U << lane : 0;
  return TakesStep(step, thread % 32) ? static_cast<int>(lanes) : -1;
}

__global__ void tell_block(int* out) {
  const groups::thread_block block = groups::this_thread_block();
  __ubuf__ int rows[kLanes];
  rows[block.thread_rank()] = static_cast<int>(block.thread_index().y);
  block.sync();
  out[block.group_index().y * block.num_threads() + block.thread_rank()] =
      rows[block.size() - 1 - block.thread_rank()] + static_cast<int>(block.dim_threads().x * block.group_dim().z);
}

constexpr int kFacts = 10;

template <class Group>
__simt_callee__ inline void Describe(const Group& group, int* facts) {
  group.sync();
  const int vote = ValueOf(Rank()) > -30 ? 2 : 0;
  facts[0] = static_cast<int>(group.thread_rank());
  facts[1] = static_cast<int>(group.size());
  facts[2] = static_cast<int>(group.meta_group_rank());
  facts[3] = static_cast<int>(group.meta_group_size());
  facts[4] = static_cast<int>(group.ballot(vote));
  facts[5] = group.any(vote);
  facts[6] = group.all(vote);
  for (int kind = kFrom; kind <= kDown; ++kind)
    facts[7 + kind] = ShuffledIn(group, kind, Rank(), kind == kFrom ? 13 : 2);
}

enum Grouping { kTiles, kTilesOfTiles, kTilesAtRunTime, kCoalesced, kTilesOfCoalesced, kHalvesOfTiles, kGroupings };

__global__ void describe_group(int* out, int grouping) {
  int* const facts = out + kFacts * Rank();
  const groups::thread_block block = groups::this_thread_block();
  const groups::thread_block_tile<16> tile = groups::tiled_partition<16>(block);
  if (grouping == kTiles) Describe(tile, facts);
  if (grouping == kTilesOfTiles) Describe(groups::tiled_partition<4>(tile), facts);
  if (grouping == kTilesAtRunTime) Describe(groups::tiled_partition(block, 8), facts);
  if (grouping == kHalvesOfTiles) Describe(groups::binary_partition(tile, Rank() % 3 == 0), facts);
  if (laneid() % 3 == 0) return;
  if (grouping == kCoalesced) Describe(groups::coalesced_threads(), facts);
  if (grouping == kTilesOfCoalesced) Describe(groups::tiled_partition(groups::coalesced_threads(), 4), facts);
}

struct Membership {
  int parent;
  int number;  // Negative for a thread that takes no part.
  int siblings;
};

inline Membership MembershipOf(int grouping, int thread) {
  const int lane = thread % 32;
  const bool active = lane % 3 != 0;
  const Membership all[] = {{0, thread / 16, kLanes / 16},
                            {thread / 16, thread % 16 / 4, 4},
                            {0, thread / 8, kLanes / 8},
                            {thread / 32, active ? 0 : -1, 1},
                            {thread / 32, active ? (lane - lane / 3 - 1) / 4 : -1, thread < 64 ? 6 : 3},
                            {thread / 16, thread % 3 == 0 ? 1 : 0, 2}};
  return all[grouping];
}

inline int Fact(int which, int thread, int grouping) {
  const Membership own = MembershipOf(grouping, thread);
  if (own.number < 0) return -1;
  int members[32];
  int size = 0;
  int rank = 0;
  int votes = 0;
  for (int other = 0; other < kLanes; ++other) {
    if (MembershipOf(grouping, other).parent != own.parent || MembershipOf(grouping, other).number != own.number)
      continue;
    if (other == thread) rank = size;
    if (ValueOf(other) > -30) votes |= 1 << size;
    members[size++] = other;
  }
  const int facts[] = {
      rank, size, own.number, own.siblings, votes, votes != 0 ? 1 : 0, votes == (1 << size) - 1 ? 1 : 0};
  return which < 7 ? facts[which] : members[SourceOf(which - 7, rank, which == 7 ? 13 : 2, size)];
}

__global__ void swap_in_tiles(int* out) {
  out[Rank()] = groups::tiled_partition<8>(groups::this_thread_block()).shfl_xor(Rank(), 5);
}

// clang-format off
CASE(shuffles) {
  for (int kind = kFrom; kind <= kAcross; ++kind) {
    for (int width = 1; width <= 32; width *= 2) {
      for (const int operand : {0, 1, 3, 7, 17, 31, 35}) {
        if (kind == kAcross && operand >= width) continue;
        EXPECT_EACH(64, (shuffle<<<1, dim3(4, 16)>>>(out, kind, operand, width)),
                    i - i % width + SourceOf(kind, i % width, operand, width));
      }
    }
  }
  EXPECT_EACH(kLanes, (shuffle<<<1, kRows>>>(out, kUp, 3, 32)), i % 32 >= 3 ? i - 3 : i);
  // An earlier group may be read, but not a later one.
  EXPECT_EACH(kLanes, (shuffle<<<1, kRows>>>(out, kAcross, 8, 8)), i & ~8);
  EXPECT_EACH(7 * kLanes, (shuffle_types<<<1, kRows>>>(out)), i % kLanes ^ 1);
}

CASE(votes_and_reductions) {
  for (const uint32_t lanes : kLaneSets) {
    for (const int threshold : {-60, 0, 60})
      EXPECT_EACH(kVerdicts * kLanes, (vote_and_reduce<<<1, kRows>>>(out, lanes, threshold)),
                  Verdict(i % kVerdicts, i / kVerdicts, lanes, threshold));
  }
}

CASE(lane_masks) { EXPECT_EACH(5 * kLanes, (tell_masks<<<1, kRows>>>(out)), MaskOf(i / kLanes, i % kLanes % 32)); }

CASE(divergence) { EXPECT_EACH(kSteps * kLanes, (diverge<<<1, kRows>>>(out)), LanesAtStep(i % kSteps, i / kSteps)); }

CASE(the_block_as_a_group) { EXPECT_EACH(2 * kLanes, (tell_block<<<dim3(1, 2), kRows>>>(out)), 3 - i / 10 % 4 + 20); }

CASE(groups_of_lanes) {
  for (int grouping = 0; grouping < kGroupings; ++grouping)
    EXPECT_EACH(kFacts * kLanes, (describe_group<<<1, kRows>>>(out, grouping)), Fact(i % kFacts, i / kFacts, grouping));
  EXPECT_EACH(kLanes, (swap_in_tiles<<<1, kRows>>>(out)), i ^ 5);
}
// clang-format on
