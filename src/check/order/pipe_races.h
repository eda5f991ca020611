// pipe-race: two accesses of one core that conflict, and that no flag or barrier orders.
//
// Each pipe counts epochs, and starts a new one whenever something learns that its work so far is done. For each
// pipe, a vector clock holds the epochs of all pipes that are complete before its next instruction starts.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "check/context.h"
#include "check/order/deferred_accesses.h"

namespace asctwin {

class PipeRaces {
 public:
  using Clock = std::array<uint32_t, kPipes>;

  PipeRaces(CoreContext& context, bool autoSync);

  void OnAccesses(const Actor& actor, std::span<const Access> accesses, bool recorded = true);
  // Takes accesses to GM, unless something within their hull is not ordered before them.
  bool TakesWhole(const Actor& actor, const Place& place, const std::shared_ptr<const Scatter>& scatter, bool writes);
  // The part of `limit` around an access to the UB where all that conflicts with such an access is complete.
  Range OrderedAround(Pipe pipe, const Access& access, Range limit) const;
  // It may run on the vector unit, or be moved ahead of the function, so the order of either pipe will do.
  void OnScalarAccessInVectorFunction(Actor actor, const Access& access);
  void OnSetFlag(FlagKind kind, int slot);
  void OnWaitFlag(FlagKind kind, int slot);
  void OnPipeBarrier(Pipe pipe);
  void OnGlobalBarrier();
  // The scalar unit has learned this from another core.
  void OnKnownComplete(const Clock& complete) { Join(known_[IndexOf(Pipe::S)], complete); }

  // Changes with each access and each barrier.
  uint64_t Progress() const { return progress_; }
  uint32_t EpochOf(Pipe pipe) const { return epochs_[IndexOf(pipe)]; }
  // What is complete before the pipe's next instruction starts.
  const Clock& KnownTo(Pipe pipe) const { return known_[IndexOf(pipe)]; }

 private:
  struct Touch {
    uint32_t epoch = 0;  // 0 for none.
    uint32_t actor = 0;  // In `actors_`.
    bool operator==(const Touch&) const = default;
  };
  // The last write, and each pipe's last read since.
  struct LastUses {
    Touch write;
    int writer = 0;
    std::array<Touch, kPipes> reads;
    bool operator==(const LastUses&) const = default;
  };

  using Deferred = DeferredAccesses<Touch>;

  static void Join(Clock& into, const Clock& other);
  // Ends the pipe's epoch, and gives all that is complete once its work so far is.
  Clock Complete(int pipe);
  void RequireOrder(const Actor& actor, const Access& access, Range range, int otherPipe, const Touch& other,
                    bool otherWrites);

  // Null if the vendor's compiler would order the two, and otherwise why it does not.
  const char* WhyNoAutoSync(const Actor& first, const Actor& second) const;

  bool KeepsOwnOrder(Pipe pipe) const {
    return pipe == Pipe::S || (pipe == Pipe::V && context_.chip.architecture->ordersVectorAfterVector);
  }
  bool IsOrderedAfter(const LastUses& history, Pipe pipe, bool writes) const;
  uint32_t NumberOf(const Actor& actor);
  void RecordRivalsOf(Pipe pipe, Range hull, bool writes);
  void Defer(const Place& place, Deferred::Entry entry);
  void Record(Space space, const Deferred::Entry& access, Range range);

  CoreContext& context_;
  const bool autoSync_;
  const bool isStrict_;
  uint64_t progress_ = 0;
  bool threadsUseGm_ = false;
  std::vector<Actor> actors_;
  std::array<uint32_t, 64> recentActors_{};  // By a hash of their site.
  Clock epochs_;
  std::array<Clock, kPipes> known_{};
  std::array<Clock, kSlots> flags_{};
  IntervalMap<LastUses> history_[2];  // For each Space.
  Deferred deferred_;
};

}  // namespace asctwin
