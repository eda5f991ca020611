// Arguments as the call log shows them.
#pragma once

#include "asctwin/opdev/checks.h"
#include "framework/operator/call.h"

namespace asctwin {

// Such as "x=float32[2, 3], bias=null, y=float32[2, 3], step=2".
std::string DescribeArguments(const Operator& op, const Call& call);
// Its handles must be null or live.
std::string Describe(const LayerArgument& argument);

}  // namespace asctwin
