// out-of-bounds: an access must stay within its own buffer, tensor or allocation.
#pragma once

#include "check/context.h"

namespace asctwin {

// The region and the padding that its allocation is documented to have, which may be read.
Range ReadableRange(const Region& region, const Chip& chip);

// False if it reports an error.
bool CheckBounds(CoreContext& context, const Actor& actor, const Access& access);

}  // namespace asctwin
