// The loops behind FindElementwise for the operations that IsHighLevel names.
#pragma once

#include "simd/simd.h"

namespace asctwin::simd {

Loop FindFunction(Op op, ElementType type);

// The loop on floats of a function that is common enough to have been vectorised, or else null.
Loop FindVectorFunction(Op op);

constexpr bool TakesTwo(Op op) { return op >= Op::Fmod; }

}  // namespace asctwin::simd
