// Moves registers to and from the UB.
#include <algorithm>
#include <cstring>

#include "device/reg/register_unit.h"

namespace asctwin {
namespace {

ASCTWIN_INLINE Place PlaceOf(Core& core, const RegisterAccess& access) {
  if (!core.local.Shows(access.address))
    core.Fail(FaultKind::OutOfBounds, "{} takes an address in the UB, but got {}", access.api, access.address);
  const Place place = core.local.Untagged(access.address, core.LocalBytes());
  if ((reinterpret_cast<uintptr_t>(place.address) & (access.alignment - 1)) != 0)
    core.RequireAligned(place, access.alignment, access.api, "the address");
  return place;
}

LaneTransfer Begin(Core& core, const RegisterAccess& access, const LaneBits& positions) {
  return {access.api, access.owner, PlaceOf(core, access), positions};
}

// A load may reach a little past the UB, as it may past its buffer.
bool IsReadable(const Core& core, const std::byte* address, uint32_t bytes) {
  return static_cast<size_t>(address - core.localMemory + LocalMemory::kLeadBytes) <=
         LocalMemory::kLeadBytes + kUbRoom - bytes;
}

// Under an undefined mask, what is stored is undefined too.
void AnnounceStore(Core& core, const LaneTransfer& store, History value, const Predicate& mask, uint32_t maskBytes) {
  if (!core.Wants(kRegisterLanes)) return;
  if (mask.history != kConstant) {
    value = core.Tape().AddFlow(
        core.site,
        {LaneFlow::Kind::Lanes, maskBytes, maskBytes, {{{value, store.positions}, SourceOf(mask, maskBytes)}}});
  }
  core.Tape().AddStore(core.site, store, value);
}

void CheckBlockIndices(const Core& core, const LaneTransfer& transfer, const LaneBits& leads) {
  ForEachBit(leads, [&](uint32_t byte) {
    if (const int32_t offset = transfer.offsets[byte / kBlockBytes]; offset % kBlockBytes != 0) {
      core.Notice(FaultKind::Misaligned, "{}: each index must be a multiple of 32 bytes, but one is {}", transfer.api,
                  offset);
    }
  });
}

// It only warns, because shipped operators start at any element.
void CheckBase(const Core& core, const LaneTransfer& transfer, int64_t elementBytes) {
  // The second register of a pair starts in the middle of an element.
  const int64_t offset = (transfer.place.address - core.localMemory) / elementBytes * elementBytes;
  core.Check(transfer.api, {Limit{"the base's UB offset", offset, INT64_MIN}.MultipleOf(kBlockBytes).OnlyWarns()});
}

// The lanes of a scatter that go where another lane goes with a different value. The chip keeps any one of them.
LaneBits OverwritingLanes(const LaneTransfer& store, const Register& src) {
  struct Lane {
    int32_t offset;
    uint32_t byte;
    auto operator<=>(const Lane&) const = default;
  };
  Lane lanes[kRegisterBytes];
  uint32_t count = 0;
  ForEachBit(LanesWithAny(store.positions, store.laneBytes), [&](uint32_t byte) {
    lanes[count++] = {store.offsets[byte / store.laneBytes], byte};
  });
  if (!std::is_sorted(lanes, lanes + count)) std::sort(lanes, lanes + count);

  LaneBits overwriting;
  for (uint32_t i = 1; i < count; ++i) {
    const Lane earlier = lanes[i - 1];
    for (uint32_t at = 0; lanes[i].offset == earlier.offset && at < store.laneBytes; ++at) {
      const uint32_t own = lanes[i].byte + at;
      const uint32_t other = earlier.byte + at;
      if (store.positions.Test(other) && (overwriting.Test(other) || src.bytes[own] != src.bytes[other]))
        overwriting.Set(own);
    }
  }
  return overwriting & store.positions;
}

// Fills in the offset of each lane that moves, and fails unless all of them are in the UB.
void FindOffsets(Core& core, LaneTransfer& transfer, Indexing indexing, const Register& indices, int32_t* offsets,
                 bool written) {
  const LaneBits leads = LanesWithAny(transfer.positions, indexing.laneBytes);
  const int laneShift = std::countr_zero(indexing.laneBytes);
  if (core.Wants(kRegisterLanes)) {
    const LaneBits used =
        Widened(Unpacked(Packed(leads, indexing.laneBytes), indexing.indexBytes), indexing.indexBytes);
    core.Tape().AddAddress(core.site, transfer.api, SourceOf(&indices, used));
  }
  const uint64_t first = transfer.place.address - core.localMemory;
  const uint64_t limit = (written ? core.LocalBytes() : kUbRoom) - indexing.elementBytes;
  ForEachBit(leads, [&](uint32_t byte) {
    // The chip's UB addresses have 32 bits, so a huge index steps back.
    const auto offset = static_cast<int32_t>(LaneOf(indices, indexing.indexBytes, byte >> laneShift) * indexing.scale);
    if (first + offset > limit)
      core.RequireMapped(transfer.place, offset, int64_t{offset} + indexing.elementBytes, transfer.api, written);
    offsets[byte >> laneShift] = offset;
  });
  transfer.offsets = offsets;
  transfer.laneBytes = indexing.laneBytes;
  if (!core.Wants(kBrokenRules)) return;
  indexing.laneBytes == kBlockBytes ? CheckBlockIndices(core, transfer, leads)
                                    : CheckBase(core, transfer, indexing.scale);
}

// Calls `copy` with a size that the compiler knows.
template <class Copy>
void WithConstantSize(uint32_t bytes, Copy copy) {
  switch (bytes) {
    case 1: return copy(std::integral_constant<size_t, 1>());
    case 2: return copy(std::integral_constant<size_t, 2>());
    case 4: return copy(std::integral_constant<size_t, 4>());
    case 8: return copy(std::integral_constant<size_t, 8>());
    default: return copy(std::integral_constant<size_t, kBlockBytes>());
  }
}

}  // namespace

void RefuseAlignment(const char* api, const void* address, uint32_t alignment) {
  Core& core = Enter();
  Begin(core, {api, address, alignment, nullptr}, {});
  core.Fail(FaultKind::Misaligned, "{}: the address must be a multiple of {}", api, alignment);
}

TracedLoad TraceLoad(const char* api, const void* address, uint32_t alignment, const void* owner, uint32_t bytes) {
  Core& core = Enter();
  const Place place = PlaceOf(core, {api, address, alignment, owner});
  if (!IsReadable(core, place.address, bytes)) core.RequireMapped(place, 0, bytes, api, false);
  return {place.address,
          core.Wants(kRegisterLanes) ? core.Tape().AddLoad(core.site, api, owner, place, bytes) : kConstant};
}

void* TraceStore(const char* api, const void* address, uint32_t alignment, const void* owner, uint32_t bytes,
                 History value) {
  Core& core = Enter();
  const Place place = PlaceOf(core, {api, address, alignment, owner});
  if (static_cast<size_t>(place.address - core.localMemory) > core.LocalBytes() - bytes)
    core.RequireMapped(place, 0, bytes, api, true);
  if (core.Wants(kRegisterLanes)) core.Tape().AddStore(core.site, api, owner, place, bytes, value);
  return place.address;
}

void LoadLanes(const RegisterAccess& access, Predicate& dst, uint32_t bytes) {
  Core& core = Enter();
  LaneTransfer load = Begin(core, access, LaneBits::Below(8 * bytes));
  load.positionBits = 1;
  if (!IsReadable(core, load.place.address, bytes)) core.RequireMapped(load.place, 0, bytes, access.api, false);
  std::memcpy(dst.bits.words, load.place.address, bytes);
  dst.history = core.Wants(kRegisterLanes) ? core.Tape().AddLoad(core.site, load) : kConstant;
}

void StoreLanes(const RegisterAccess& access, const Register& src, uint32_t laneBytes, const Predicate& mask) {
  Core& core = Enter();
  const LaneBits active = ActiveBytes(mask, laneBytes);
  if (!active.Any()) return;
  const LaneTransfer store = Begin(core, access, active);
  ForEachRun(active, [&](uint32_t first, uint32_t end) {
    core.RequireMapped(store.place, first, end, access.api, true);
    std::memcpy(store.place.address + first, src.bytes + first, end - first);
  });
  AnnounceStore(core, store, src.history, mask, laneBytes);
}

void StoreLanes(const RegisterAccess& access, const Predicate& src, uint32_t bytes) {
  Core& core = Enter();
  LaneTransfer store = Begin(core, access, LaneBits::Below(8 * bytes));
  store.positionBits = 1;
  core.RequireMapped(store.place, 0, bytes, access.api, true);
  std::memcpy(store.place.address, src.bits.words, bytes);
  if (core.Wants(kRegisterLanes)) core.Tape().AddStore(core.site, store, src.history);
}

void GatherLanes(const RegisterAccess& access, Indexing indexing, Register& dst, const Register& indices,
                 const Predicate& mask) {
  Core& core = Enter();
  const LaneBits leads = LanesWithAny(mask.bits & LaneBits::Leads(indexing.maskBytes), indexing.laneBytes);
  Register result = kZeroRegister;
  if (leads.Any()) {
    int32_t offsets[kRegisterBytes] = {};
    LaneTransfer load = Begin(core, access, Widened(leads, indexing.elementBytes));
    FindOffsets(core, load, indexing, indices, offsets, false);
    WithConstantSize(indexing.elementBytes, [&, laneShift = std::countr_zero(indexing.laneBytes)](auto size) {
      ForEachBit(leads, [&](uint32_t byte) {
        std::memcpy(result.bytes + byte, load.place.address + offsets[byte >> laneShift], size);
      });
    });
    if (core.Wants(kRegisterLanes)) result.history = core.Tape().AddLoad(core.site, load);
  }
  dst = result;
}

void ScatterLanes(const RegisterAccess& access, Indexing indexing, const Register& src, const Register& indices,
                  const Predicate& mask) {
  Core& core = Enter();
  const uint32_t pieceBytes = std::min(indexing.elementBytes, indexing.maskBytes);
  const LaneBits pieces = mask.bits & LaneBits::Leads(indexing.maskBytes);
  if (!pieces.Any()) return;
  int32_t offsets[kRegisterBytes] = {};
  LaneTransfer store = Begin(core, access, Widened(pieces, pieceBytes));
  FindOffsets(core, store, indexing, indices, offsets, true);
  WithConstantSize(pieceBytes, [&, laneShift = std::countr_zero(indexing.laneBytes)](auto size) {
    ForEachBit(pieces, [&](uint32_t byte) {
      std::memcpy(store.place.address + offsets[byte >> laneShift] + (byte & (indexing.laneBytes - 1)),
                  src.bytes + byte, size);
    });
  });
  if (!core.Wants(kRegisterLanes)) return;
  const History value = Unspecified(core, src.history, OverwritingLanes(store, src), kRepeatedIndex);
  AnnounceStore(core, store, value, mask, indexing.maskBytes);
}

void AnnounceMemoryBarrier(MemoryBarrier barrier) {
  if (const Core& core = Enter(); core.Wants(kRegisterLanes)) core.Tape().AddBarrier(core.site, barrier);
}

}  // namespace asctwin
