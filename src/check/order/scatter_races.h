// A fast path, which keeps scatters out of the search for races between cores unless they may be part of one.
#pragma once

#include <deque>

#include "check/order/core_races.h"

namespace asctwin {

// Gives the accesses without scatters, in the same order. Those that stand for a scatter's ranges are in `made`.
// `accesses` come core by core.
std::vector<const LoggedAccess*> WithoutScatters(std::vector<const LoggedAccess*> accesses,
                                                 std::deque<LoggedAccess>& made);

}  // namespace asctwin
