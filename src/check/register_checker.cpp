#include "check/register_checker.h"

#include "check/bounds.h"
#include "device/core.h"

namespace asctwin {
namespace {

using Cause = Undefined::Cause;

// Positions that are neighbours in memory too.
struct Stretch {
  uint32_t first;
  uint32_t positionBits;
  Range bits;

  Range Bytes() const { return {bits.begin / 8, (bits.end + 7) / 8}; }
  LaneBits PositionsOf(Range part) const {
    part = part.Within(bits);
    if (part.Empty()) return {};
    return BytesBetween(first + (part.begin - bits.begin) / positionBits,
                        first + (part.end - bits.begin + positionBits - 1) / positionBits);
  }
};

template <class Visit>
void ForEachStretch(const LaneTransfer& transfer, const LaneBits& positions, Visit visit) {
  const uint32_t size = transfer.positionBits;
  ForEachRun(positions & transfer.positions, [&](uint32_t first, uint32_t end) {
    while (first < end) {
      uint32_t stop = end;
      uint64_t bit = BitAddress(transfer.place.address) + uint64_t{first} * size;
      if (const int32_t* offsets = transfer.offsets) {
        const auto laneBytes = static_cast<int32_t>(transfer.laneBytes);
        uint32_t lane = first / laneBytes;
        bit = BitAddress(transfer.place.address + offsets[lane] + first % laneBytes);
        while (++lane * laneBytes < end && offsets[lane] == offsets[lane - 1] + laneBytes) {
        }
        stop = std::min(end, lane * laneBytes);
      }
      visit(Stretch{first, size, {bit, bit + uint64_t{stop - first} * size}});
      first = stop;
    }
  });
}

Range BufferOf(const LaneTransfer& transfer) { return RangeOf(transfer.place.origin, transfer.place.bufferBytes); }

// The bytes of a block that a mask names, as a range from the first to the last.
Range SpanOf(uint64_t block, uint32_t bytes) {
  return {block + std::countr_zero(bytes), block + kBlockBytes - std::countl_zero(bytes)};
}

}  // namespace

RegisterChecker::RegisterChecker(const Core& core, CoreContext& context, AccessBatch& batch, Definedness& definedness)
    : core_(core),
      context_(context),
      batch_(batch),
      definedness_(definedness),
      blocks_(context.localMemory.Size() / kBlockBytes) {}

// Calls visit(block, its address, a bit for each of its bytes that is within `bytes`).
template <class Visit>
void RegisterChecker::ForEachBlock(Range bytes, Visit visit) {
  bytes = bytes.Within(context_.localMemory);
  for (uint64_t at = bytes.begin / kBlockBytes * kBlockBytes; !bytes.Empty() && at < bytes.end; at += kBlockBytes) {
    const Range part = bytes.Within({at, at + kBlockBytes});
    visit(blocks_[(at - context_.localMemory.begin) / kBlockBytes], at,
          ~0U >> (kBlockBytes - part.Size()) << (part.begin - at));
  }
}

void RegisterChecker::EndFunction() {
  OnMemoryBarrier({true, true, true});
  batch_.Flush();
  values_.Forget();
  firstLoad_ += loads_.size();
  loads_.clear();
}

void RegisterChecker::OnVectorFunction(bool begins) {
  if (depth_ == (begins ? 0 : 1)) EndFunction();
  depth_ += begins ? 1 : -1;
}

void RegisterChecker::OnOtherWork() {
  if (!InVectorFunction()) EndFunction();
}

void RegisterChecker::OnMemoryBarrier(MemoryBarrier barrier) {
  if (barrier.loadsAfterStores) storeBeforeLoads_ = stores_;
  if (barrier.storesAfterStores) storeBeforeStores_ = stores_;
  if (barrier.storesAfterLoads) loadBeforeStores_ = firstLoad_ + loads_.size() - 1;
}

History RegisterChecker::OnFlow(const LaneFlow& flow) { return values_.AddResult(flow, core_.site); }

History RegisterChecker::OnLoad(const LaneTransfer& transfer) {
  const uint32_t number = firstLoad_ + loads_.size();
  Load& load = loads_.emplace_back(Load{transfer, core_.site});
  if (transfer.offsets != nullptr) {
    load.offsets.assign(transfer.offsets, transfer.offsets + kRegisterBytes / transfer.laneBytes);
    load.transfer.offsets = load.offsets.data();
  }

  RegisterValues::Definedness loaded;
  const auto addUndefined = [&](const LaneBits& positions, const Undefined& why) {
    if (FirstBit(positions) < FirstBit(loaded.undefined)) loaded.why = why;
    loaded.undefined = loaded.undefined | positions;
  };
  const Range buffer = BitsOf(BufferOf(transfer));
  ForEachStretch(transfer, kAllBytes, [&](const Stretch& stretch) {
    const Range inside = stretch.bits.Within(buffer);
    if (inside != stretch.bits) {
      const bool isSurplus = !inside.Empty() && transfer.offsets == nullptr;
      addUndefined(stretch.PositionsOf(stretch.bits) & ~stretch.PositionsOf(inside),
                   {isSurplus ? Cause::SurplusLanes : Cause::LocalOverRead, core_.site});
    }
    pieces_.clear();
    definedness_.CollectLocal(inside, pieces_);
    for (const UndefinedPiece& piece : pieces_) addUndefined(stretch.PositionsOf(piece.bits), piece.why);

    if (!InVectorFunction()) return;
    ForEachBlock(stretch.Bytes().Within(BufferOf(transfer)), [&](Block& block, uint64_t address, uint32_t bytes) {
      block.load = number;
      if (block.store <= storeBeforeLoads_ || (bytes &= block.storedBytes) == 0 || block.storeOwner == transfer.owner)
        return;
      load.earlierStore = {load.earlierStore.positions | stretch.PositionsOf(BitsOf(SpanOf(address, bytes))),
                           load.earlierStore.store != nullptr ? load.earlierStore.store : block.storeSite};
    });
  });
  return values_.AddLoad(loads_.size() - 1, loaded);
}

void RegisterChecker::ReportHazard(Site site, const std::string& what, Site other, const char* from, const char* to) {
  context_.Report({FaultKind::PipeRace,
                   site,
                   what + ", within one vector function",
                   {{other, "the earlier access"}},
                   fmt::format("put LocalMemBar<MemType::{}, MemType::{}>() between them", from, to)});
}

void RegisterChecker::Use(const LaneFlow::Source& source) {
  for (const auto& [index, positions] : values_.Use(source)) {
    Load& load = loads_[index];
    const LaneTransfer& transfer = load.transfer;
    load.used = load.used | positions;
    auto& trail = batch_.TrailOf({transfer.api, load.site, Pipe::V}, transfer.place, LoggedAccess::Kind::Read, false);
    ForEachStretch(transfer, positions, [&](const Stretch& stretch) {
      if (const Range own = stretch.Bytes().Within(BufferOf(transfer)); !own.Empty()) batch_.Add(trail, own);
    });
    ForEachStretch(transfer, positions & load.earlierStore.positions, [&](const Stretch& stretch) {
      ReportHazard(load.site,
                   fmt::format("{} reads {} while a register store may still be writing them", transfer.api,
                               context_.Describe(transfer.place, stretch.Bytes())),
                   load.earlierStore.store, "VEC_STORE", "VEC_LOAD");
    });
    ForEachStretch(transfer, positions & load.laterStore.positions, [&](const Stretch& stretch) {
      ReportHazard(load.laterStore.store,
                   fmt::format("a register store writes {} while {} may still be reading them",
                               context_.Describe(transfer.place, stretch.Bytes()), transfer.api),
                   load.site, "VEC_LOAD", "VEC_STORE");
    });
  }
}

void RegisterChecker::OrderStore(const LaneTransfer& store, Range range) {
  ForEachBlock(range, [&](Block& block, uint64_t address, uint32_t bytes) {
    // A load whose value this store, or an earlier one, has needed is over by now.
    if (block.load > loadBeforeStores_) {
      Load& load = loads_[block.load - firstLoad_];
      if (load.transfer.owner != store.owner && (load.transfer.positions & ~load.used).Any()) {
        ForEachStretch(load.transfer, ~load.used, [&](const Stretch& stretch) {
          const LaneBits overtaken = stretch.PositionsOf(BitsOf(SpanOf(address, bytes)));
          if (overtaken.Any()) load.laterStore = {load.laterStore.positions | overtaken, core_.site};
        });
      }
    }
    if (block.store > storeBeforeStores_ && (block.storedBytes & bytes) != 0 && block.storeOwner != store.owner) {
      ReportHazard(core_.site,
                   fmt::format("{} writes {} while another register's store may still be writing them", store.api,
                               context_.Describe(store.place, SpanOf(address, block.storedBytes & bytes))),
                   block.storeSite, "VEC_STORE", "VEC_STORE");
    }
    const bool continues =
        block.store > std::max(storeBeforeLoads_, storeBeforeStores_) && block.storeOwner == store.owner;
    block = {stores_, (continues ? block.storedBytes : 0) | bytes, core_.site, store.owner, block.load};
  });
}

void RegisterChecker::OnStore(const LaneTransfer& store, History value) {
  Use({value, store.positions});
  ++stores_;
  const RegisterValues::Definedness stored = values_.DefinednessOf({value, store.positions}, core_.site);
  const Actor actor{store.api, core_.site, Pipe::V};
  AccessBatch::Trail& trail = batch_.TrailOf(actor, store.place, LoggedAccess::Kind::Write, false);
  ForEachStretch(store, kAllBytes, [&](const Stretch& stretch) {
    CheckBounds(context_, actor, {&store.place, stretch.Bytes(), true});
    batch_.Add(trail, stretch.Bytes());
    definedness_.Define(store.place, stretch.Bytes());
    if (InVectorFunction()) OrderStore(store, stretch.Bytes());
  });
  ForEachStretch(store, stored.undefined, [&](const Stretch& stretch) {
    definedness_.UndefineLocal({stretch.bits, stored.why});
  });
}

void RegisterChecker::OnAddress(const char* api, const LaneFlow::Source& value) {
  Use(value);
  if (const auto [undefined, why] = values_.DefinednessOf(value, core_.site); undefined.Any())
    context_.Report(UseOfUndefined(why, core_.site, fmt::format("{} chooses its places by", api)));
}

}  // namespace asctwin
