// Runs copies of bytes, between any two memories that have a way between them.
#include <cstring>

#include "base/addresses.h"
#include "device/copy/atomic_copy.h"
#include "device/copy/copy_rules.h"
#include "device/copy/routes.h"
#include "device/core/execute.h"
#include "device/vector/arithmetic.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using Loop = CopyInstruction::Loop;
using PadSource = CopyInstruction::Padding::Source;

// This is several bursts for each byte of the UB, so a copy with more is a runaway.
constexpr uint64_t kMaxBursts = 1 << 20;
// Loop mode adds two.
constexpr int kMaxLoops = CopyInstruction::kMaxLoops + 2;

struct Burst {
  std::byte* dst;  // Where the padding before it starts.
  const std::byte* src;
  uint32_t padAfter;
};

class Copy : public Step {
 public:
  Copy(Core& core, const CopyInstruction& instruction, Pipe pipe)
      : core_(core), in_(instruction), pipe_(pipe), burstBytes_(instruction.burstBytes) {
    for (const Loop& loop : std::span(in_.loops, in_.loopCount)) AddLoop(loop);
    if (in_.takesLoopMode) {
      const LoopMode& mode = in_.dst.space == Space::Local ? core.registers.loopIn : core.registers.loopOut;
      AddLoop(mode.inner);
      AddLoop(mode.outer);
    }
  }

  bool Plan() {
    // A length that has been rounded down to nothing breaks a rule too.
    if (core_.Wants(kBrokenRules)) CheckCopyLengths(core_, in_);
    if (burstBytes_ == 0 || bursts_ == 0) return false;
    if (bursts_ > kMaxBursts)
      core_.Fail(FaultKind::BadArgument, "{}: a copy has at most {} bursts, but this one has more", in_.api,
                 kMaxBursts);
    Require(in_.dst, &Loop::dstStep, true);
    if (!in_.fills) Require(in_.src, &Loop::srcStep, false);
    // Reading one place over and over is how a kernel waits for another core's flag.
    if (in_.src.space == Space::Global && std::exchange(core_.lastCopiedFrom, in_.src.address) == in_.src.address)
      core_.Poll();

    if (in_.dst.space == Space::Global) atomic_ = AtomicModeOf(core_.registers);
    return true;
  }

  void CheckRules() const {
    if (in_.dst.space == Space::Global) core_.modes.RelyOn(CoreMode::Atomic, in_.api);
    if (!atomic_) CheckCopyOverlaps(core_, in_, std::span(loops_, loopCount_), burstBytes_);
  }

  Work Describe() const {
    const Loop inner = loopCount_ != 0 ? loops_[0] : Loop{};
    return {.api = in_.api,
            .operation = Operation::Copy,
            .dstType = in_.type,
            .srcType = in_.type,
            .elements = 8 * bursts_ * burstBytes_ / std::max(BitsOf(in_.type), 1U),
            .op = atomic_ ? std::optional(atomic_->op) : std::nullopt,
            .pipe = pipe_,
            .route = {in_.fills ? Memory::None : MemoryOf(in_.src), MemoryOf(in_.dst)},
            .transfer = in_.dst.space == Space::Global || in_.fills
                            ? TransferAt(in_.dst, true, burstBytes_, inner.dstStep)
                            : TransferAt(in_.src, false, burstBytes_, inner.srcStep)};
  }

  void AddFlows(Footprint& footprint) const {
    footprint.atomic = atomic_.has_value();
    ForEachBurst([&](const Burst& burst) {
      const auto pad = [&](const std::byte* padding, uint32_t bytes) {
        if (bytes != 0) footprint.flows.push_back(FlowOfPadding(ByteSpan(in_.dst, padding, bytes), burst));
      };
      if (in_.fills) return pad(burst.dst, burstBytes_);
      const std::byte* data = burst.dst + in_.padding.before;
      footprint.flows.push_back(
          {Flow::Kind::Lanes, ByteSpan(in_.dst, data, burstBytes_), {ByteSpan(in_.src, burst.src, burstBytes_)}});
      pad(burst.dst, in_.padding.before);
      pad(data + burstBytes_, burst.padAfter);
    });
  }

  void Run() const {
    if (atomic_) return Combine(*atomic_);
    if (in_.dst.space == Space::Global) core_.storedBytes += bursts_ * burstBytes_;
    if (SettleStrips()) return;
    ForEachBurst([&](const Burst& burst) {
      if (in_.fills) return Pad(burst.dst, burstBytes_, burst);
      Move(burst.dst + in_.padding.before, burst.src);
      Pad(burst.dst, in_.padding.before, burst);
      Pad(burst.dst + in_.padding.before + burstBytes_, burst.padAfter, burst);
    });
    if (in_.dst.space == Space::Global && BypassesCache()) simd::FinishBypassing();
  }

 private:
  bool HasPadding() const { return in_.padding.before != 0 || in_.padding.after != 0; }
  uint64_t PadElementBytes() const { return std::clamp<uint64_t>(BytesOf(in_.type), 1, sizeof(uint64_t)); }

  void AddLoop(const Loop& loop) {
    const auto burst = static_cast<int64_t>(burstBytes_);
    const bool first = loopCount_ == 0;
    if (loop.count == 1 && !(first && in_.padding.lastBurstOnly)) return;
    // Bursts that follow each other on both sides are one.
    if (first && !HasPadding() && loop.dstStep == burst && loop.srcStep == burst && loop.count <= kMaxBursts) {
      burstBytes_ *= loop.count;
      return;
    }
    loops_[loopCount_++] = loop;
    bursts_ = std::min(bursts_ * std::min(loop.count, kMaxBursts + 1), kMaxBursts + 1);
  }

  void Require(const Place& place, int64_t Loop::*step, bool written) const {
    // Wide enough that no stride can wrap around into valid memory.
    __int128 begin = 0;
    __int128 end = burstBytes_ + (written ? in_.padding.before + in_.padding.after : 0);
    for (const Loop& loop : std::span(loops_, loopCount_))
      (loop.*step < 0 ? begin : end) += __int128{loop.*step} * (loop.count - 1);
    constexpr __int128 kFar = __int128{1} << 60;
    // The UB that a cube core writes is a vector core's.
    const bool isAivs = core_.role.isAic && place.space == Space::Local && place.memory == OnChip::UB;
    const Place own = isAivs ? Place{core_.localMemory + OffsetOf(place), core_.localMemory} : place;
    core_.RequireReachable(own, static_cast<int64_t>(std::max(begin, -kFar)), static_cast<int64_t>(std::min(end, kFar)),
                           in_.api, written);
    if (place.space == Space::Global) return;
    if (!in_.anyAlignment)
      core_.RequireAligned(own, AlignmentOf(place.memory), in_.api, written ? "the destination" : "the source");
  }

  template <class Visit>
  void ForEachBurst(Visit visit) const {
    uint64_t turns[kMaxLoops] = {};
    Burst burst{in_.dst.address, in_.src.address, 0};
    for (int level = 0; level < loopCount_ || level == 0;) {
      burst.padAfter = in_.padding.lastBurstOnly && turns[0] + 1 != loops_[0].count ? 0 : in_.padding.after;
      visit(burst);
      if (loopCount_ == 0) return;
      for (level = 0; level < loopCount_; ++level) {
        const Loop& loop = loops_[level];
        const bool wraps = ++turns[level] == loop.count;
        const int64_t steps = wraps ? 1 - static_cast<int64_t>(std::exchange(turns[level], 0)) : 1;
        burst.dst += steps * loop.dstStep;
        if (!in_.fills) burst.src += steps * loop.srcStep;
        if (!wraps) break;
      }
    }
  }

  // Runs the waiting instructions if the copy depends on them. True if that has done the copy too.
  bool SettleStrips() const {
    Strips& strips = core_.strips;
    const bool isOneBurst = loopCount_ == 0 && !in_.fills;
    if (isOneBurst && in_.src.space == Space::Global) {
      strips.RunIfUsing(in_.dst.address, in_.padding.before + burstBytes_ + in_.padding.after);
      return false;
    }
    if (isOneBurst && in_.dst.space == Space::Global &&
        strips.RunAndStore(in_.dst.address, in_.src.address, burstBytes_, BypassesCache()))
      return true;
    strips.Run();
    return false;
  }

  // If every core stores this much, the launch's results do not fit the processor's cache.
  bool BypassesCache() const {
    constexpr uint64_t kLargeResult = 4 << 20;
    return core_.storedBytes * block_num > kLargeResult;
  }

  void Move(std::byte* dst, const std::byte* src) const {
    constexpr uint64_t kLongBurst = 1024;
    if (burstBytes_ < kLongBurst || in_.dst.space == in_.src.space) {
      std::memmove(dst, src, burstBytes_);
      return;
    }
    if (in_.dst.space == Space::Global) {
      simd::FindTransfer(BypassesCache())(dst, src, burstBytes_, nullptr);
      return;
    }
    Prefetcher& prefetcher = core_.strips.prefetcher;
    const std::byte* next = prefetcher.Predict(in_.src.origin, src, burstBytes_);
    if (prefetcher.IsPaced() && loopCount_ == 0) prefetcher.Postpone(std::exchange(next, nullptr), burstBytes_);
    simd::FindTransfer(false)(dst, src, burstBytes_, next);
  }

  void Pad(std::byte* padding, uint32_t bytes, const Burst& burst) const {
    if (bytes == 0) return;
    const void* element = &in_.padding.value;
    if (in_.padding.source == PadSource::FirstElement) element = burst.src;
    if (in_.padding.source == PadSource::Register) element = &core_.registers.padValue;
    const uint64_t size = PadElementBytes();
    for (uint32_t i = 0; i < bytes; ++i) padding[i] = static_cast<const std::byte*>(element)[i & (size - 1)];
  }

  void Combine(const AtomicMode& mode) const {
    core_.strips.Run();
    const simd::Loop loop = RequireLoop(core_, in_.api, mode.op, mode.type);
    const Saturation saturation(core_, mode.type);
    const uint64_t count = burstBytes_ / BytesOf(mode.type);
    const std::lock_guard lock(AtomicCopyMutex());
    ForEachBurst([&](const Burst& burst) {
      loop(burst.dst, {burst.dst}, {burst.src}, count);
      saturation.Apply(burst.dst, count);
    });
  }

  Flow FlowOfPadding(const Span& padding, const Burst& burst) const {
    if (in_.padding.source == PadSource::FirstElement)
      return {Flow::Kind::Merge, padding, {ByteSpan(in_.src, burst.src, std::min(PadElementBytes(), burstBytes_))}};
    const bool isUnset = in_.padding.source == PadSource::Register && !core_.registers.padValueIsSet;
    return {isUnset ? Flow::Kind::Garbage : Flow::Kind::Lanes, padding};
  }

  Core& core_;
  const CopyInstruction& in_;
  const Pipe pipe_;
  std::optional<AtomicMode> atomic_;
  uint64_t burstBytes_;
  uint64_t bursts_ = 1;
  int loopCount_ = 0;
  Loop loops_[kMaxLoops];
};

}  // namespace

void Issue(const CopyInstruction& instruction) {
  Core& core = EnterWithStripsWaiting();
  const auto pipe = RouteOf(core, instruction.api, instruction.dst, instruction.fills ? nullptr : &instruction.src);
  if (!pipe) return;
  core.threads.FinishFor(*pipe);
  if (!core.role.isAic || instruction.dst.space == Space::Global || instruction.dst.memory != OnChip::UB)
    return Execute<Copy>(core, instruction, *pipe);
  CopyInstruction toVectorCore = instruction;
  toVectorCore.dst = InUbOf(core, instruction.api, instruction.subBlock, instruction.dst);
  Execute<Copy>(core, toVectorCore, *pipe);
}

// Each axis has three parts: before, within and after. Every combination of parts is a plain copy or a fill.
void IssueWithPaddedAxes(const CopyInstruction& element, const PaddedAxis* axes, int rank, bool repeatsEdges) {
  Core& core = Enter();
  if (core.role.isAic) return;
  core.RequireAligned(element.dst, kBlockBytes, element.api, "the destination");
  int combinations = 1;
  for (int axis = 0; axis < rank; ++axis) combinations *= axes[axis].before + axes[axis].after != 0 ? 3 : 1;
  for (int combination = 0; combination < combinations; ++combination) {
    CopyInstruction copy = element;
    copy.loopCount = rank;
    copy.anyAlignment = true;
    for (int axis = 0, digits = combination; axis < rank; ++axis) {
      const auto& [loop, before, after] = axes[axis];
      const int part = before + after != 0 ? std::exchange(digits, digits / 3) % 3 : 1;
      copy.loops[axis] = part == 1 ? loop : Loop{loop.count == 0 ? 0 : part == 0 ? before : after, loop.dstStep, 0};
      const uint64_t skipped = part == 0 ? 0 : part == 1 ? before : before + loop.count;
      copy.dst.address = Displaced(copy.dst.address, skipped * loop.dstStep);
      if (part == 2) copy.src.address = Displaced(copy.src.address, (loop.count - 1) * loop.srcStep);
      copy.fills |= part != 1 && !repeatsEdges;
    }
    Execute<Copy>(core, copy, Pipe::MTE2);
  }
}

}  // namespace asctwin
