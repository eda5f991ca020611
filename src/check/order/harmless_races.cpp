#include "check/order/harmless_races.h"

#include <algorithm>
#include <cstring>

namespace asctwin {
namespace {

// These keep the cost of a large launch flat. Beyond them, a race stays an error.
constexpr size_t kMostLoads = 8;
constexpr size_t kMostFlows = 4;
constexpr size_t kMostStores = 64;
constexpr size_t kMostStoredBytes = 16 << 10;
constexpr ptrdiff_t kMostDigests = 2;

Range BytesOfSpan(const Span& span) { return {span.firstBit / 8, (span.EndBit() + 7) / 8}; }

bool IsIn(const Span& span, Space space) { return span.place != nullptr && span.place->space == space; }

bool IsPlainCopy(const Flow& flow, Space from, Space to) {
  return flow.kind == Flow::Kind::Lanes && IsIn(flow.src[0], from) && IsIn(flow.dst, to) &&
         flow.src[0].count == flow.dst.count && flow.src[0].elementBits == flow.dst.elementBits &&
         (from == Space::Local ? flow.src[0] : flow.dst).place->memory == OnChip::UB;
}

}  // namespace

void HarmlessRaces::OnInstruction(Site site, const Footprint& footprint, std::span<const Access> accesses) {
  const Access* global = nullptr;
  for (const Access& access : accesses) {
    if (access.place->space == Space::Global) global = &access;
    if (access.place->space == Space::Local && !access.writes) OnLocalAccess(access.range, false);
  }
  for (const Access& access : accesses) {
    if (access.place->space == Space::Local && access.writes) OnLocalAccess(access.range, true);
  }
  if (global == nullptr) return;

  const bool isFollowed = footprint.flows.size() <= kMostFlows && !footprint.atomic;
  for (const Flow& flow : footprint.flows) {
    if (isFollowed && IsPlainCopy(flow, Space::Global, Space::Local)) {
      if (loads_.size() == kMostLoads) OnUnknownUse();
      const Range local = BytesOfSpan(flow.dst);
      loads_.push_back({local, BytesOfSpan(flow.src[0]).begin - local.begin, {local.end, local.begin}});
    } else if (IsIn(flow.src[0], Space::Global)) {
      Use(BytesOfSpan(flow.src[0]));
    } else if (IsIn(flow.dst, Space::Global)) {
      const bool isKnown = isFollowed && IsPlainCopy(flow, Space::Local, Space::Global);
      AddStore(site, BytesOfSpan(flow.dst),
               isKnown ? reinterpret_cast<const std::byte*>(flow.src[0].firstBit / 8) : nullptr);
    }
  }
}

void HarmlessRaces::OnLocalAccess(Range bytes, bool writes) {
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

void HarmlessRaces::Use(Range global) {
  if (used_.empty() || global.begin > used_.back().end || global.end < used_.back().begin)
    return used_.push_back(global);
  used_.back() = {std::min(used_.back().begin, global.begin), std::max(used_.back().end, global.end)};
}

void HarmlessRaces::Retire(const Load& load) {
  const auto inGm = [&](Range local) { return Range{local.begin + load.toGlobal, local.end + load.toGlobal}; };
  const Range used = load.used.Within(load.local);
  if (!used.Empty()) Use(inGm(used));
  if (used != load.local && !load.local.Empty()) unused_.push_back(inGm(load.local));
}

void HarmlessRaces::OnUnknownUse() {
  for (const Load& load : loads_) Retire({load.local, load.toGlobal, load.local});
  loads_.clear();
}

void HarmlessRaces::OnEnd() {
  for (const Load& load : std::exchange(loads_, {})) Retire(load);
  JoinRanges(unused_);
  JoinRanges(used_);
}

bool HarmlessRaces::NeverUses(Range bytes) const {
  const auto firstAfter = [&](const std::vector<Range>& ranges) {
    return std::ranges::upper_bound(ranges, bytes.begin, {}, &Range::end);
  };
  const auto unused = firstAfter(unused_);
  const auto used = firstAfter(used_);
  return unused != unused_.end() && unused->Holds(bytes) && (used == used_.end() || used->begin >= bytes.end);
}

void HarmlessRaces::AddStore(Site at, Range bytes, const std::byte* source) {
  const bool isDigest = values_.size() + bytes.Size() > kMostStoredBytes;
  if (source == nullptr || stores_.size() == kMostStores ||
      (isDigest && std::ranges::count(stores_, true, &Store::isDigest) == kMostDigests)) {
    if (std::ranges::count(forgetfulSites_, at) == 0) forgetfulSites_.push_back(at);
    return;
  }
  stores_.push_back({at, bytes, source, values_.size(), isDigest});
  if (!isDigest) values_.resize(values_.size() + bytes.Size());
}

void HarmlessRaces::OnInstructionsDone() {
  for (; settledStores_ < stores_.size(); ++settledStores_) {
    Store& store = stores_[settledStores_];
    const std::byte* source = std::exchange(store.pending, nullptr);
    if (store.isDigest)
      store.value = std::hash<std::string_view>()({reinterpret_cast<const char*>(source), store.bytes.Size()});
    else
      std::memcpy(&values_[store.value], source, store.bytes.Size());
  }
}

void HarmlessRaces::OnValueStored(Site at, Range bytes, const void* value) {
  AddStore(at, bytes, static_cast<const std::byte*>(value));
  OnInstructionsDone();
}

bool HarmlessRaces::StoreTheSame(const HarmlessRaces& first, Site firstSite, const HarmlessRaces& second,
                                 Site secondSite, Range bytes) {
  if (std::ranges::count(first.forgetfulSites_, firstSite) + std::ranges::count(second.forgetfulSites_, secondSite) !=
      0)
    return false;
  std::vector<Range> compared;
  for (const Store& one : first.stores_) {
    for (const Store& other : one.bytes.Within(bytes).Empty() ? std::span<const Store>() : second.stores_) {
      const Range both = one.bytes.Within(other.bytes).Within(bytes);
      if (both.Empty()) continue;
      if (one.pending != nullptr || other.pending != nullptr || one.isDigest != other.isDigest) return false;
      const bool areEqual =
          one.isDigest ? one.bytes == other.bytes && one.value == other.value
                       : std::memcmp(&first.values_[one.value + both.begin - one.bytes.begin],
                                     &second.values_[other.value + both.begin - other.bytes.begin], both.Size()) == 0;
      if (!areEqual) return false;
      if (one.site == firstSite && other.site == secondSite) compared.push_back(both);
    }
  }
  JoinRanges(compared);
  return compared.size() == 1 && compared[0] == bytes;
}

}  // namespace asctwin
