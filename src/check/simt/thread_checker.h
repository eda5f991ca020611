// Checks the accesses of one block's SIMT threads: their bounds, that they read defined data, and that no two threads
// race. Races with other pipes and other blocks are left to the batch.
//
// A barrier orders everything, so only the accesses since the last one are kept, up to a limit. Within that, a clock
// ticks at each fence and warp operation. An access comes before another thread's if its own thread has since passed a
// fence and set a flag, and the other has read a flag that was set after it. That is a little more order than the chip
// promises.
#pragma once

#include <array>
#include <bit>
#include <optional>
#include <unordered_map>
#include <vector>

#include "asctwin/abi/threads.h"
#include "check/access_batch.h"

namespace asctwin {

class ThreadChecker {
 public:
  ThreadChecker(CoreContext& context, AccessBatch& batch, Definedness& definedness, CoreLog& log, uint32_t count);

  static AccessBatch::Series& SeriesFor(AccessBatch& batch, const Place& place, ScalarUse use, Site site);

  void OnAccess(const Place& place, Range range, ScalarUse use, Site site, uint32_t thread);
  void OnBarrier();
  void OnWarpMeeting(uint32_t warp);
  void OnFence(bool acrossBlocks);
  void OnPause();

 private:
  using Kind = LoggedAccess::Kind;
  static constexpr size_t kKinds = static_cast<size_t>(Kind::Volatile) + 1;

  // What is known of one instruction of the program, for as long as it stays within one buffer.
  struct Known {
    AccessBatch::Series* series = nullptr;
    Range buffer;
  };
  struct ThreadAccess {
    AccessBatch::Series* series;
    Range range;
    uint32_t thread;
  };
  // Neighbouring accesses of one instruction to one line. The masks have a bit for each of the line's bytes.
  struct Record {
    uint32_t ThreadAt(int byte) const {
      return thread + (bytesEach == 0 ? 0 : (byte - std::countr_zero(bytes)) / bytesEach);
    }
    bool Extend(uint64_t more, uint32_t by);

    uint64_t bytes;
    const AccessBatch::Series* series;
    uint32_t older;
    uint32_t time;
    uint16_t thread;
    uint8_t bytesEach = 0;  // Where each access is by the next thread.
  };
  struct Line {
    uint64_t address = 0;
    uint64_t defined = 0;
    uint32_t barriers = 0;  // What follows is out of date if more have been passed.
    uint32_t newest = 0;
    std::array<uint64_t, kKinds> touched = {};
  };
  // Times of the clock.
  struct Thread {
    uint32_t fenced = 0;
    uint32_t released = 0;  // What it did before this time may be known to others.
    uint32_t acquired = 0;
    std::optional<uint32_t> cut;  // Of the core's log, at its last fence across blocks.
  };
  struct Warp {
    uint32_t met = 0;
    uint32_t released = 0;
  };

  void Settle();
  void Check(const ThreadAccess& access);
  void CheckLine(const ThreadAccess& access, Range range);
  void CheckDefined(const ThreadAccess& access, Line& line, uint64_t bytes);
  // Says whether later accesses need a record of this one.
  bool CheckRaces(const ThreadAccess& access, const Line& line, uint64_t bytes);
  void PassFlag(const ThreadAccess& access);
  bool IsBefore(uint32_t earlier, uint32_t time, uint32_t thread) const;
  void ReportRace(const ThreadAccess& access, const AccessBatch::Series& other, uint32_t otherThread);
  // Null if the access is out of bounds.
  AccessBatch::Series* SeriesOf(const Place& place, Range range, Kind kind, Site site);
  Line& LineAt(uint64_t address);
  void ForgetRecords();
  void ForgetRecordsAtLimit();

  CoreContext& context_;
  AccessBatch& batch_;
  Definedness& definedness_;
  CoreLog& log_;

  std::vector<Line> lines_;  // A hash table.
  size_t lineCount_ = 0;
  std::vector<Record> records_;  // The first is none.
  std::array<Known, 64> known_ = {};
  uint32_t barriers_ = 0;

  uint32_t time_ = 0;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::unordered_map<uint64_t, uint32_t> flags_;  // When each was last set after a fence.

  // A load that an atomic follows is only that atomic's first guess.
  std::optional<ThreadAccess> lastLoad_;
  // Another block may set a flag between its announcement and the load itself.
  std::optional<uint64_t> lastPolled_;
};

}  // namespace asctwin
