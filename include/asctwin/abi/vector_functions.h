// The rules of the 950's vector functions that need what only the core knows. Only a checked build calls these.
#pragma once

#include "asctwin/abi/rules.h"

namespace asctwin {

// ---- Both kinds

// A SIMD function takes pointers into the UB. A SIMT function also takes them into GM.
void CheckPointerArgument(const volatile void* pointer, bool forThreads);

// ---- Registers

// An unaligned store holds back the bytes just before `end`, or has now written them.
void AnnounceHeldBytes(const void* end, bool areHeld);

enum class ArUse : uint8_t { Clear, Squeeze, Store };
void AnnounceArUse(ArUse use);

// ---- SIMT

// The address must be in GM, or else in the UB if the API takes that.
void CheckThreadAddress(const char* api, const volatile void* address, bool takesUb);
// Threads and the scalar unit have one name for flushing a line.
void FlushCacheOfCaller(const volatile void* address);

// A SIMT kernel is launched with threads. A mixed one starts them with asc_vf_call.
enum class SimtKernel : uint8_t { Pure, Mixed };
void CheckSimtKernel(const char* api, SimtKernel needed);

// Warns if a maths function of a thread gets a number outside the range that the chip is documented for.
void CheckDomain(const char* api, float value, float lowest, float highest);

}  // namespace asctwin
