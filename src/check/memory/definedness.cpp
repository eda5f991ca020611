#include "check/memory/definedness.h"

#include <fmt/format.h>
#include <cstring>

#include "check/memory/bounds.h"

namespace asctwin {
namespace {

using Cause = Undefined::Cause;

Range BitsOf(const Span& span) { return {span.firstBit, span.EndBit()}; }

bool BitAt(const Span& bits, uint64_t lane) {
  const uint64_t bit = bits.firstBit + lane;
  return (*reinterpret_cast<const uint8_t*>(bit / 8) >> bit % 8 & 1) != 0;
}

// The bits of a lane's result that depend on `bits` of its source. Both count from the lane's start.
Range Reached(Range bits, uint32_t laneBits, const ByteReach& reach) {
  const auto moved = [&](uint64_t byte) {
    return static_cast<uint64_t>(std::clamp<int64_t>(8 * (static_cast<int64_t>(byte) + reach.shift), 0, laneBits));
  };
  const bool toTop = reach.carries || (reach.extendsSign && bits.end == laneBits);
  return {moved(bits.begin / 8), toTop ? laneBits : moved((bits.end + 7) / 8)};
}

}  // namespace

IntervalMap<Undefined> UnwrittenMemoriesOf(const CoreInfo& core) {
  IntervalMap<Undefined> bits;
  for (const std::byte* ub : core.ubsOfBlock) {
    if (ub != nullptr) bits.Assign(asctwin::BitsOf(RangeOf(ub, kUbRoom)), {});
  }
  if (core.cubeMemories != nullptr) bits.Assign(asctwin::BitsOf(RangeOf(core.cubeMemories, kRoomOfCubeMemories)), {});
  return bits;
}

void Definedness::OnBufferClaimed(const Place& buffer, Site site) {
  // Data outlives its buffer on the chip too. What is still unwritten now has a line to be named by.
  found_.clear();
  Collect(ByteSpan(buffer, buffer.origin, buffer.bufferBytes), site, found_);
  for (const UndefinedPiece& piece : found_) {
    if (piece.why.cause == Cause::UnwrittenLocal) local_.Assign(piece.bits, {Cause::UnwrittenLocal, site});
  }
}

bool Definedness::IsDefinedInGm(Range bits) {
  if (const uint64_t version = context_.undefinedGm.Version(); std::exchange(gapsVersion_, version) != version)
    gaps_ = {};
  if (std::ranges::any_of(gaps_, [&](Range gap) { return gap.Holds(bits); })) return true;
  const Range gap = context_.undefinedGm.GapAround(bits.begin);
  if (gap.Holds(bits)) gaps_[oldestGap_++ % gaps_.size()] = gap;
  return gap.Holds(bits);
}

void Definedness::Define(const Place& place, Range bytes) {
  if (place.space == Space::Local)
    local_.Erase(asctwin::BitsOf(bytes));
  else if (!IsDefinedInGm(asctwin::BitsOf(bytes)))
    context_.undefinedGm.Store(asctwin::BitsOf(bytes), {});
}

void Definedness::CollectLocal(Range bits, std::vector<UndefinedPiece>& pieces) const {
  local_.ForEach(bits, [&](Range range, const Undefined& why) { pieces.push_back({range, why}); });
}

void Definedness::Collect(const Span& span, Site site, std::vector<UndefinedPiece>& pieces) {
  if (span.place == nullptr) return;
  const Range bits = BitsOf(span);
  if (span.place->space == Space::Local) {
    const uint64_t end = followsSurplus_ ? BitAddress(span.place->origin + span.place->bufferBytes) : ~0ULL;
    CollectLocal(bits.Within({0, end}), pieces);
    if (bits.end > end) pieces.push_back({bits.Within({end, ~0ULL}), {Cause::LocalOverRead, site}});
    return;
  }
  const Region& region = context_.RegionOf(*span.place);
  if (region.name.empty()) return;
  const Range own = asctwin::BitsOf(region.range);
  if (!bits.Within(own).Empty() && !IsDefinedInGm(bits.Within(own)))
    context_.undefinedGm.Collect(bits.Within(own), pieces);
  if (own.Holds(bits)) return;
  const Cause cause =
      asctwin::BitsOf(ReadableRange(region, context_.chip)).Holds(bits) ? Cause::AllocationPadding : Cause::OverRead;
  for (const Range outside : {bits.Within({0, own.begin}), bits.Within({own.end, ~0ULL})}) {
    if (!outside.Empty()) pieces.push_back({outside, {cause, site}});
  }
}

void Definedness::Spread(const Flow& flow, int source, Site site, const std::optional<ByteReach>& reach) {
  const Span& src = flow.src[source];
  const Span& dst = flow.dst;
  found_.clear();
  Collect(src, site, found_);
  for (const UndefinedPiece& piece : found_) {
    const auto add = [&](Range lanes) {
      results_.push_back(
          {{dst.firstBit + lanes.begin * dst.elementBits, dst.firstBit + lanes.end * dst.elementBits}, piece.why});
    };
    Range lanes{(piece.bits.begin - src.firstBit) / src.elementBits,
                (piece.bits.end - src.firstBit + src.elementBits - 1) / src.elementBits};
    if (src.count != dst.count) lanes = {0, dst.count};
    if (reach && src.count == dst.count) {
      // Only the outer lanes can be next to data. The rest stay wholly undefined, and so in one piece.
      const auto addReached = [&](uint64_t lane) {
        const uint64_t from = src.firstBit + lane * src.elementBits;
        const uint64_t to = dst.firstBit + lane * dst.elementBits;
        const Range own = piece.bits.Within({from, from + src.elementBits});
        const Range bits = Reached({own.begin - from, own.end - from}, dst.elementBits, *reach);
        if (!bits.Empty()) results_.push_back({{to + bits.begin, to + bits.end}, piece.why});
      };
      addReached(lanes.begin);
      if (lanes.Size() > 2) add({lanes.begin + 1, lanes.end - 1});
      if (lanes.Size() > 1) addReached(lanes.end - 1);
      continue;
    }
    if (flow.kind != Flow::Kind::Select || source == 2) {
      add(lanes);
      continue;
    }
    // Only the lanes that are chosen from this source.
    for (uint64_t lane = lanes.begin, first = lane; lane <= lanes.end; ++lane) {
      if (lane < lanes.end && BitAt(flow.src[2], lane) == (source == 0)) continue;
      if (first < lane) add({first, lane});
      first = lane + 1;
    }
  }
}

void Definedness::Store(const Footprint& footprint, const Span& dst, Site site) {
  if (dst.place == nullptr) return;
  if (dst.place->space == Space::Local) {
    local_.Erase(BitsOf(dst));
    for (const UndefinedPiece& piece : results_) local_.Assign(piece.bits, piece.why);
    return;
  }
  if (results_.empty() && IsDefinedInGm(BitsOf(dst))) return;
  for (UndefinedPiece& piece : results_) piece.why = {piece.why.cause, piece.why.source, site, context_.index};
  UndefinedMemory& global = context_.undefinedGm;
  footprint.atomic ? global.Combine(BitsOf(dst), results_, site, context_.index) : global.Store(BitsOf(dst), results_);
}

std::vector<UndefinedPiece> Definedness::Shuffled(const Footprint& footprint, Site site) {
  found_.clear();
  for (const Flow& flow : footprint.flows) {
    for (const Span& source : flow.src) {
      if (source.place != nullptr) Collect(source, site, found_);
    }
  }
  if (found_.empty()) return {};
  std::vector<Flow> moves;
  footprint.trace(moves);
  results_.clear();
  for (const Flow& move : moves) {
    if (move.kind == Flow::Kind::Lanes) {
      Spread(move, 0, site);
      continue;
    }
    if (move.kind == Flow::Kind::Merge) found_.clear();
    Collect(move.src[0], site, found_);
    if (move.dst.place != nullptr && !found_.empty()) results_.push_back({BitsOf(move.dst), found_[0].why});
  }
  return results_;
}

void Definedness::Undefine(Space space, std::vector<UndefinedPiece>& pieces, Site site) {
  for (UndefinedPiece& piece : pieces) {
    if (space == Space::Local) {
      local_.Assign(piece.bits, piece.why);
    } else {
      piece.why = {piece.why.cause, piece.why.source, site, context_.index};
      context_.undefinedGm.Store(piece.bits, {piece});
    }
  }
}

void Definedness::OnInstruction(const char* api, const Footprint& footprint, Site site, bool readsSurplus) {
  followsSurplus_ = readsSurplus;
  auto shuffled = footprint.trace ? Shuffled(footprint, site) : std::vector<UndefinedPiece>();
  const std::vector<Flow>& flows = footprint.flows;
  for (auto flow = flows.begin(); flow != flows.end(); ++flow) {
    const Span& dst = flow->dst;
    if (flow->kind == Flow::Kind::Shuffle && dst.place == nullptr) continue;
    results_.clear();
    found_.clear();
    switch (flow->kind) {
      case Flow::Kind::Lanes:
      case Flow::Kind::Select:
        for (int source = 0; source < 3; ++source) Spread(*flow, source, site, footprint.reach);
        break;
      case Flow::Kind::Shuffle:
      case Flow::Kind::Also: break;
      case Flow::Kind::Garbage: results_.push_back({BitsOf(dst), {Cause::Garbage, site}}); break;
      case Flow::Kind::Address:
        Collect(flow->src[0], site, found_);
        if (!found_.empty())
          context_.Report(UseOfUndefined(found_[0].why, site, fmt::format("{} takes its offsets from", api)));
        break;
      case Flow::Kind::Merge:
      case Flow::Kind::More:
        Collect(flow->src[0], site, found_);
        while (flow + 1 != flows.end() && flow[1].kind == Flow::Kind::More) Collect((++flow)->src[0], site, found_);
        if (!found_.empty()) results_.push_back({BitsOf(dst), found_[0].why});
        break;
    }
    Store(footprint, dst, site);
  }
  followsSurplus_ = false;
  if (shuffled.empty()) return;
  const auto writes = [](const Flow& flow) { return flow.dst.place != nullptr; };
  Undefine(std::ranges::find_if(flows, writes)->dst.place->space, shuffled, site);
}

// A word of Compare's bits that is only partly defined is normal; the kernel masks off the rest.
bool Definedness::IsUndefined(const Place& place, Range bytes) {
  found_.clear();
  Collect({&place, 8 * bytes.begin, 8, bytes.Size()}, nullptr, found_);
  uint64_t undefinedBits = 0;
  for (const UndefinedPiece& piece : found_) undefinedBits += piece.bits.Size();
  return undefinedBits == 8 * bytes.Size();
}

uint64_t Definedness::DefinedBytes(const Place& place, uint64_t address) {
  found_.clear();
  Collect({&place, 8 * address, 8, 64}, nullptr, found_);
  uint64_t defined = ~0ULL;
  for (const UndefinedPiece& piece : found_) {
    const Range bytes = WholeBytesOf(piece.bits);
    if (!bytes.Empty()) defined &= ~(~0ULL >> (64 - bytes.Size()) << (bytes.begin - address));
  }
  return defined;
}

Range Definedness::DefinedAround(const Place& place, uint64_t address) const {
  return WholeBytesOf(place.space == Space::Local ? local_.GapAround(8 * address)
                                                  : context_.undefinedGm.GapAround(8 * address));
}

void Definedness::OnScalarRead(const Actor& actor, const Access& access) {
  SettleLoad();
  // Bounds has already reported a scalar read that is further out.
  if (access.place->space == Space::Global &&
      !ReadableRange(context_.RegionOf(*access.place), context_.chip).Holds(access.range))
    return;
  if (!IsUndefined(*access.place, access.range)) return;
  const Undefined why = found_[0].why;
  Fault fault = UseOfUndefined(why, actor.site,
                               fmt::format("{} of {} gets", actor.api, context_.Describe(*access.place, access.range)));
  if (access.place->space == Space::Global || actor.pipe != Pipe::S || access.range.Size() > sizeof(uint64_t))
    return context_.Report(std::move(fault));
  loaded_ = UndefinedLoad{std::move(fault), why, access.range.Size(), 0, {}};
  std::memcpy(&loaded_->value, access.place->address, loaded_->bytes);
}

void Definedness::OnScalarWrite(const Access& access) {
  if (loaded_ && (loaded_->storedTo || access.place->space != Space::Local || access.range.Size() != loaded_->bytes))
    SettleLoad();
  Define(*access.place, access.range);
  if (loaded_) loaded_->storedTo = access.range;
}

void Definedness::JudgeLoad() {
  UndefinedLoad load = *std::exchange(loaded_, std::nullopt);
  const bool isMoved =
      load.storedTo && std::memcmp(&load.value, reinterpret_cast<const void*>(load.storedTo->begin), load.bytes) == 0;
  if (isMoved) return local_.Assign(asctwin::BitsOf(*load.storedTo), load.why);
  context_.Report(std::move(load.fault));
}

}  // namespace asctwin
