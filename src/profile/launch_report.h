// One entry of a profile's "launches". docs/profiling.md describes its keys.
#pragma once

#include <nlohmann/json.hpp>

#include "profile/launch_profiler.h"

namespace asctwin::profile {

nlohmann::ordered_json ReportOn(const LaunchRecord& launch, bool withTimeline);

}  // namespace asctwin::profile
