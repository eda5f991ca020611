// The integer functions of SIMT code. min and max are the scalar unit's, and labs and llabs are the C library's.
#pragma once

#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): kernels call labs unqualified

#include <cstdint>
#include <type_traits>

namespace asctwin::simt_math {

template <class T>
constexpr T HighProduct(T x, T y) {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4, "a high product takes integers of 32 or 64 bits");
  // Unsigned arithmetic on sign-extended factors gives the same bits as signed.
  using Wide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;
  return static_cast<T>(static_cast<Wide>(x) * static_cast<Wide>(y) >> (8 * sizeof(T)));
}

constexpr uint64_t ReverseBits(uint64_t x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  x = (x & 0x0F0F0F0F0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F0F0F0F0F);
  return __builtin_bswap64(x);
}

// The bits of an integer of either sign. Narrow ones are promoted first, as they would be for an overload on int.
template <class T>
using Word = std::make_unsigned_t<decltype(+T{})>;

}  // namespace asctwin::simt_math

template <class T, class Word = asctwin::simt_math::Word<T>>
constexpr Word __brev(T x) {
  return static_cast<Word>(asctwin::simt_math::ReverseBits(x) >> (64 - 8 * sizeof(Word)));
}
template <class T, class Word = asctwin::simt_math::Word<T>>
constexpr int __clz(T x) {
  return static_cast<int>(8 * sizeof(Word)) - (x == 0 ? 0 : 64 - __builtin_clzll(static_cast<Word>(x)));
}
template <class T, class Word = asctwin::simt_math::Word<T>>
constexpr int __popc(T x) {
  return __builtin_popcountll(static_cast<Word>(x));
}
constexpr int __ffs(long long x) { return __builtin_ffsll(x); }

constexpr unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= static_cast<unsigned>(bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

constexpr int __mulhi(int x, int y) { return asctwin::simt_math::HighProduct(x, y); }
constexpr unsigned __umulhi(unsigned x, unsigned y) { return asctwin::simt_math::HighProduct(x, y); }
constexpr long long __mul64hi(long long x, long long y) { return asctwin::simt_math::HighProduct(x, y); }
constexpr unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return asctwin::simt_math::HighProduct(x, y);
}
constexpr long long __mul_i32toi64(int x, int y) { return 1LL * x * y; }
constexpr unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return 1ULL * x * y; }
constexpr unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
// Bit 23 is the sign of each factor.
constexpr int __mul24(int x, int y) {
  return static_cast<int>(__mul_i32toi64((x & 0x7FFFFF) - (x & 0x800000), (y & 0x7FFFFF) - (y & 0x800000)));
}

constexpr unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x > y ? x - y : y - x); }
constexpr unsigned __sad(int x, int y, unsigned sum) { return __usad(x ^ 1U << 31, y ^ 1U << 31, sum); }

// A template, so that adding a plain number to a half cannot choose it.
template <class A, class B, std::enable_if_t<std::is_integral_v<A> && std::is_integral_v<B>, int> = 0>
constexpr int __hadd(A x, B y) {
  return static_cast<int>((int64_t{static_cast<int>(x)} + static_cast<int>(y)) >> 1);
}
constexpr int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
constexpr unsigned __uhadd(unsigned x, unsigned y) { return static_cast<unsigned>((uint64_t{x} + y) >> 1); }
constexpr unsigned __urhadd(unsigned x, unsigned y) { return static_cast<unsigned>((uint64_t{x} + y + 1) >> 1); }

#define ASCTWIN_MIN_AND_MAX(prefix, T)                        \
  constexpr T prefix##min(T x, T y) { return y < x ? y : x; } \
  constexpr T prefix##max(T x, T y) { return x < y ? y : x; }
ASCTWIN_MIN_AND_MAX(u, unsigned)
ASCTWIN_MIN_AND_MAX(ll, long long)
ASCTWIN_MIN_AND_MAX(ull, unsigned long long)
#undef ASCTWIN_MIN_AND_MAX
