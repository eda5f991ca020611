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

  AccessBatch(CoreContext& context, PipeRaces& pipes, Definedness& definedness, ScalarCache& cache, CoreLog& log)
      : context_(context), pipes_(pipes), definedness_(definedness), cache_(cache), log_(log) {}

  // It lasts as long as the batch.
  Series& SeriesOf(const Actor& actor, const Place& place, LoggedAccess::Kind kind, bool defines);
  void Add(Series& series, Range range);
  void Flush();

 private:
  CoreContext& context_;
  PipeRaces& pipes_;
  Definedness& definedness_;
  ScalarCache& cache_;
  CoreLog& log_;
  std::map<std::tuple<Site, const void*, LoggedAccess::Kind>, Series> allSeries_;
  std::vector<Series*> pending_;
  std::vector<Access> accesses_;
};

}  // namespace asctwin
