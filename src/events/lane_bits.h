// More ways with the 256 bits that stand for a register's bytes.
#pragma once

#include <bit>

#include "asctwin/abi/registers.h"

namespace asctwin {

// The histories of results that the reference leaves undefined, one for each rule that can be broken.
constexpr History kNegativeDistance = ~History{0};
constexpr History kRepeatedIndex = kNegativeDistance - 1;

constexpr LaneBits kAllBytes = LaneBits::Leads(1);

constexpr LaneBits BytesBetween(uint32_t first, uint32_t end) { return LaneBits::Below(end) & ~LaneBits::Below(first); }

// From the bit of a lane's first byte to those of its first `bytes`, which are at most 32.
constexpr LaneBits Widened(const LaneBits& leads, uint32_t bytes) {
  return leads.With({}, [=](uint64_t word, uint64_t) { return (word << bytes) - word; });
}

// The first bit of each lane that has any.
constexpr LaneBits LanesWithAny(LaneBits bits, uint32_t laneBytes) {
  for (uint32_t step = 1; step < laneBytes; step *= 2)
    bits = bits.With({}, [=](uint64_t word, uint64_t) { return word | word >> step; });
  return bits & LaneBits::Leads(laneBytes);
}

constexpr LaneBits ActiveBytes(const Predicate& mask, uint32_t laneBytes) {
  return Widened(mask.bits & LaneBits::Leads(laneBytes), laneBytes);
}

// kRegisterBytes if there is none from `from` on.
constexpr uint32_t FirstBit(const LaneBits& bits, uint32_t from = 0) {
  for (uint32_t word = from / 64; word < 4; ++word) {
    const uint64_t rest = word == from / 64 ? bits.words[word] >> from % 64 << from % 64 : bits.words[word];
    if (rest != 0) return 64 * word + std::countr_zero(rest);
  }
  return kRegisterBytes;
}

// Calls visit(first, end) for each run of set bits.
template <class Visit>
void ForEachRun(const LaneBits& bits, Visit visit) {
  const LaneBits clear = ~bits;
  for (uint32_t first = FirstBit(bits), end = 0; first < kRegisterBytes; first = FirstBit(bits, end))
    visit(first, end = FirstBit(clear, first));
}

template <class Visit>
void ForEachBit(const LaneBits& bits, Visit visit) {
  for (uint32_t word = 0; word < 4; ++word) {
    for (uint64_t rest = bits.words[word]; rest != 0; rest &= rest - 1) visit(64 * word + std::countr_zero(rest));
  }
}

}  // namespace asctwin
