#include "check/reg/register_values.h"

#include <algorithm>
#include <span>

namespace asctwin {
namespace {

using FlowKind = LaneFlow::Kind;

bool IsCopied(const LaneFlow& flow, size_t source) { return flow.kind == FlowKind::Moved && source < 2; }

// The positions of the result that depend on these of one source.
LaneBits Forwards(const LaneFlow& flow, size_t source, const LaneBits& positions) {
  LaneBits result;
  if (IsCopied(flow, source)) {
    for (uint32_t at = 0; at < kRegisterBytes; ++at) {
      const uint32_t from = (*flow.map)[at];
      if (from / kRegisterBytes == source && positions.Test(from % kRegisterBytes)) result.Set(at);
    }
  } else if (flow.kind == FlowKind::Groups) {
    ForEachRun(positions, [&](uint32_t first, uint32_t end) {
      result = result | BytesBetween(first / flow.laneBytes * flow.resultBytes,
                                     ((end - 1) / flow.laneBytes + 1) * flow.resultBytes);
    });
  } else {
    result = Widened(LanesWithAny(positions, flow.laneBytes), flow.resultBytes);
  }
  return result;
}

// The positions of one source that these of the result depend on.
LaneBits Backwards(const LaneFlow& flow, size_t source, const LaneBits& positions) {
  LaneBits needed;
  if (IsCopied(flow, source)) {
    ForEachBit(positions, [&](uint32_t at) {
      if (const uint32_t from = (*flow.map)[at]; from / kRegisterBytes == source) needed.Set(from % kRegisterBytes);
    });
  } else if (flow.kind == FlowKind::Groups) {
    ForEachRun(positions, [&](uint32_t first, uint32_t end) {
      needed = needed | BytesBetween(first / flow.resultBytes * flow.laneBytes,
                                     ((end - 1) / flow.resultBytes + 1) * flow.laneBytes);
    });
  } else {
    const LaneBits results = Widened(LaneBits::Leads(flow.laneBytes), flow.resultBytes);
    needed = Widened(LanesWithAny(positions & results, flow.laneBytes), flow.laneBytes);
  }
  return needed & flow.sources[source].matter;
}

}  // namespace

RegisterValues::Definedness RegisterValues::DefinednessOf(const LaneFlow::Source& source, Site site) const {
  if (source.history == kNeverWritten) return {source.matter, {Undefined::Cause::UnwrittenRegister, site}};
  if (source.history == kNegativeDistance) return {source.matter, {Undefined::Cause::NegativeDistance, site}};
  if (source.history == kRepeatedIndex) return {source.matter, {Undefined::Cause::RepeatedIndex, site}};
  if (source.history - first_ >= values_.size()) return {};
  const Definedness& whole = values_[source.history - first_].definedness;
  return {whole.undefined & source.matter, whole.why};
}

History RegisterValues::AddResult(const LaneFlow& flow, Site site) {
  Definedness result;
  bool followed = false;
  for (size_t source = 0; source < flow.sources.size(); ++source) {
    followed |= flow.sources[source].history >= first_;
    const auto [undefined, why] = DefinednessOf(flow.sources[source], site);
    if (!undefined.Any()) continue;
    const LaneBits spread = Forwards(flow, source, undefined);
    if (FirstBit(spread) < FirstBit(result.undefined)) result.why = why;
    result.undefined = result.undefined | spread;
  }
  if (!followed && !result.undefined.Any()) return kConstant;
  Value& value = values_.emplace_back(Value{result, {}, flow, kNoLoad});
  if (!flow.mapLasts) value.flow.map = &maps_.emplace_back(*flow.map);
  return first_ + values_.size() - 1;
}

History RegisterValues::AddLoad(uint32_t load, const Definedness& definedness) {
  values_.push_back({definedness, {}, {}, load});
  return first_ + values_.size() - 1;
}

const std::vector<RegisterValues::LoadUse>& RegisterValues::Use(const LaneFlow::Source& source) {
  uses_.clear();
  for (toVisit_ = {source}; !toVisit_.empty();) {
    const auto [history, positions, isChosen] = toVisit_.back();
    toVisit_.pop_back();
    if (history - first_ >= values_.size()) continue;
    Value& value = values_[history - first_];
    const LaneBits fresh = positions & ~value.used;
    if (!fresh.Any()) continue;
    value.used = value.used | fresh;
    if (value.load != kNoLoad) {
      // Alternate lanes often reach a store by two ways, and together they are one range.
      const auto recent = std::span(uses_).last(std::min<size_t>(uses_.size(), 4));
      const auto same = std::ranges::find(recent, value.load, &LoadUse::load);
      LoadUse& use = same != recent.end() ? *same : uses_.emplace_back(LoadUse{value.load, {}});
      use.positions = use.positions | fresh;
    }
    for (size_t i = 0; i < value.flow.sources.size(); ++i) {
      const LaneFlow::Source& older = value.flow.sources[i];
      if (older.history >= first_ && older.matter.Any())
        toVisit_.push_back({older.history, Backwards(value.flow, i, fresh)});
    }
  }
  return uses_;
}

void RegisterValues::Forget() {
  first_ += values_.size();
  values_.clear();
  maps_.clear();
}

}  // namespace asctwin
