#pragma once

#include <functional>

namespace asctwin {

// Runs `job` on the calling thread, and on each pooled thread that gets to it before the caller is done. So the job
// must share its work out dynamically, and a small one never waits for a thread to wake. The first exception from
// any of them is thrown here, once all have left the job.
void RunOnPool(const std::function<void()>& job);

}  // namespace asctwin
