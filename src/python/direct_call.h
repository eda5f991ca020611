// One call of an operator on memory that may lie anywhere, with a check mode of its own.
#pragma once

#include "check/report/reporter.h"
#include "framework/operator/call.h"

namespace asctwin {

// What the checker may assume about a tensor's memory.
enum class Contents {
  Written,
  Unwritten,
  Tracked,  // It comes from aclrtMalloc, so the checker has its own record of it.
};

struct DirectCall {
  Call call;
  std::vector<std::vector<Contents>> contents;
  bool isTraced = false;
};

struct DirectResult {
  std::vector<Finding> findings;
  std::string failure;  // Why the call must not count as done. Empty if it may.
  bool completed = false;
  std::vector<TracedAccess> trace;
};

// Tensors outside device memory are copied there and back, and the others are used where they are. Outputs whose shapes
// the kernel decides have them afterwards.
DirectResult RunDirectly(std::shared_ptr<const Operator> op, DirectCall& direct, CheckMode mode);

}  // namespace asctwin
