// Keeps the checker's record of unwritten device memory true, whether or not the current call is checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "asctwin/acl/host_writes.h"

namespace asctwin {

// Whether there is such a record. The first checked allocation starts it, and so does TrackUnwrittenMemory.
bool TracksUnwrittenMemory();
// For device memory that is as good as newly allocated.
void NoteUnwritten(const void* address, uint64_t bytes);
// `to` becomes as defined as `from` is. Either may be the host's memory.
void NoteCopied(const void* to, const void* from, uint64_t bytes);
// The checker has not seen what such a kernel wrote, so each allocation that its arguments point into counts as
// written.
void NoteUncheckedLaunch(std::span<const std::byte> arguments);

}  // namespace asctwin
