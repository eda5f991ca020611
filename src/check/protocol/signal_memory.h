// The workspaces of the software barriers must be large enough, and start as zeros.
#pragma once

#include "check/context.h"

namespace asctwin {

void CheckSignalMemory(CoreContext& context, Site site, const SignalMemoryEvent& memory);

}  // namespace asctwin
