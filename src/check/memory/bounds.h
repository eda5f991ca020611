// out-of-bounds: an access must stay within its own buffer, tensor or allocation.
#pragma once

#include "check/context.h"

namespace asctwin {

// The region and the padding that its allocation is documented to have, which may be read.
Range ReadableRange(const Region& region, const Chip& chip);

// False if it reports an error.
bool CheckBounds(CoreContext& context, const Actor& actor, const Access& access);

// Whether a vector instruction reads from within its buffer onwards, so that any surplus may go unused.
bool IsRoundedUpRead(const Actor& actor, const Access& access);

}  // namespace asctwin
