#include "check/bounds.h"

#include <fmt/core.h>

#include "device/chip.h"
#include "device/global_memory.h"

namespace asctwin {

Range ReadableRange(const Region& region, const Chip& chip) {
  if (region.name.empty()) return region.range;
  return {region.range.begin,
          region.range.begin + AlignUp(region.range.Size(), kBlockBytes) + chip.architecture->allocationPadding};
}

void CheckBounds(CoreContext& context, const Actor& actor, const Access& access) {
  const Place& place = *access.place;
  const bool local = place.space == Space::Local;
  const Range own = local ? RangeOf(place.origin, place.bufferBytes) : context.RegionOf(place).range;
  if (own.Holds(access.range)) return;
  if (!local && !access.writes && ReadableRange(context.RegionOf(place), context.chip).Holds(access.range)) return;

  const bool before = access.range.begin < own.begin;
  Fault fault{FaultKind::OutOfBounds, actor.site,
              fmt::format("{} {} {}, {} bytes {}", actor.api, access.writes ? "writes" : "reads",
                          context.Describe(place, access.range),
                          before ? own.begin - access.range.begin : access.range.end - own.end,
                          before ? "before its start" : "past its end")};
  if (local) {
    fault.related.push_back({context.BufferSite(place), "the buffer gets its size here"});
  } else if (!access.writes && actor.pipe != Pipe::S) {
    // The check of definedness makes this an error if the surplus is ever used.
    fault.severity = Severity::Warning;
    fault.remedy =
        "the surplus is not used, but the chip faults if it is not mapped; copy the exact length with DataCopyPad";
  } else if (access.writes && !before && access.range.end - own.end < kBlockBytes && actor.pipe != Pipe::S) {
    fault.remedy = "copy the exact length with DataCopyPad";
  }
  context.Report(std::move(fault));
}

}  // namespace asctwin
