// The ways between memories: which kind of core moves data along each, and on which pipe.
#pragma once

#include <optional>

#include "device/core/execute.h"

namespace asctwin {

// Empty if it is the other kind of core that moves this, so that here it does nothing. Fails the launch if the chip has
// no such way, or the block no such core. A fill has no source.
std::optional<Pipe> RouteOf(Core& core, const char* api, const Place& dst, const Place* src);

// The same for an instruction that only a cube core runs.
bool RunsCubeWork(Core& core, const char* api);

// A cube core names a place in the UB by its offset. This is where that is for one of the block's vector cores.
Place InUbOf(Core& core, const char* api, int subBlock, Place place);

}  // namespace asctwin
