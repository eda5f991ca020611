// Apart from the other helpers, since repositories have functions of this name too.
#pragma once

#include "asctwin/host/helpers.h"
#include "asctwin/host/registry.h"

namespace Ops::Base {

template <class Context>
bool IsRegbaseSocVersion(const Context* context) {
  return PlatformOf(context).GetCurNpuArch() == NpuArch::DAV_3510;
}

}  // namespace Ops::Base
