// Which blocks of an operator's code have run. Code that is compiled with -fsanitize-coverage=trace-pc calls a hook
// at the start of each block, and the hook's return address stands for the block.
#pragma once

#include <cstdint>
#include <vector>

#include "base/source_location.h"

namespace asctwin {

constexpr const char* kCoverageHook = "__sanitizer_cov_trace_pc";

struct Coverage {
  std::vector<Site> blocks;
  uint64_t steps = 0;  // A measure of work that needs no clock, in blocks. It is exact on one thread.
};

// Observers spend far more on an event than a kernel does on a block, so their events count as steps too.
void CountObservedEvents(uint64_t count);

// What has run since the last call. No such code may be running.
Coverage TakeCoverage();

}  // namespace asctwin
