// What the special instructions share in handling their operands.
#pragma once

#include <cstring>

#include "asctwin/abi/special_instructions.h"
#include "device/core/execute.h"

namespace asctwin {

enum class Use : uint8_t { Read, Write };

// Fails unless `bytes` from the place's address are in the UB, and aligned.
inline void RequireOperand(Core& core, const char* api, const char* name, const Place& place, uint64_t bytes, Use use,
                           uint32_t alignment = kBlockBytes) {
  if (bytes == 0) return;
  core.RequireMapped(place, 0, static_cast<int64_t>(bytes), api, use == Use::Write);
  core.RequireAligned(place, alignment, api, name);
}

// A checked launch goes on after it has reported a misaligned operand, so an element may lie at any address.
template <class T>
T ElementAt(const void* start, uint64_t index = 0) {
  T element;
  std::memcpy(&element, static_cast<const std::byte*>(start) + index * sizeof(T), sizeof(T));
  return element;
}

inline Span BytesAt(const Place& place, uint64_t offset, uint64_t bytes) {
  return ByteSpan(place, place.address + offset, bytes);
}

inline bool Overlap(const Span& a, const Span& b) { return a.firstBit < b.EndBit() && b.firstBit < a.EndBit(); }

inline void RequireScratch(Core& core, const char* api, const Place& scratch, uint64_t bytes) {
  RequireOperand(core, api, "the temporary buffer", scratch, bytes, Use::Write);
}

// Comes before the instruction's other writes, since the destination may be the scratch memory too.
inline void Spoil(Footprint& footprint, const Place& scratch, uint64_t bytes) {
  if (bytes != 0) footprint.flows.push_back({Flow::Kind::Garbage, BytesAt(scratch, 0, bytes)});
}

// Memory of the host's for results that must not land before the sources have been read. It lasts until the next call.
template <class T>
T* Staging(size_t count) {
  static thread_local std::vector<T> memory;
  if (memory.size() < count) memory.resize(count);
  return memory.data();
}

}  // namespace asctwin
