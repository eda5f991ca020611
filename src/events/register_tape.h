// What register code has done, step by step. Observers get a whole vector function at once, with a digest by which they
// know one that they have seen before. So the usual step costs only its recording.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <unordered_map>
#include <vector>

#include "events/lane_bits.h"
#include "events/register_events.h"

namespace asctwin {

inline const PositionMap& MapOf(Shuffle shuffle) {
  static thread_local std::unordered_map<uint32_t, PositionMap> maps;
  const auto [known, isNew] = maps.try_emplace(std::bit_cast<uint32_t>(shuffle));
  for (uint32_t byte = 0; isNew && byte < kRegisterBytes; ++byte) known->second[byte] = shuffle.SourceOf(byte);
  return known->second;
}

class RegisterTape {
 public:
  // ---- For the device. A step that makes a value returns its history.

  void AddBoundary(Site site, bool begins) {
    depth_ += begins ? 1 : -1;
    Add(site, Kind::Boundary, begins ? 1 : 0);
  }
  void AddBarrier(Site site, MemoryBarrier barrier) {
    Add(site, Kind::Barrier, barrier.loadsAfterStores | barrier.storesAfterLoads << 1 | barrier.storesAfterStores << 2);
  }
  ASCTWIN_INLINE History AddLanes(Site site, LaneShape shape, History a, History b, History c) {
    return AddValue(site, Kind::Lanes, std::bit_cast<uint32_t>(shape), Relative(a), Relative(b), Relative(c));
  }
  ASCTWIN_INLINE History AddShuffle(Site site, Shuffle shuffle, History a, History b) {
    return AddValue(site, Kind::Shuffle, std::bit_cast<uint32_t>(shuffle), Relative(a), Relative(b), kConstant);
  }
  History AddSelect(Site site, uint32_t laneBytes, History active, History inactive, const Predicate& mask) {
    const History choice = Relative(mask.history);
    Mix(choice != kConstant ? choices_ : digest_, masks_.emplace_back(mask.bits));
    return AddValue(site, Kind::Select, laneBytes, Relative(active), Relative(inactive), choice);
  }
  History AddFlow(Site site, const LaneFlow& given) {
    LaneFlow& flow = flows_.emplace_back(given);
    bool isConstant = true;
    for (LaneFlow::Source& source : flow.sources) {
      source.history = source.isChosen || source.matter.Any() ? Relative(source.history) : kConstant;
      isConstant &= source.history == kConstant;
      if (source.history == kConstant) continue;
      Mix(digest_, source.history, (&source - flow.sources.data()) * 2 + (source.isChosen ? 1 : 0));
      Mix(source.isChosen ? choices_ : digest_, source.matter);
    }
    if (flow.map != nullptr) MixAll(std::span<const uint16_t>(maps_.emplace_back(*flow.map)));
    Add(site, Kind::Flow, static_cast<uint32_t>(flow.kind) << 24 | flow.laneBytes << 12 | flow.resultBytes);
    return isConstant ? kConstant : next_++;
  }
  // These two move the first `bytes` of a register.
  ASCTWIN_INLINE History AddLoad(Site site, const char* api, const void* owner, const Place& place, uint32_t bytes) {
    AddAccess(site, Kind::Load, api, owner, place, bytes, kConstant);
    return next_++;
  }
  ASCTWIN_INLINE void AddStore(Site site, const char* api, const void* owner, const Place& place, uint32_t bytes,
                               History value) {
    AddAccess(site, Kind::Store, api, owner, place, bytes, Relative(value));
  }
  History AddLoad(Site site, const LaneTransfer& load) {
    AddTransfer(site, Kind::Load, load, kConstant);
    return next_++;
  }
  void AddStore(Site site, const LaneTransfer& store, History value) {
    AddTransfer(site, Kind::Store, store, Relative(value));
  }
  void AddAddress(Site site, const char* api, const LaneFlow::Source& value) {
    AddTransfer(site, Kind::Address, {api, nullptr, {}, value.matter}, Relative(value.history));
  }

  bool IsEmpty() const { return count_ == 0; }
  size_t Steps() const { return count_; }
  bool IsFull() const { return count_ >= kMostSteps; }
  bool InVectorFunction() const { return depth_ > 0; }
  // Drops the steps that observers have had. Unless its values are kept, they count as constants from here on.
  void Rewind(bool keepsValues) {
    count_ = digest_ = choices_ = 0;
    flows_.clear();
    masks_.clear();
    maps_.clear();
    accessCount_ = 0;
    transfers_.clear();
    offsets_.clear();
    if (!keepsValues) {
      base_ = next_;
      next_ += kFirstValue;
    }
    earlierValues_ = next_ - base_ - kFirstValue;
    startsWithin_ = InVectorFunction();
  }
  void Clear() {
    depth_ = 0;
    next_ = kFirstBase;
    Rewind(false);
  }

  // ---- For observers

  // Whether it is one vector function, from its start to its end.
  bool IsWholeFunction() const {
    return !startsWithin_ && depth_ == 0 && earlierValues_ == 0 && steps_[0].kind == Kind::Boundary;
  }
  // Of all that Play would tell, but for the positions that computed masks have chosen. Those have a digest of their
  // own.
  uint64_t Digest() const { return digest_; }
  uint64_t DigestOfChoices() const { return choices_; }

  // `histories` has the tracer's own number for each value, and must last from tape to tape.
  void Play(RegisterTracer& tracer, std::vector<History>& histories) const {
    histories.resize(earlierValues_);
    Player player{*this, tracer, histories};
    for (const Step& step : std::span(steps_).first(count_)) player.Play(step);
  }

 private:
  // A longer function is told in parts, which bounds the memory.
  static constexpr size_t kMostSteps = 1 << 18;
  // Registers number their values for the whole run, and the tape from this one for each function.
  static constexpr History kFirstValue = kConstant + 1;
  static constexpr History kFirstBase = kFirstValue;

  enum class Kind : uint8_t { Boundary, Barrier, Lanes, Shuffle, Select, Flow, Load, Store, Address };
  // Each that needs more takes the next entry of one of the other lists.
  struct Step {
    Site site;
    uint32_t shape;
    std::array<History, 3> sources;
    Kind kind;
  };
  struct Access {
    const char* api;
    const void* owner;
    Place place;
  };

  struct Player {
    History Own(History value) const {
      return value - kFirstValue < histories.size() ? histories[value - kFirstValue] : value;
    }
    void Play(LaneFlow flow) {
      bool isConstant = true;
      for (LaneFlow::Source& source : flow.sources) {
        isConstant &= source.history == kConstant;
        source.history = Own(source.history);
      }
      const History result = tracer.OnFlow(flow);
      if (!isConstant) histories.push_back(result);
    }
    LaneTransfer NextTransfer(uint32_t bytes) {
      if (bytes != 0) {
        const auto& [api, owner, place] = tape.accesses_[accesses++];
        return {api, owner, place, LaneBits::Below(bytes)};
      }
      LaneTransfer transfer = tape.transfers_[transfers++];
      if (transfer.offsets == nullptr) return transfer;
      transfer.offsets = &tape.offsets_[offsets];
      offsets += kRegisterBytes / transfer.laneBytes;
      return transfer;
    }
    void Play(const Step& step) {
      tracer.site = step.site;
      const auto [a, b, c] = step.sources;
      switch (step.kind) {
        case Kind::Boundary: return tracer.OnVectorFunction(step.shape != 0);
        case Kind::Barrier:
          return tracer.OnMemoryBarrier({(step.shape & 1) != 0, (step.shape & 2) != 0, (step.shape & 4) != 0});
        case Kind::Lanes: {
          const auto [laneBytes, resultBytes, firstByte, sourceBytes] = std::bit_cast<LaneShape>(step.shape);
          const LaneBits matter = Widened(LaneBits::Leads(laneBytes), firstByte + sourceBytes) &
                                  ~Widened(LaneBits::Leads(laneBytes), firstByte);
          return Play({LaneFlow::Kind::Lanes, laneBytes, resultBytes, {{{a, matter}, {b, matter}, {c, matter}}}});
        }
        case Kind::Shuffle:
          return Play({LaneFlow::Kind::Moved,
                       1,
                       1,
                       {{{a, kAllBytes}, {b, kAllBytes}}},
                       &MapOf(std::bit_cast<Shuffle>(step.shape))});
        case Kind::Select: {
          const LaneBits chosen = ActiveBytes({tape.masks_[masks++]}, step.shape);
          // Under a known mask, one undefined byte leaves the others of its lane alone, such as the zeros of a
          // narrowing Cast.
          const bool isComputed = c != kConstant;
          const uint32_t together = isComputed ? step.shape : 1;
          return Play({LaneFlow::Kind::Lanes,
                       together,
                       together,
                       {{{a, chosen, isComputed}, {b, ~chosen, isComputed}, {c, LaneBits::Leads(step.shape)}}}});
        }
        case Kind::Flow: {
          LaneFlow flow = tape.flows_[flows++];
          if (flow.map != nullptr) flow.map = &tape.maps_[maps++];
          flow.mapLasts = flow.map == nullptr;
          return Play(flow);
        }
        case Kind::Load: return histories.push_back(tracer.OnLoad(NextTransfer(step.shape)));
        case Kind::Store: return tracer.OnStore(NextTransfer(step.shape), Own(a));
        case Kind::Address: {
          const LaneTransfer use = NextTransfer(0);
          return tracer.OnAddress(use.api, {Own(a), use.positions});
        }
      }
    }

    const RegisterTape& tape;
    RegisterTracer& tracer;
    std::vector<History>& histories;
    size_t flows = 0;
    size_t masks = 0;
    size_t maps = 0;
    size_t accesses = 0;
    size_t transfers = 0;
    size_t offsets = 0;
  };

  // Folding a wide product is the cheapest step that spreads every bit over all 64.
  ASCTWIN_INLINE static void Mix(uint64_t& digest, uint64_t first, uint64_t second) {
    const auto product = static_cast<__uint128_t>(digest ^ first ^ 0x9E3779B97F4A7C15) * (second ^ 0xD6E8FEB86659FD93);
    digest = static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
  // This is cheaper still, and enough for words that are mixed afterwards.
  ASCTWIN_INLINE static uint64_t Blend(uint64_t first, uint64_t second) { return first + second * 0xBF58476D1CE4E5B9; }
  ASCTWIN_INLINE static uint64_t Word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
  ASCTWIN_INLINE static void Mix(uint64_t& digest, const LaneBits& bits) {
    uint64_t low = 0;
    uint64_t high = 0;
    Mix(low, bits.words[0], bits.words[1]);
    Mix(high, bits.words[2], bits.words[3]);
    Mix(digest, low, high);
  }
  template <class Number>
  void MixAll(std::span<const Number> numbers) {
    for (size_t i = 0; i < numbers.size(); i += 2) Mix(digest_, numbers[i], numbers[i + 1]);
  }

  ASCTWIN_INLINE History Relative(History value) const {
    if (value - base_ < next_ - base_) return value - base_;
    return value == kNeverWritten || value >= kRepeatedIndex ? value : kConstant;
  }
  ASCTWIN_INLINE void Add(Site site, Kind kind, uint32_t shape, History a = 0, History b = 0, History c = 0) {
    if (count_ == room_) [[unlikely]]
      steps_.resize(room_ = std::max<size_t>(2 * room_, 256));
    steps_[count_++] = {site, shape, {a, b, c}, kind};
    const uint64_t own = Blend(Word(site) ^ uint64_t{static_cast<uint8_t>(kind)} << 56, uint64_t{shape} << 32 | c);
    Mix(digest_, own, uint64_t{a} << 32 | b);
  }
  ASCTWIN_INLINE History AddValue(Site site, Kind kind, uint32_t shape, History a, History b, History c) {
    Add(site, kind, shape, a, b, c);
    return a == kConstant && b == kConstant && c == kConstant ? kConstant : next_++;
  }
  ASCTWIN_INLINE void MixAccess(const Access& access) {
    const auto& [api, owner, place] = access;
    const uint64_t buffer =
        Blend(Word(place.origin), uint64_t{place.bufferBytes} << 8 | static_cast<uint8_t>(place.buffer));
    Mix(digest_, Blend(Word(api), Blend(Word(owner), buffer)), Word(place.address));
  }
  ASCTWIN_INLINE void AddAccess(Site site, Kind kind, const char* api, const void* owner, const Place& place,
                                uint32_t bytes, History value) {
    if (accessCount_ == accesses_.size()) [[unlikely]]
      accesses_.resize(2 * accessCount_ + 1);
    accesses_[accessCount_++] = {api, owner, place};
    MixAccess({api, owner, place});
    Add(site, kind, bytes, value);
  }
  void AddTransfer(Site site, Kind kind, const LaneTransfer& transfer, History value) {
    transfers_.push_back(transfer);
    MixAccess({transfer.api, transfer.owner, transfer.place});
    Mix(digest_, transfer.positions);
    if (transfer.offsets != nullptr) {
      const std::span offsets(transfer.offsets, kRegisterBytes / transfer.laneBytes);
      offsets_.insert(offsets_.end(), offsets.begin(), offsets.end());
      MixAll(offsets);
    }
    Add(site, kind, 0, value, transfer.positionBits, transfer.laneBytes);
  }

  std::vector<Step> steps_;
  size_t count_ = 0;
  size_t room_ = 0;
  uint64_t digest_ = 0;
  uint64_t choices_ = 0;
  History base_ = kFirstBase;
  History next_ = kFirstBase + kFirstValue;
  History earlierValues_ = 0;  // Those that earlier tapes have made, and that steps may still use.
  int depth_ = 0;
  bool startsWithin_ = false;
  std::vector<LaneFlow> flows_;
  std::vector<LaneBits> masks_;
  std::vector<PositionMap> maps_;
  std::vector<Access> accesses_;
  size_t accessCount_ = 0;
  std::vector<LaneTransfer> transfers_;
  std::vector<int32_t> offsets_;
};

}  // namespace asctwin
