// A register as a row of the host's vectors, and the operations that are worth having inline. Each gives exactly what
// the device's own function gives.
#pragma once

#include <utility>

#include "asctwin/abi/registers.h"
#include "asctwin/abi/unwatched.h"

#define ASCTWIN_EACH_CHUNK(i, count) _Pragma("GCC unroll 16") for (uint32_t i = 0; i < (count); ++i)

namespace asctwin::lanes {

#if defined(__AVX512BW__)
constexpr uint32_t kChunkBytes = 64;
#elif defined(__AVX2__)
constexpr uint32_t kChunkBytes = 32;
#else
constexpr uint32_t kChunkBytes = 16;
#endif
constexpr uint32_t kChunks = kRegisterBytes / kChunkBytes;

template <class T>
struct ChunkType {
  typedef T Vector __attribute__((vector_size(kChunkBytes)));
};
template <class T>
using Chunk = typename ChunkType<T>::Vector;

template <size_t kBytes>
using Unsigned =
    std::conditional_t<kBytes == 1, uint8_t,
                       std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes == 4, uint32_t, uint64_t>>>;

// One value for every lane, in the low bytes.
struct Scalar {
  uint64_t bits;
};

template <uint32_t kBytes>
struct Piece {
  typedef uint8_t InMemory __attribute__((vector_size(kBytes), aligned(1), may_alias));
};
using LooseChunk = Piece<kChunkBytes>::InMemory;

// The hooks of a checked build only exist for up to 16 bytes.
constexpr bool kHidesChunks = kChunkBytes <= 16;

template <class T>
ASCTWIN_INLINE Chunk<T> ChunkAt(const void* bytes, uint32_t index) {
  if constexpr (kHidesChunks) return Chunk<T>(ASCTWIN_UNWATCHED(const LooseChunk, bytes)[index]);
  return Chunk<T>(static_cast<const LooseChunk*>(bytes)[index]);
}
template <class T>
ASCTWIN_INLINE Chunk<T> ChunkAt(const Register& value, uint32_t index) {
  return ChunkAt<T>(value.bytes, index);
}
template <class T>
ASCTWIN_INLINE Chunk<T> ChunkAt(Scalar value, uint32_t) {
  return Chunk<T>(Chunk<Unsigned<sizeof(T)>>{} + static_cast<Unsigned<sizeof(T)>>(value.bits));
}
template <class Vector>
ASCTWIN_INLINE void SetChunk(void* bytes, uint32_t index, Vector chunk) {
  if constexpr (kHidesChunks)
    ASCTWIN_UNWATCHED(LooseChunk, bytes)[index] = Chunk<uint8_t>(chunk);
  else
    static_cast<LooseChunk*>(bytes)[index] = Chunk<uint8_t>(chunk);
}

// These two move the first bytes of a register. No hook may see the side in the UB, or it would count as a scalar
// access.
template <uint32_t kBytes>
ASCTWIN_INLINE void LoadChunks(Register& dst, const void* src) {
  if constexpr (kBytes < kChunkBytes) {
    using Part = typename Piece<kBytes>::InMemory;
    *ASCTWIN_UNWATCHED(Part, static_cast<void*>(dst.bytes)) = *ASCTWIN_UNWATCHED(const Part, src);
  } else {
    ASCTWIN_EACH_CHUNK(i, kBytes / kChunkBytes)
    SetChunk(dst.bytes, i, Chunk<uint8_t>(ASCTWIN_UNWATCHED(const LooseChunk, src)[i]));
  }
}
template <uint32_t kBytes>
ASCTWIN_INLINE void StoreChunks(void* dst, const Register& src) {
  if constexpr (kBytes < kChunkBytes) {
    using Part = typename Piece<kBytes>::InMemory;
    *ASCTWIN_UNWATCHED(Part, dst) = *ASCTWIN_UNWATCHED(const Part, static_cast<const void*>(src.bytes));
  } else {
    ASCTWIN_EACH_CHUNK(i, kBytes / kChunkBytes) {
      ASCTWIN_UNWATCHED(LooseChunk, dst)[i] = ChunkAt<uint8_t>(src, i);
      // Several stores of one value would otherwise become a memset, which has a hook.
      if constexpr (kCheckedBuild) asm volatile("" : : "r"(dst) : "memory");
    }
  }
}

// ---- Arithmetic

template <Op op, class T>
constexpr bool HasInlineMeaning() {
  if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Max || op == Op::Min || op == Op::Abs ||
      op == Op::Neg || op == Op::Relu || op == Op::LeakyRelu)
    return std::is_arithmetic_v<T>;
#ifdef __FMA__
  if (ReadsDestination(op)) return std::is_same_v<T, float>;
#endif
  return IsBitwise(op) || op == Op::ShiftLeft || op == Op::ShiftRight;
}

// For floats NaN wins, and -0 is below +0. The two orders only disagree in those cases, and OR keeps a NaN.
template <bool kLarger, class T, class V>
ASCTWIN_INLINE V Extreme(V a, V b) {
  using Bits = Chunk<Unsigned<sizeof(T)>>;
  const auto first = Bits((kLarger ? a > b : a < b) ? a : b);
  if constexpr (std::is_integral_v<T>) return V(first);
  const auto second = Bits((kLarger ? b > a : b < a) ? b : a);
  return V(kLarger ? (first | second) ^ ((first ^ second) & Bits(-V{})) : first | second);
}

template <class V>
ASCTWIN_INLINE V Fused([[maybe_unused]] V a, [[maybe_unused]] V b, V c) {
#if defined(__AVX512BW__)
  constexpr int kCurrentRounding = 4;
  return __builtin_ia32_vfmaddps512_mask(a, b, c, 0xFFFF, kCurrentRounding);
#elif defined(__FMA__)
  return __builtin_ia32_vfmaddps256(a, b, c);
#else
  return c;
#endif
}

template <Op op, class T, class V = Chunk<T>>
ASCTWIN_INLINE V Meaning(V a, V b, V old) {
  using Bits = Chunk<Unsigned<sizeof(T)>>;
  // Integers wrap.
  using Number = std::conditional_t<std::is_integral_v<T>, Bits, V>;
  constexpr Unsigned<sizeof(T)> kWidth = 8 * sizeof(T);
  // clang-format off
  if constexpr (op == Op::Copy) return a;
  if constexpr (op == Op::Not) return ~a;
  if constexpr (op == Op::And) return a & b;
  if constexpr (op == Op::Or) return a | b;
  if constexpr (op == Op::Xor) return a ^ b;
  if constexpr (op == Op::Add) return V(Number(a) + Number(b));
  if constexpr (op == Op::Sub) return V(Number(a) - Number(b));
  if constexpr (op == Op::Mul) return V(Number(a) * Number(b));
  if constexpr (op == Op::Neg) return V(-Number(a));
  if constexpr (op == Op::Abs && std::is_integral_v<T>) return a < 0 ? V(-Number(a)) : a;
  if constexpr (op == Op::Abs && !std::is_integral_v<T>) return V(Bits(a) & ~Bits(-V{}));
  if constexpr (op == Op::Max) return Extreme<true, T>(a, b);
  if constexpr (op == Op::Min) return Extreme<false, T>(a, b);
  if constexpr (op == Op::Relu) return Extreme<true, T>(a, V{});
  if constexpr (op == Op::LeakyRelu) return Bits(a) >> (kWidth - 1) != 0 ? a * b : a;
  if constexpr (op == Op::MulAddDst) return Fused(a, b, old);
  if constexpr (op == Op::FusedMulAdd) return Fused(a, old, b);
  // Shifting by the whole width or more leaves only the sign.
  if constexpr (op == Op::ShiftLeft) return Bits(b) < kWidth ? V(Bits(a) << (Bits(b) % kWidth)) : V{};
  if constexpr (op == Op::ShiftRight) return Bits(b) < kWidth ? a >> V(Bits(b) % kWidth) : V(a >> (kWidth - 1) >> 1);
  // clang-format on
}

template <Comparison mode, class V>
ASCTWIN_INLINE auto Compared(V a, V b) {
  if constexpr (mode == Comparison::Less) return a < b;
  if constexpr (mode == Comparison::Greater) return a > b;
  if constexpr (mode == Comparison::Equal) return a == b;
  if constexpr (mode == Comparison::LessEqual) return a <= b;
  if constexpr (mode == Comparison::GreaterEqual) return a >= b;
  if constexpr (mode == Comparison::NotEqual) return a != b;
}

// ---- Between a mask's bits and a chunk's bytes

ASCTWIN_INLINE uint64_t TopBitsOf(Chunk<char> bytes) {
#if defined(__AVX512BW__)
  return __builtin_ia32_cvtb2mask512(bytes);
#elif defined(__AVX2__)
  return static_cast<uint32_t>(__builtin_ia32_pmovmskb256(bytes));
#elif defined(__SSE2__)
  return __builtin_ia32_pmovmskb128(bytes);
#else
  uint64_t bits = 0;
  for (uint32_t i = 0; i < kChunkBytes; ++i) bits |= uint64_t{bytes[i] != 0} << i;
  return bits;
#endif
}

// All ones in the lanes of chunk `index` that are active.
template <uint32_t kLaneBytes, size_t... kWords>
ASCTWIN_INLINE Chunk<uint32_t> ActiveIn(const LaneBits& mask, uint32_t index, std::index_sequence<kWords...>) {
  constexpr uint32_t kPiece = kLaneBytes < 4 ? kLaneBytes : 4;
  const uint64_t word = mask.words[index * kChunkBytes / 64] >> index * kChunkBytes % 64;
  const Chunk<uint32_t> bits = {static_cast<uint32_t>(word >> kWords / 8 * 32)...};
  Chunk<uint32_t> active = {};
  ASCTWIN_EACH_CHUNK(piece, 4 / kPiece) {
    const Chunk<uint32_t> lead = {1U << (4 * kWords % 32 + piece * kPiece) / kLaneBytes * kLaneBytes...};
    active |= Chunk<uint32_t>((lead & bits) == lead) & ~0U >> (32 - 8 * kPiece) << 8 * kPiece * piece;
  }
  return active;
}

// ---- Shuffles

// Each chunk of a result has its bytes from at most two chunks: those of its first byte and of its last.
template <Shuffle::Kind kind, int kLaneBytes, int kPart, int kIndex, class T, size_t... kLanes>
ASCTWIN_INLINE Chunk<T> ShuffledChunk(const Register& first, const Register& second, std::index_sequence<kLanes...>) {
  constexpr Shuffle kShuffle{kind, kLaneBytes, kPart};
  constexpr int kStart = kIndex * kChunkBytes;
  constexpr uint32_t kLow = kShuffle.SourceOf(kStart) / kChunkBytes;
  constexpr uint32_t kHigh = kShuffle.SourceOf(kStart + kChunkBytes - 1) / kChunkBytes;
  const Chunk<T> low = ChunkAt<T>(kLow < kChunks ? first : second, kLow % kChunks);
  const Chunk<T> high = ChunkAt<T>(kHigh < kChunks ? first : second, kHigh % kChunks);
  constexpr uint32_t kFrom[] = {static_cast<uint32_t>(kShuffle.SourceOf(kStart + kLanes * sizeof(T)))...};
#define ASCTWIN_PICKS \
  (kFrom[kLanes] % kChunkBytes + (kFrom[kLanes] / kChunkBytes == kLow ? 0 : kChunkBytes)) / sizeof(T)...
#ifdef __clang__
  return __builtin_shufflevector(low, high, ASCTWIN_PICKS);
#else
  return __builtin_shuffle(low, high, Chunk<T>{ASCTWIN_PICKS});
#endif
#undef ASCTWIN_PICKS
}

template <Shuffle::Kind kind, int kLaneBytes, int kPart, size_t... kIndices>
ASCTWIN_INLINE void ShuffleChunks(Register& dst, const Register& first, const Register& second,
                                  std::index_sequence<kIndices...>) {
  using T = Unsigned<kLaneBytes>;
  const Chunk<T> chunks[] = {ShuffledChunk<kind, kLaneBytes, kPart, kIndices, T>(
      first, second, std::make_index_sequence<kChunkBytes / sizeof(T)>())...};
  (SetChunk(dst.bytes, kIndices, chunks[kIndices]), ...);
}

}  // namespace asctwin::lanes
