#include "check/memory/bounds.h"

#include <fmt/format.h>

#include "check/report/reporter.h"
#include "chip/chip.h"

namespace asctwin {

Range ReadableRange(const Region& region, const Chip& chip) {
  if (region.name.empty()) return region.range;
  const uint64_t padding = region.isPadded ? chip.architecture->allocationPadding : 0;
  return {region.range.begin, region.range.begin + AlignUp(region.range.Size(), kBlockBytes) + padding};
}

bool IsRoundedUpRead(const Actor& actor, const Access& access) {
  const Range own = RangeOf(access.place->origin, access.place->bufferBytes);
  return access.place->space == Space::Local && !access.writes && actor.pipe == Pipe::V && actor.isInstruction &&
         own.begin <= access.range.begin && access.range.begin < own.end;
}

bool CheckBounds(CoreContext& context, const Actor& actor, const Access& access) {
  const Place& place = *access.place;
  const bool local = place.space == Space::Local;
  const Range own = context.BoundsOf(place);
  if (own.Holds(access.range)) return true;
  // A thread's load that gets nothing of its own is not just rounded up.
  const bool mayUsePadding = !local && !access.writes && (actor.pipe != Pipe::V || access.range.begin < own.end);
  const bool isInPadding = mayUsePadding && ReadableRange(context.RegionOf(place), context.chip).Holds(access.range);
  if (isInPadding && !Reporter::Instance().IsStrict()) return true;

  const bool isCopy = actor.pipe == Pipe::MTE2 || actor.pipe == Pipe::MTE3;
  const bool before = access.range.begin < own.begin;
  Fault fault{FaultKind::OutOfBounds, actor.site,
              fmt::format("{} {} {}, {} bytes {}", actor.api, access.writes ? "writes" : "reads",
                          context.Describe(place, access.range),
                          before ? own.begin - access.range.begin : access.range.end - own.end,
                          before ? "before its start" : "past its end")};
  if (isInPadding) {
    fault.severity = Severity::Strict;
    fault.remedy = "that is the allocator's padding, which the vendor's sanitizer reports; read the exact length";
  } else if (local) {
    fault.related.push_back({context.BufferSite(place), "the buffer gets its size here"});
    // Counts are often rounded up. The check of definedness makes this an error if the surplus is ever used.
    if (IsRoundedUpRead(actor, access)) fault.severity = Severity::Warning;
  } else if (!access.writes && isCopy) {
    // The check of definedness makes this an error if the surplus is ever used.
    fault.severity = Severity::Warning;
    fault.remedy =
        "the surplus is not used, but the chip faults if it is not mapped; copy the exact length with DataCopyPad";
  } else if (access.writes && !before && access.range.end - own.end < kBlockBytes && isCopy) {
    fault.remedy = "copy the exact length with DataCopyPad";
  }
  const bool passes = fault.severity != Severity::Error;
  context.Report(std::move(fault));
  return passes;
}

}  // namespace asctwin
