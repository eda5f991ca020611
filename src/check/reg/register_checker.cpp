#include "check/reg/register_checker.h"

#include "check/memory/bounds.h"

#include <fmt/format.h>

namespace asctwin {
namespace {

using Cause = Undefined::Cause;

// Positions that are neighbours in memory too.
struct Piece {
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
void ForEachPiece(const LaneTransfer& transfer, const LaneBits& positions, Visit visit) {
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
      visit(Piece{first, size, {bit, bit + uint64_t{stop - first} * size}});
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

RegisterChecker::RegisterChecker(CoreContext& context, QueueRules& queues, AccessBatch& batch, Definedness& definedness)
    : context_(context), queues_(queues), batch_(batch), definedness_(definedness) {}

void RegisterChecker::Check(const RegisterTape& tape) {
  blocks_.resize(context_.localMemory.Size() / kBlockBytes);
  isWhole_ = tape.IsWholeFunction();
  reach_ = {};
  tape.Play(*this, histories_);
  isWhole_ = false;
}

RegisterChecker::Reach RegisterChecker::TakeReach() {
  JoinRanges(reach_.loaded);
  return std::move(reach_);
}

void RegisterChecker::UseBuffer(const LaneTransfer& transfer) {
  queues_.OnUse(site, transfer.api, transfer.place);
  const auto isSame = [&](const Place& known) {
    return known.buffer == transfer.place.buffer && known.origin == transfer.place.origin;
  };
  if (std::ranges::none_of(reach_.buffers, isSame)) reach_.buffers.push_back(transfer.place);
}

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
  if (!isWhole_) batch_.Flush();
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

History RegisterChecker::OnFlow(const LaneFlow& flow) {
  for (const LaneFlow::Source& source : flow.sources)
    reach_.choseAmongUndefined |=
        source.isChosen && values_.DefinednessOf({source.history, kAllBytes}, site).undefined.Any();
  return values_.AddResult(flow, site);
}

History RegisterChecker::OnLoad(const LaneTransfer& transfer) {
  UseBuffer(transfer);
  const uint32_t number = firstLoad_ + loads_.size();
  Load& load = loads_.emplace_back(Load{transfer, site});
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
  ForEachPiece(transfer, kAllBytes, [&](const Piece& piece) {
    const Range inside = piece.bits.Within(buffer);
    if (inside != piece.bits) {
      const bool isSurplus = !inside.Empty() && transfer.offsets == nullptr;
      addUndefined(piece.PositionsOf(piece.bits) & ~piece.PositionsOf(inside),
                   {isSurplus ? Cause::SurplusLanes : Cause::LocalOverRead, site});
    }
    if (isWhole_ && !inside.Empty()) reach_.loaded.push_back(inside);
    pieces_.clear();
    definedness_.CollectLocal(inside, pieces_);
    for (const UndefinedPiece& undefined : pieces_) addUndefined(piece.PositionsOf(undefined.bits), undefined.why);

    if (!InVectorFunction()) return;
    ForEachBlock(piece.Bytes().Within(BufferOf(transfer)), [&](Block& block, uint64_t address, uint32_t bytes) {
      block.load = number;
      if (block.store <= storeBeforeLoads_ || (bytes &= block.storedBytes) == 0 || block.storeOwner == transfer.owner)
        return;
      load.earlierStore = {load.earlierStore.positions | piece.PositionsOf(BitsOf(SpanOf(address, bytes))),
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
    auto& series = batch_.SeriesOf({transfer.api, load.site, Pipe::V}, transfer.place, LoggedAccess::Kind::Read, false);
    ForEachPiece(transfer, positions, [&](const Piece& piece) {
      if (const Range own = piece.Bytes().Within(BufferOf(transfer)); !own.Empty()) batch_.Add(series, own);
    });
    ForEachPiece(transfer, positions & load.earlierStore.positions, [&](const Piece& piece) {
      ReportHazard(load.site,
                   fmt::format("{} reads {} while a register store may still be writing them", transfer.api,
                               context_.Describe(transfer.place, piece.Bytes())),
                   load.earlierStore.store, "VEC_STORE", "VEC_LOAD");
    });
    ForEachPiece(transfer, positions & load.laterStore.positions, [&](const Piece& piece) {
      ReportHazard(load.laterStore.store,
                   fmt::format("a register store writes {} while {} may still be reading them",
                               context_.Describe(transfer.place, piece.Bytes()), transfer.api),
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
        ForEachPiece(load.transfer, ~load.used, [&](const Piece& piece) {
          const LaneBits overtaken = piece.PositionsOf(BitsOf(SpanOf(address, bytes)));
          if (overtaken.Any()) load.laterStore = {load.laterStore.positions | overtaken, site};
        });
      }
    }
    if (block.store > storeBeforeStores_ && (block.storedBytes & bytes) != 0 && block.storeOwner != store.owner) {
      ReportHazard(site,
                   fmt::format("{} writes {} while another register's store may still be writing them", store.api,
                               context_.Describe(store.place, SpanOf(address, block.storedBytes & bytes))),
                   block.storeSite, "VEC_STORE", "VEC_STORE");
    }
    const bool continues =
        block.store > std::max(storeBeforeLoads_, storeBeforeStores_) && block.storeOwner == store.owner;
    block = {stores_, (continues ? block.storedBytes : 0) | bytes, site, store.owner, block.load};
  });
}

void RegisterChecker::OnStore(const LaneTransfer& store, History value) {
  UseBuffer(store);
  Use({value, store.positions});
  ++stores_;
  const RegisterValues::Definedness stored = values_.DefinednessOf({value, store.positions}, site);
  const Actor actor{store.api, site, Pipe::V};
  AccessBatch::Series& series = batch_.SeriesOf(actor, store.place, LoggedAccess::Kind::Write, false);
  ForEachPiece(store, kAllBytes, [&](const Piece& piece) {
    CheckBounds(context_, actor, {&store.place, piece.Bytes(), true});
    batch_.Add(series, piece.Bytes());
    definedness_.Define(store.place, piece.Bytes());
    if (InVectorFunction()) OrderStore(store, piece.Bytes());
  });
  ForEachPiece(store, stored.undefined, [&](const Piece& piece) {
    definedness_.UndefineLocal({piece.bits, stored.why});
  });
}

void RegisterChecker::OnAddress(const char* api, const LaneFlow::Source& value) {
  Use(value);
  if (const auto [undefined, why] = values_.DefinednessOf(value, site); undefined.Any())
    context_.Report(UseOfUndefined(why, site, fmt::format("{} chooses its places by", api)));
}

}  // namespace asctwin
