#include "check/context.h"

#include <fmt/format.h>

namespace asctwin {
namespace {

std::string DescribeWithin(Range range, uint64_t begin, std::string_view name) {
  if (name.empty()) return fmt::format("{} bytes of host memory", range.Size());
  return fmt::format("bytes [{}, {}) of {}", static_cast<int64_t>(range.begin - begin),
                     static_cast<int64_t>(range.end - begin), name);
}

uint64_t Distance(Range range, uint64_t address) {
  return address < range.begin ? range.begin - address : address < range.end ? 0 : address - range.end + 1;
}

}  // namespace

Region Regions::Around(uint64_t address) const {
  const auto* pointer = reinterpret_cast<const void*>(address);
  if (!memory_.IsReserved(pointer)) return {{0, ~0ULL}};
  const auto nearest = std::min_element(named_.begin(), named_.end(), [&](const Region& a, const Region& b) {
    // Of two that hold the address, such as overlapping views, the one that reaches further.
    return std::pair(Distance(a.range, address), b.range.end) < std::pair(Distance(b.range, address), a.range.end);
  });
  if (nearest != named_.end()) return *nearest;
  const Allocation allocation = memory_.Nearest(pointer).value_or(Allocation{memory_.Begin(), 0});
  return {RangeOf(allocation.address, allocation.bytes), Region::Role::Allocation,
          fmt::format("a {}-byte allocation", allocation.bytes), allocation.isPadded};
}

std::string Regions::Describe(Range range) const {
  if (range.begin >= SharedAddresses::kFirst) {
    constexpr const char* kNames[] = {"L1", "the first vector core's UB", "the second vector core's UB"};
    const uint64_t memory = range.begin >> SharedAddresses::kOffsetBits;
    return DescribeWithin(range, memory << SharedAddresses::kOffsetBits, kNames[memory % 4]);
  }
  const Region region = Around(range.begin);
  return DescribeWithin(range, region.range.begin, region.name);
}

CoreContext::CoreContext(const CoreInfo& info, const Regions& regions, UndefinedMemory& undefined)
    : core(info),
      index(static_cast<int>(info.index)),
      chip(*info.chip),
      localMemory(RangeOf(info.ub, chip.architecture->ubBytes + chip.architecture->reservedUbBytes)),
      undefinedGm(undefined),
      regions_(regions) {}

void CoreContext::Report(Fault fault) {
  fault.core = index;
  ++reports_;
  Reporter::Instance().ShowToDebugger(fault);
  faults_.Add(std::move(fault));
}

const Region& CoreContext::RegionOf(const Place& place) {
  constexpr size_t kMostRemembered = 4096;
  if (lastRegion_ != nullptr && lastRegion_->first == place.origin) return lastRegion_->second;
  if (const auto known = regionsByOrigin_.find(place.origin); known != regionsByOrigin_.end())
    return (lastRegion_ = &*known)->second;
  lastRegion_ = nullptr;
  if (regionsByOrigin_.size() == kMostRemembered) regionsByOrigin_.clear();
  return regionsByOrigin_[place.origin] = regions_.Around(reinterpret_cast<uintptr_t>(place.origin));
}

Place CoreContext::WithOrigin(Place place) {
  constexpr size_t kMostRemembered = 16;
  const Range byte = RangeOf(place.address, 1);
  const auto known = std::find_if(pointedAt_.begin(), pointedAt_.end(), [&](Range range) { return range.Holds(byte); });
  const Range range = known != pointedAt_.end() ? *known : regions_.Around(byte.begin).range;
  if (known == pointedAt_.end() && range.Holds(byte)) {
    if (pointedAt_.size() == kMostRemembered) pointedAt_.clear();
    pointedAt_.push_back(range);
  }
  place.origin = reinterpret_cast<std::byte*>(range.begin);
  return place;
}

Site CoreContext::BufferSite(const Place& place) const {
  const auto found = bufferSites_.find(place.origin);
  return found != bufferSites_.end() ? found->second : nullptr;
}

std::string CoreContext::Describe(const Place& place, Range range) {
  if (place.space == Space::Global) return DescribeWithin(range, RegionOf(place).range.begin, RegionOf(place).name);
  const std::string_view memory = place.memory == OnChip::Fix ? "Fixpipe" : NameOf(place.memory);
  return DescribeWithin(range, reinterpret_cast<uintptr_t>(place.origin),
                        fmt::format("the {}-byte {} buffer at offset {}", place.bufferBytes, memory,
                                    OffsetOf(place) - (place.address - place.origin)));
}

Range CoreContext::SharedRangeOf(const Place& place, Range range) const {
  const bool isUb = place.memory == OnChip::UB && chip.architecture->aicWritesUb;
  if (!core.role.isMixed || (!isUb && place.memory != OnChip::L1 && place.memory != OnChip::TSCM)) return {};
  const std::byte* start = place.address - OffsetOf(place);
  // What a Matmul's callback takes for L1 is the object's own.
  if (!isUb && start != core.cubeMemories) return {};
  const int memory = !isUb ? 0 : start == core.ubsOfBlock[1] ? 1 : 2;
  const uint64_t shift = SharedAddresses::StartOf(core.block, memory) - reinterpret_cast<uintptr_t>(start);
  return {range.begin + shift, range.end + shift};
}

}  // namespace asctwin
