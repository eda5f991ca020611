// A fast path. Most blocks' threads stay in bounds, read defined data and share nothing between two barriers. So their
// accesses are only logged, and screened together at the next barrier. As soon as one may be at fault, or threads
// signal to each other, the ThreadChecker gets the whole log, and all that follows up to that barrier.
#pragma once

#include "check/simt/thread_checker.h"

namespace asctwin {

class ThreadLog {
 public:
  ThreadLog(CoreContext& context, AccessBatch& batch, Definedness& definedness, CoreLog& log, uint32_t count,
            bool isUsed)
      : context_(context), batch_(batch), definedness_(definedness), log_(log), count_(count), staysExact_(!isUsed) {
    if (staysExact_) Exact();
  }

  AccessLog& Windows() { return windows_; }
  // With `mayRepeat`, it offers a window for further accesses like this one.
  void OnAccess(const Place& place, Range range, ScalarUse use, Site site, bool mayRepeat);
  void OnBarrier();
  void OnWarpMeeting(uint32_t warp);
  void OnFence(bool acrossBlocks);
  void OnPause() { Exact().OnPause(); }
  void OnEnd();

 private:
  static constexpr size_t kMostEntries = 1 << 25;
  // Stands for a source in the entry of a warp's meeting.
  static constexpr uint16_t kMeeting = UINT16_MAX;

  // One instruction of the program, within one buffer.
  struct Source {
    bool Takes(const Place& given, Range range, ScalarUse givenUse, Site givenSite) const {
      return site == givenSite && use == givenUse && range.Size() == bytes && sound.Holds(range) &&
             (given.origin == nullptr || given.origin == series->place.origin);
    }
    Range RangeAt(uint32_t offset) const { return {buffer.begin + offset, buffer.begin + offset + bytes}; }

    Site site;
    ScalarUse use;
    uint16_t number;
    uint64_t bytes;
    AccessBatch::Series* series;
    Range buffer;
    Range sound = {};  // Where an access needs no further look.
    // Measure finds these three, for the accesses in the log. The offsets are ORed together.
    Range hull = {~0ULL, 0};
    uint64_t offsets = 0;
    bool isAscending = true;
  };
  using Entry = AccessLog::Entry;

  std::span<const Entry> Entries() const { return {entries_.get(), windows_.next}; }
  // False if the log has reached its limit.
  bool MakeRoom();
  void Measure();
  // Null if the access is one for the ThreadChecker.
  Source* SourceOf(const Place& given, Range range, ScalarUse use, Site site);
  bool IsDefined(Source& source, Range range);
  void SettlePoll();
  bool MayRace() const;
  bool MayRaceWithin(Range hull) const;
  bool MayRaceInSparseLog(Range hull) const;
  void Commit();
  void Clear();
  // Hands the log over, if that has not happened since the last barrier.
  ThreadChecker& Exact();

  CoreContext& context_;
  AccessBatch& batch_;
  Definedness& definedness_;
  CoreLog& log_;
  const uint32_t count_;

  std::optional<ThreadChecker> exact_;
  bool isExact_ = false;
  bool staysExact_;
  std::vector<std::unique_ptr<Source>> sources_;
  std::map<std::tuple<Site, ScalarUse, uint64_t, const void*>, Source*> known_;
  std::array<Source*, 16> recent_ = {};
  std::unique_ptr<Entry[]> entries_;
  AccessLog windows_;
  std::optional<uint64_t> polled_;  // The channel of the last access, if that was an atomic on GM.
};

}  // namespace asctwin
