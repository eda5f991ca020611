// Arithmetic on registers, with the loops that the memory-based instructions use.
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "device/reg/register_unit.h"
#include "device/vector/arithmetic.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using FlowKind = LaneFlow::Kind;

// Of the next tiles, for each operation: a register's worth of two inputs.
constexpr uint64_t kLinesAhead = 8;

simd::Source OperandOf(const Register* value, const uint64_t& scalar) {
  return value != nullptr ? simd::Source{value->bytes} : simd::Source{&scalar, true};
}

// What inactive lanes count as in a reduction.
const Register& IdentityOf(Op op, ElementType type) {
  static thread_local std::vector<std::array<Register, kElementTypeLimit>> extremes(2);
  if (op == Op::Add) return kZeroRegister;
  Register& identity = extremes[op == Op::Max ? 0 : 1][static_cast<int>(type)];
  for (uint32_t byte = 0; identity.history == kNeverWritten && byte < kRegisterBytes; byte += BytesOf(type))
    StoreNumber(identity.bytes + byte, type, op == Op::Max ? -INFINITY : INFINITY);
  identity.history = kConstant;
  return identity;
}

// The first lane that holds `extreme`, or a NaN if that is one.
uint64_t IndexOf(const void* extreme, ElementType type, const uint8_t* values) {
  const uint32_t size = BytesOf(type);
  LaneBits equal;
  LaneBits nans;
  simd::FindCompare(Comparison::Equal, type)(equal.words, {values}, {extreme, true}, kRegisterBytes / size);
  simd::FindCompare(Comparison::NotEqual, type)(nans.words, {values}, {values}, kRegisterBytes / size);
  return FirstBit(equal | nans);
}

LaneBits NegativeLanes(const Register& value, uint32_t laneBytes) {
  LaneBits leads;
  for (uint32_t byte = 0; byte < kRegisterBytes; byte += laneBytes) {
    if (value.bytes[byte + laneBytes - 1] >= 0x80) leads.Set(byte);
  }
  return Widened(leads, laneBytes);
}

// A bit for each lane of floats that is not finite. Other types have none.
LaneBits NonFiniteLanes(const uint8_t* values, ElementType type, uint32_t count) {
  LaneBits lanes;
  if (!IsReal(type) || (SetOf(type) & types::kInts) != 0 || BitsOf(type) < 8) return lanes;
  for (uint32_t lane = 0; lane < count; ++lane) {
    if (!std::isfinite(LoadNumber(values + BytesOf(type, lane), type))) lanes.Set(lane);
  }
  return lanes;
}

History FollowArithmetic(Core& core, LaneOperation operation, const Register& dst, const Register* a, const Register* b,
                         const Predicate& mask) {
  const auto [op, type, mode, merges] = operation;
  const auto size = static_cast<uint8_t>(BytesOf(type));
  if (a == b && (op == Op::Xor || (op == Op::Sub && (SetOf(type) & types::kInts) != 0))) a = b = nullptr;
  const LaneBits active = ActiveBytes(mask, size);
  if (mask.history == kConstant && !(~active).Any()) {
    return core.Tape().AddLanes(core.site, {size}, SourceOf(a, {}).history, SourceOf(b, {}).history,
                                ReadsDestination(op) ? dst.history : kConstant);
  }
  const LaneBits kept = (merges ? ~active : LaneBits{}) | (ReadsDestination(op) ? active : LaneBits{});
  return core.Tape().AddFlow(
      core.site, {FlowKind::Lanes,
                  size,
                  size,
                  {SourceOf(a, active, mask), SourceOf(b, active, mask),
                   SourceOf(merges || ReadsDestination(op) ? &dst : nullptr, kept, mask), SourceOf(mask, size)}});
}

}  // namespace

void ComputeLanes(LaneOperation operation, Register& dst, const Register* a, const Register* b, uint64_t scalar,
                  const Predicate& mask) {
  Core& core = Enter();
  const auto [op, type, mode, merges] = operation;
  const uint32_t size = BytesOf(type);
  const LaneBits active = ActiveBytes(mask, size);
  History history = core.Wants(kRegisterLanes) ? FollowArithmetic(core, operation, dst, a, b, mask) : kConstant;
  if ((op == Op::ShiftLeft || op == Op::ShiftRight) && b != nullptr && core.Wants(kRegisterLanes))
    history = Unspecified(core, history, NegativeLanes(*b, size) & active, kNegativeDistance);

  LaneBits excused;
  if (core.Wants(kResults)) [[unlikely]] {
    excused = ~Packed(active, size);
    for (const Register* source : {a, b, ReadsDestination(op) ? &std::as_const(dst) : nullptr}) {
      if (source != nullptr) excused = excused | NonFiniteLanes(source->bytes, type, kRegisterBytes / size);
    }
  }

  core.strips.prefetcher.Fetch(kLinesAhead);
  const bool everyLane = !(~active).Any();
  alignas(Register) uint8_t spare[kRegisterBytes];
  uint8_t* const results = everyLane ? dst.bytes : spare;
  if (!everyLane && ReadsDestination(op)) std::memcpy(spare, dst.bytes, sizeof spare);
  RequireLoop(core, "this register operation", op, type, (mode & kKeepSubnormals) == 0)(
      results, OperandOf(a, scalar), OperandOf(b, scalar), kRegisterBytes / size);
  if (!IsBitwise(op)) Saturation(core, type).Apply(results, kRegisterBytes / size);
  if (core.Wants(kResults) && op != Op::Copy && (NonFiniteLanes(results, type, kRegisterBytes / size) & ~excused).Any())
    core.Tell(kResults, &CoreObserver::OnNonFiniteLanes);
  if (!everyLane) Blend(dst.bytes, active, spare, merges ? dst.bytes : kZeroRegister.bytes);
  dst.history = history;
}

History TraceLanes(LaneShape shape, History a, History b, History c) {
  const Core* const core = TracingCore();
  return core != nullptr ? core->Tape().AddLanes(__builtin_return_address(0), shape, a, b, c) : kConstant;
}

History TraceArithmetic(LaneShape shape, History a, History b, History c) {
  if (currentCore != nullptr && currentCore->Wants(kResults)) return kNeverWritten;
  const Core* const core = TracingCore();
  return core != nullptr ? core->Tape().AddLanes(__builtin_return_address(0), shape, a, b, c) : kConstant;
}

void CompareLanes(LaneOperation operation, Predicate& dst, const Register& a, const Register* b, uint64_t scalar,
                  const Predicate& mask) {
  const uint32_t size = BytesOf(operation.type);
  LaneBits dense;
  simd::FindCompare(static_cast<Comparison>(operation.mode), operation.type)(
      dense.words, {a.bytes}, OperandOf(b, scalar), kRegisterBytes / size);
  dst = {Unpacked(dense, size) & mask.bits, Follow(Enter(), [&] {
           const LaneBits active = ActiveBytes(mask, size);
           return LaneFlow{
               FlowKind::Lanes, size, 1, {SourceOf(&a, active, mask), SourceOf(b, active, mask), SourceOf(mask, size)}};
         })};
}

void ConvertLanes(Register& dst, ElementType to, const Register& src, ElementType from, Rounding rounding,
                  CastSaturation saturation) {
  Core& core = Enter();
  const uint32_t count = 8 * kRegisterBytes / std::max(BitsOf(to), BitsOf(from));
  const LaneBits excused = core.Wants(kResults) ? NonFiniteLanes(src.bytes, from, count) : LaneBits();
  ConvertRegisterLanes(core, to == from ? "Truncate" : "Cast", dst.bytes, to, src.bytes, from, rounding, saturation,
                       count);
  if (core.Wants(kResults) && (NonFiniteLanes(dst.bytes, to, count) & ~excused).Any())
    core.Tell(kResults, &CoreObserver::OnNonFiniteLanes);
  dst.history = Follow(core, [&] {
    const uint32_t together = std::min(BitsOf(to), BitsOf(from)) < 8 ? 2 : 1;
    return LaneFlow{BitsOf(to) == BitsOf(from) ? FlowKind::Lanes : FlowKind::Groups,
                    static_cast<uint32_t>(BytesOf(from, together)),
                    static_cast<uint32_t>(BytesOf(to, together)),
                    {SourceOf(&src, LaneBits::Below(BytesOf(from, count)))}};
  });
}

Overflow OverflowOfCast(ElementType to, CastSaturation saturation) { return CastOverflow(Enter(), to, saturation); }

void ReduceLanes(LaneOperation operation, uint32_t groupBytes, Register& dst, const Register& src,
                 const Predicate& mask) {
  Core& core = Enter();
  const uint32_t size = BytesOf(operation.type);
  const LaneBits active = ActiveBytes(mask, size);
  const bool withIndex = operation.op != Op::Add && groupBytes == kRegisterBytes;
  Register result;
  result.history = Follow(core, [&] {
    return LaneFlow{FlowKind::Groups,
                    groupBytes,
                    withIndex ? 2 * size : size,
                    {SourceOf(&src, active, mask), SourceOf(mask, size)}};
  });

  // A tree of neighbouring pairs. Its levels lie one after another, so that whole vectors can always be read.
  alignas(Register) uint8_t tree[3 * kRegisterBytes] = {};
  Blend(tree, active, src.bytes, IdentityOf(operation.op, operation.type).bytes);
  const simd::PairLoop combine = simd::FindPairwise(operation.op, operation.type);
  const Saturation saturation(core, operation.type);
  uint8_t* level = tree;
  uint32_t bytes = kRegisterBytes;
  for (; bytes > kRegisterBytes / groupBytes * size; bytes /= 2) {
    const uint32_t step = std::max(bytes, 2 * kBlockBytes);
    combine(level + step, level, step / 2 / size);
    level += step;
    if (operation.op == Op::Add) saturation.Apply(level, bytes / 2 / size);
  }
  std::memcpy(result.bytes, level, bytes);
  saturation.Apply(result.bytes, bytes / size);
  if (withIndex) {
    const uint64_t index = IndexOf(level, operation.type, tree);
    std::memcpy(result.bytes + size, &index, size);
  }
  dst = result;
}

History TraceReduction(Op op, uint32_t laneBytes, History source) {
  return Follow(Enter(), [&] {
    return LaneFlow{
        FlowKind::Groups, kRegisterBytes, op == Op::Add ? laneBytes : 2 * laneBytes, {{{source, kAllBytes}}}};
  });
}

void CountValues(Register& dst, const Register& src, const Predicate& mask, uint32_t first, bool atMost) {
  uint16_t counts[256] = {};
  ForEachBit(mask.bits, [&](uint32_t byte) { ++counts[src.bytes[byte]]; });
  if (atMost) std::partial_sum(std::begin(counts), std::end(counts), counts);
  dst.history = Follow(Enter(), [&] {
    return LaneFlow{
        FlowKind::Groups, kRegisterBytes, kRegisterBytes, {SourceOf(&src, mask.bits, mask), SourceOf(mask, 1)}};
  });
  std::memcpy(dst.bytes, counts + first, kRegisterBytes);
}

void CountActiveLanes(uint32_t laneBytes, Register& dst, const Predicate& mask) {
  uint64_t count = 0;
  for (uint32_t byte = 0; byte < kRegisterBytes; byte += laneBytes) {
    std::memcpy(dst.bytes + byte, &count, laneBytes);
    count += mask.bits.Test(byte) ? 1 : 0;
  }
  dst.history = Follow(Enter(), [&] {
    return LaneFlow{FlowKind::Lanes, laneBytes, laneBytes, {SourceOf(mask, laneBytes)}};
  });
}

}  // namespace asctwin
