// The small accesses of one vector function, joined into long ranges for the checks between pipes and cores. No flag
// or barrier of the core falls within a vector function, so those checks may hear of them late.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "check/memory/definedness.h"
#include "check/order/core_races.h"
#include "check/order/pipe_races.h"
#include "check/order/scalar_cache.h"

namespace asctwin {

class AccessBatch {
 public:
  // What one instruction of the program does to one buffer.
  struct Series {
    Actor actor;
    Place place;
    LoggedAccess::Kind kind;
    bool defines;  // Its writes are known to hold defined values.
    std::vector<Range> ranges = {};
    size_t cursor = 0;
    size_t joinAt = 0;
  };

  AccessBatch(CoreContext& context, PipeRaces& pipes, Definedness& definedness, ScalarCache& cache, CoreLog& log,
              bool takesFastPaths)
      : context_(context),
        pipes_(pipes),
        definedness_(definedness),
        cache_(cache),
        log_(log),
        takesFastPaths_(takesFastPaths) {}

  // It lasts as long as the batch.
  Series& SeriesOf(const Actor& actor, const Place& place, LoggedAccess::Kind kind, bool defines);
  ASCTWIN_INLINE void Add(Series& series, Range range) {
    std::vector<Range>& ranges = series.ranges;
    // A loop continues its last range. Threads that stride over the data each continue all of them in turn.
    const auto continues = [&](size_t at) {
      if (at >= ranges.size() || range.begin - ranges[at].begin > ranges[at].Size()) return false;
      ranges[at].end = std::max(ranges[at].end, range.end);
      series.cursor = at;
      return true;
    };
    if (continues(series.cursor) || continues(series.cursor + 1) || continues(0)) return;
    series.cursor = ranges.size();
    ranges.push_back(range);
    if (ranges.size() == 1 || ranges.size() >= series.joinAt) OnGrown(series);
  }
  // Ahead of the flush.
  void DefineLocalWrites();
  // The series that have accesses, in the order of their first, with their ranges joined.
  std::vector<Series> Pending();
  void Flush();

 private:
  void OnGrown(Series& series);
  // False if they have to be taken one by one.
  bool FlushAsScatter(const Series& series);

  CoreContext& context_;
  PipeRaces& pipes_;
  Definedness& definedness_;
  ScalarCache& cache_;
  CoreLog& log_;
  const bool takesFastPaths_;
  std::map<std::tuple<Site, const void*, LoggedAccess::Kind>, Series> allSeries_;
  std::vector<Series*> pending_;
  std::vector<Access> accesses_;
};

}  // namespace asctwin
