#include "check/protocol/signal_memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace asctwin {
namespace {

uint64_t RoomAt(CoreContext& context, const Place& place) {
  if (place.origin == nullptr) return 0;
  if (place.space == Space::Global && context.RegionOf(place).name.empty()) return 0;
  const Range bounds = context.BoundsOf(place);
  const Range first = RangeOf(place.address, 1);
  return bounds.Holds(first) ? bounds.end - first.begin : 0;
}

void CheckZeros(CoreContext& context, Site site, const SignalMemoryEvent& memory) {
  const std::span<const std::byte> block(memory.place.address + *memory.zeroBlockAt, kBlockBytes);
  const Range range = RangeOf(block.data(), block.size());
  std::vector<UndefinedPiece> undefined;
  context.undefinedGm.Collect(BitsOf(range), undefined);
  if (undefined.empty() && std::ranges::all_of(block, [](std::byte one) { return one == std::byte{0}; })) return;
  context.Report(
      {undefined.empty() ? FaultKind::FlagMisuse : FaultKind::Uninitialized,
       site,
       fmt::format("{}: {} must start as zeros, but {} {}, so a wait can pass early or hang", memory.api, memory.name,
                   context.Describe(memory.place, range), undefined.empty() ? "hold other values" : "are undefined"),
       {},
       "zero it on the host before the launch, or on every core before its first use"});
}

}  // namespace

void CheckSignalMemory(CoreContext& context, Site site, const SignalMemoryEvent& memory) {
  if (const uint64_t room = RoomAt(context, memory.place); room < memory.bytes) {
    context.Report({.kind = FaultKind::OutOfBounds,
                    .site = site,
                    .message = fmt::format("{}: {} needs {} bytes, but {}", memory.api, memory.name, memory.bytes,
                                           memory.place.origin == nullptr ? "is null" : fmt::format("has {}", room)),
                    .subject = memory.name});
  } else if (memory.zeroBlockAt) {
    CheckZeros(context, site, memory);
  }
}

}  // namespace asctwin
