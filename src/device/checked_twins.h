// What `asctwin cc` makes of a source has each of its functions twice: plain, and checked under a longer name.
#pragma once

namespace asctwin {

constexpr const char* kTwinSuffix = ".checked";

// Null if the function has no twin, or its module has lost its symbols.
void* CheckedTwinOf(const void* function);

}  // namespace asctwin
