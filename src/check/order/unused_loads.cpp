#include "check/order/unused_loads.h"

#include <algorithm>
#include <utility>

namespace asctwin {
namespace {

// These keep the cost of a large launch flat. Beyond them, a race stays an error.
constexpr size_t kMostLoads = 8;
constexpr size_t kMostFlows = 4;

Range BytesOfSpan(const Span& span) { return {span.firstBit / 8, (span.EndBit() + 7) / 8}; }

bool IsIn(const Span& span, Space space) { return span.place != nullptr && span.place->space == space; }

bool IsPlainLoad(const Flow& flow) {
  return flow.kind == Flow::Kind::Lanes && IsIn(flow.src[0], Space::Global) && IsIn(flow.dst, Space::Local) &&
         flow.src[0].count == flow.dst.count && flow.src[0].elementBits == flow.dst.elementBits &&
         flow.dst.place->memory == OnChip::UB;
}

}  // namespace

void UnusedLoads::OnInstruction(const Footprint& footprint, std::span<const Access> accesses) {
  for (const Access& access : accesses) {
    if (access.place->space == Space::Local && !access.writes) OnLocalAccess(access.range, false);
  }
  for (const Access& access : accesses) {
    if (access.place->space == Space::Local && access.writes) OnLocalAccess(access.range, true);
  }

  const bool isFollowed = footprint.flows.size() <= kMostFlows && !footprint.atomic;
  for (const Flow& flow : footprint.flows) {
    if (isFollowed && IsPlainLoad(flow)) {
      if (loads_.size() == kMostLoads) OnUnknownUse();
      const Range local = BytesOfSpan(flow.dst);
      loads_.push_back({local, BytesOfSpan(flow.src[0]).begin - local.begin, {local.end, local.begin}});
    } else if (IsIn(flow.src[0], Space::Global)) {
      Use(BytesOfSpan(flow.src[0]));
    }
  }
}

void UnusedLoads::OnLocalAccess(Range bytes, bool writes) {
  for (size_t i = loads_.size(); i-- > 0;) {
    Load& load = loads_[i];
    const Range met = bytes.Within(load.local);
    if (met.Empty()) continue;
    if (!writes) {
      load.used = {std::min(load.used.begin, met.begin), std::max(load.used.end, met.end)};
    } else if (met.begin == load.local.begin || met.end == load.local.end) {
      Retire({met, load.toGlobal, load.used});
      load.local = met.begin == load.local.begin ? Range{met.end, load.local.end} : Range{load.local.begin, met.begin};
    }
    // Once all of it has been used or overwritten, there is no more to learn.
    if (!load.local.Empty() && !load.used.Holds(load.local)) continue;
    Retire(load);
    loads_.erase(loads_.begin() + static_cast<ptrdiff_t>(i));
  }
}

void UnusedLoads::Use(Range global) {
  if (used_.empty() || global.begin > used_.back().end || global.end < used_.back().begin)
    return used_.push_back(global);
  used_.back() = {std::min(used_.back().begin, global.begin), std::max(used_.back().end, global.end)};
}

void UnusedLoads::Retire(const Load& load) {
  const auto inGm = [&](Range local) { return Range{local.begin + load.toGlobal, local.end + load.toGlobal}; };
  const Range used = load.used.Within(load.local);
  if (!used.Empty()) Use(inGm(used));
  if (used != load.local && !load.local.Empty()) unused_.push_back(inGm(load.local));
}

void UnusedLoads::OnUnknownUse() {
  for (const Load& load : loads_) Retire({load.local, load.toGlobal, load.local});
  loads_.clear();
}

void UnusedLoads::OnEnd() {
  for (const Load& load : std::exchange(loads_, {})) Retire(load);
  JoinRanges(unused_);
  if (unused_.empty()) used_ = {};
  JoinRanges(used_);
}

bool UnusedLoads::NeverUses(Range bytes) const {
  const auto firstAfter = [&](const std::vector<Range>& ranges) {
    return std::ranges::upper_bound(ranges, bytes.begin, {}, &Range::end);
  };
  const auto unused = firstAfter(unused_);
  const auto used = firstAfter(used_);
  return unused != unused_.end() && unused->Holds(bytes) && (used == used_.end() || used->begin >= bytes.end);
}

}  // namespace asctwin
