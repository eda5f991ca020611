// pipe-race: two accesses of one core that conflict, and that no flag or barrier orders.
//
// Each pipe counts epochs, and starts a new one whenever something learns that its work so far is done. For each
// pipe, a vector clock holds the epochs of all pipes that are complete before its next instruction starts.
#pragma once

#include <array>
#include <span>

#include "check/context.h"

namespace asctwin {

class PipeRaces {
 public:
  using Clock = std::array<uint32_t, kPipes>;

  PipeRaces(CoreContext& context, bool autoSync);

  void OnAccesses(const Actor& actor, std::span<const Access> accesses, bool recorded = true);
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

  struct Deferred {
    Touch touch;
    Range range;
    bool writes;
  };

  static void Join(Clock& into, const Clock& other);
  // Ends the pipe's epoch, and gives all that is complete once its work so far is.
  Clock Complete(int pipe);
  void RequireOrder(const Actor& actor, const Access& access, Range range, int otherPipe, const Touch& other,
                    bool otherWrites);

  // Null if the vendor's compiler would order the two, and otherwise why it does not.
  const char* WhyNoAutoSync(const Actor& first, const Actor& second) const;

  uint32_t NumberOf(const Actor& actor);
  void Record(Space space, int pipe, const Deferred& access);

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
  // Threads scatter many accesses over GM, which only matter once another pipe goes there too.
  std::vector<Deferred> byThreads_;
};

}  // namespace asctwin
