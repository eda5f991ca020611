#include "check/memory/non_finite.h"

#include <cmath>
#include <list>
#include <mutex>

#include "numerics/elements.h"

namespace asctwin {
namespace {

bool HoldsFloats(const Span& span, ElementType type) {
  return IsReal(type) && (SetOf(type) & types::kInts) == 0 && BitsOf(type) >= 8 && span.elementBits == BitsOf(type);
}

bool IsFiniteAt(uintptr_t address, ElementType type) {
  return std::isfinite(LoadNumber(reinterpret_cast<const void*>(address), type));
}

class NonFiniteCore final : public CoreObserver {
 public:
  NonFiniteCore(NonFiniteOrigins& origins, std::mutex& mutex) : origins_(origins), mutex_(mutex) {}

 private:
  // What a piece of the destination is to be put down to, should it turn out not to be finite.
  struct Piece {
    Span dst;
    NonFiniteOrigin origin;
  };

  void OnInstruction(Site site, const InstructionEvent& instruction) override {
    const std::lock_guard lock(mutex_);
    work_ = instruction.work;
    const Footprint& footprint = instruction.TheFootprint();
    std::vector<Flow> flows = footprint.flows;
    if (footprint.trace) footprint.trace(flows);
    for (const Flow& flow : flows) {
      const bool onlyMoves = work_.operation == Operation::Copy && !footprint.atomic;
      const NonFiniteOrigin self = onlyMoves ? NonFiniteOrigin() : NonFiniteOrigin{site, work_.api};
      if (flow.kind == Flow::Kind::Lanes || flow.kind == Flow::Kind::Select) {
        for (uint64_t lane = 0; lane < flow.dst.count; ++lane) AddLane(flow, lane, self);
      } else if (flow.kind == Flow::Kind::Merge) {
        pieces_.push_back({flow.dst, Inherited(flow.src[0]).value_or(self)});
      } else if (flow.kind == Flow::Kind::More && !pieces_.empty()) {
        pieces_.back().origin = Inherited(flow.src[0]).value_or(pieces_.back().origin);
      } else if (flow.kind == Flow::Kind::Also && !pieces_.empty()) {
        pieces_.push_back({flow.dst, pieces_.back().origin});
      }
    }
  }

  void OnInstructionsDone(Site) override {
    const std::lock_guard lock(mutex_);
    for (const auto& [dst, origin] : std::exchange(pieces_, {})) {
      auto& byByte = origins_.byByte;
      const uintptr_t begin = dst.firstBit / 8;
      const uintptr_t end = dst.EndBit() / 8;
      byByte.erase(byByte.lower_bound(begin), byByte.lower_bound(end));
      for (uintptr_t byte = begin; origin.site != nullptr && byte < end; ++byte) {
        if (!HoldsFloats(dst, work_.dstType)) {
          if (work_.operation == Operation::Copy) byByte[byte] = origin;
        } else if (!IsFiniteAt(byte - (byte - begin) % BytesOf(work_.dstType), work_.dstType)) {
          byByte[byte] = origin;
        }
      }
    }
  }

  void OnNonFiniteLanes(Site site) override {
    const std::lock_guard lock(mutex_);
    if (origins_.firstInRegisters.site == nullptr) origins_.firstInRegisters = {site, "a register operation"};
  }

  void AddLane(const Flow& flow, uint64_t lane, NonFiniteOrigin self) {
    const auto elementOf = [&](const Span& span) {
      return Span{span.place, span.firstBit + (span.count > 1 ? lane : 0) * span.elementBits, span.elementBits, 1};
    };
    std::optional<NonFiniteOrigin> inherited;
    for (const Span& source : flow.src) inherited = inherited ? inherited : Inherited(elementOf(source));
    pieces_.push_back({elementOf(flow.dst), inherited.value_or(self)});
  }

  // Empty if all of the source is finite.
  std::optional<NonFiniteOrigin> Inherited(const Span& source) const {
    if (source.place == nullptr) return std::nullopt;
    const uintptr_t end = source.EndBit() / 8;
    const auto known = origins_.byByte.lower_bound(source.firstBit / 8);
    if (known != origins_.byByte.end() && known->first < end) return known->second;
    for (uintptr_t at = source.firstBit / 8; HoldsFloats(source, work_.srcType) && at < end;
         at += source.elementBits / 8) {
      if (!IsFiniteAt(at, work_.srcType)) return NonFiniteOrigin();
    }
    return std::nullopt;
  }

  NonFiniteOrigins& origins_;
  std::mutex& mutex_;
  Work work_{};
  std::vector<Piece> pieces_;
};

class NonFiniteObserver final : public Observer {
 public:
  explicit NonFiniteObserver(NonFiniteOrigins& origins) : origins_(origins) {}

  Interests Wants() const override { return kInstructions | kResults; }
  CoreObserver& OnCoreStart(const CoreInfo&) override {
    const std::lock_guard lock(mutex_);
    return cores_.emplace_back(origins_, mutex_);
  }

 private:
  NonFiniteOrigins& origins_;
  std::mutex mutex_;
  std::list<NonFiniteCore> cores_;
};

}  // namespace

NonFiniteOrigin NonFiniteOrigins::Of(const void* element) const {
  const auto known = byByte.find(reinterpret_cast<uintptr_t>(element));
  return known != byByte.end() ? known->second : firstInRegisters;
}

std::unique_ptr<Observer> ObserveNonFinite(NonFiniteOrigins& origins) {
  return std::make_unique<NonFiniteObserver>(origins);
}

}  // namespace asctwin
