// The 950's vector registers, and all that the device can do with them. A kernel inlines the common cases and calls
// these for the rest.
#pragma once

#include <cstdint>

#include "asctwin/abi/instructions.h"

namespace asctwin {

constexpr uint32_t kRegisterBytes = 256;

// One bit for each byte of a register. In a mask, a lane is active if the bit of its first byte is set.
struct LaneBits {
  // The bit of each lane's first byte.
  static constexpr LaneBits Leads(uint32_t laneBytes) {
    uint64_t word = 1;
    for (uint32_t step = laneBytes; step < 64; step *= 2) word |= word << step;
    return {{word, word, word, word}};
  }
  static constexpr LaneBits Below(uint32_t count) {
    LaneBits bits;
    for (uint32_t i = 0; i < 4; ++i)
      bits.words[i] = count <= 64 * i ? 0 : count >= 64 * (i + 1) ? ~0ULL : (1ULL << count % 64) - 1;
    return bits;
  }

  template <class Combine>
  constexpr LaneBits With(const LaneBits& other, Combine combine) const {
    return {{combine(words[0], other.words[0]), combine(words[1], other.words[1]), combine(words[2], other.words[2]),
             combine(words[3], other.words[3])}};
  }
  constexpr LaneBits operator&(const LaneBits& other) const {
    return With(other, [](uint64_t a, uint64_t b) { return a & b; });
  }
  constexpr LaneBits operator|(const LaneBits& other) const {
    return With(other, [](uint64_t a, uint64_t b) { return a | b; });
  }
  constexpr LaneBits operator^(const LaneBits& other) const {
    return With(other, [](uint64_t a, uint64_t b) { return a ^ b; });
  }
  constexpr LaneBits operator~() const { return *this ^ Leads(1); }

  constexpr bool Any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  constexpr bool Test(uint32_t bit) const { return (words[bit / 64] >> bit % 64 & 1) != 0; }
  constexpr void Set(uint32_t bit) { words[bit / 64] |= 1ULL << bit % 64; }

  uint64_t words[4] = {};
};

// The register tracer's number for a value: where its lanes come from, and which of them are defined.
using History = uint32_t;
constexpr History kNeverWritten = 0;
constexpr History kConstant = 1;

struct alignas(64) Register {
  uint8_t bytes[kRegisterBytes] = {};
  History history = kNeverWritten;
};

struct Predicate {
  LaneBits bits;
  History history = kNeverWritten;
};

// ---- Arithmetic

struct LaneOperation {
  Op op;
  ElementType type;
  uint8_t mode;  // A Comparison for Compare, otherwise kKeepSubnormals or 0.
  bool merges;   // Inactive lanes keep their value, and do not become zero.
};

// A null operand stands for `scalar` in every lane.
void ComputeLanes(LaneOperation operation, Register& dst, const Register* a, const Register* b, uint64_t scalar,
                  const Predicate& mask);
void CompareLanes(LaneOperation operation, Predicate& dst, const Register& a, const Register* b, uint64_t scalar,
                  const Predicate& mask);
// Converts as many elements from the start of `src` as fit a register in the wider of the two types.
void ConvertLanes(Register& dst, ElementType to, const Register& src, ElementType from, Rounding rounding,
                  CastSaturation saturation);
// What that would do with results that do not fit, by the core's control register.
Overflow OverflowOfCast(ElementType to, CastSaturation saturation);
// One result for each group, at the start of `dst`. The extreme of a whole register is followed by its index.
void ReduceLanes(LaneOperation operation, uint32_t groupBytes, Register& dst, const Register& src,
                 const Predicate& mask);
// 16-bit lane i = how many active bytes equal first + i, or are at most that.
void CountValues(Register& dst, const Register& src, const Predicate& mask, uint32_t first, bool atMost);
// Lane i = how many lanes before it are active.
void CountActiveLanes(uint32_t laneBytes, Register& dst, const Predicate& mask);

// ---- Moves between registers

// A fixed rearrangement of two registers' bytes, or of two masks' bits.
struct Shuffle {
  enum class Kind : uint8_t {
    Zip,     // Lanes of the first and the second in turn, from half number `part` of each.
    Unzip,   // Every other lane of both, starting with lane `part`.
    Repeat,  // Lane `part` of the first, everywhere.
    Spread,  // Lane i of the first, all over block i.
    Slide,   // The first, moved down by `part` bytes. The second moves in.
  };

  // Bytes of the second source count from kRegisterBytes.
  constexpr int SourceOf(int byte) const {
    constexpr int kBytes = kRegisterBytes;
    const int lane = byte / laneBytes;
    const int within = byte % laneBytes;
    switch (kind) {
      case Kind::Zip: return lane % 2 * kBytes + part * kBytes / 2 + lane / 2 * laneBytes + within;
      case Kind::Unzip: return (2 * lane + part) * laneBytes + within;
      case Kind::Repeat: return part * laneBytes + within;
      case Kind::Spread: return byte / static_cast<int>(kBlockBytes) * laneBytes + within;
      default: return (byte + part) & (2 * kBytes - 1);
    }
  }

  Kind kind;
  uint8_t laneBytes;
  int16_t part;
};

void ShuffleLanes(Shuffle shuffle, Predicate& dst, const Predicate& first, const Predicate& second);
void SelectLanes(uint32_t laneBytes, Register& dst, const Register& active, const Register& inactive,
                 const Predicate& mask);
// Lane i = lane indices[i] of `src`, modulo their number.
void PickLanes(uint32_t laneBytes, Register& dst, const Register& src, const Register& indices);
// Moves the active lanes to the front, and returns their size in bytes.
uint32_t SqueezeLanes(uint32_t laneBytes, Register& dst, const Register& src, const Predicate& mask);

// Bit by bit: And, Or or Xor where `mask` is set and 0 elsewhere, or Select.
constexpr LaneBits Combined(Op op, const LaneBits& a, const LaneBits& b, const LaneBits& mask) {
  if (op == Op::Select) return (a & mask) | (b & ~mask);
  return (op == Op::And ? a & b : op == Op::Or ? a | b : a ^ b) & mask;
}
void CombineMasks(Op op, Predicate& dst, const Predicate& a, const Predicate& b, const Predicate& mask);
// Each bit of `src`, from byte `first` on, becomes all the bits of one lane.
void MaskFromBits(uint32_t laneBytes, Predicate& dst, const Register& src, uint32_t first);

// ---- Moves to and from the UB

struct RegisterAccess {
  const char* api;
  const void* address;
  uint32_t alignment;
  const void* owner;  // The kernel's own register, since the chip keeps the accesses of one register in order.
};

[[noreturn]] void RefuseAlignment(const char* api, const void* address, uint32_t alignment);
void LoadLanes(const RegisterAccess& access, Predicate& dst, uint32_t bytes);
void StoreLanes(const RegisterAccess& access, const Register& src, uint32_t laneBytes, const Predicate& mask);
void StoreLanes(const RegisterAccess& access, const Predicate& src, uint32_t bytes);

// Lane i moves to or from the address plus indices[i] * scale bytes.
struct Indexing {
  uint8_t laneBytes;
  uint8_t elementBytes;  // Only these first bytes of a lane move.
  uint8_t maskBytes;     // What one bit of the mask stands for. A gather takes a lane if any of it is active.
  uint8_t indexBytes;
  uint32_t scale;
};
void GatherLanes(const RegisterAccess& access, Indexing indexing, Register& dst, const Register& indices,
                 const Predicate& mask);
void ScatterLanes(const RegisterAccess& access, Indexing indexing, const Register& src, const Register& indices,
                  const Predicate& mask);

// ---- A checked build tells of each step that it takes inline, and gets the history of the result.

// Every lane is active. Its first `resultBytes` come from `sourceBytes` of the same lane in each source.
struct LaneShape {
  uint8_t laneBytes;
  uint8_t resultBytes = laneBytes;
  uint8_t firstByte = 0;
  uint8_t sourceBytes = laneBytes;
};
History TraceLanes(LaneShape shape, History a, History b, History c);
// The same, but it answers kNeverWritten if an observer must see the values, and so the step cannot be inline.
History TraceArithmetic(LaneShape shape, History a, History b, History c);
// Of all lanes of a whole register.
History TraceReduction(Op op, uint32_t laneBytes, History source);
History TraceShuffle(Shuffle shuffle, History first, History second);
History TraceSelect(uint32_t laneBytes, History active, History inactive, const Predicate& mask);

// These two also check the address, and give the one to use.
struct TracedLoad {
  const void* address;
  History history;
};
TracedLoad TraceLoad(const char* api, const void* address, uint32_t alignment, const void* owner, uint32_t bytes);
void* TraceStore(const char* api, const void* address, uint32_t alignment, const void* owner, uint32_t bytes,
                 History value);

// ---- Order. Only an observer needs these.

void AnnounceVectorFunction(bool begins);

struct MemoryBarrier {
  bool loadsAfterStores;
  bool storesAfterLoads;
  bool storesAfterStores;
};
void AnnounceMemoryBarrier(MemoryBarrier barrier);

}  // namespace asctwin
