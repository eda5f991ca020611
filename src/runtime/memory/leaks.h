// leak: device memory that a program never frees, or never uses. All of this does nothing except under --strict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace asctwin::leaks {

// For the current call.
void OnAllocated(const void* address, uint64_t bytes);
void OnFreed(const void* address);
// The address may be any within the allocation.
void OnUsed(const void* address);
// Each allocation that a launch's arguments point into is used, since some, such as the system's workspace, are only
// touched on the chip.
void OnPassed(std::span<const std::byte> arguments);

}  // namespace asctwin::leaks
