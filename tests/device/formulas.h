// What the elementwise operations mean, on one element.
#pragma once

#include "support.h"

namespace kernel_test {

using Wide = __int128;

struct Meaning {
  Number (*real)(Number a, Number b, Number old);
  Wide (*whole)(Wide a, Wide b, Wide old) = nullptr;
  bool rectifies = false;
  bool flushes = false;  // On the 950.
  int ulps = 0;
  // Of a multiply-add, whose product the 910B rounds by itself.
  Number (*product)(Number a, Number b, Number old) = nullptr;
  Number (*addend)(Number a, Number b, Number old) = nullptr;
};

// Rounds to odd, so that rounding again equals rounding the exact result.
inline Number Fused(Number a, Number b, Number c) {
  const Number product = a * b;
  const Number sum = product + c;
  const Number error = fabsl(product) > fabsl(c) ? c - (sum - product) : product - (sum - c);
  if (!std::isfinite(sum) || error == 0) return sum;
  const bool odd = fmodl(ldexpl(sum, std::numeric_limits<Number>::digits - 1 - ilogbl(sum)), 2) != 0;
  return odd ? sum : nextafterl(sum, error * INFINITY);
}
inline Wide Times(Wide a, Wide b) { return static_cast<uint64_t>(a) * static_cast<uint64_t>(b); }
inline Wide Right(Wide a, Wide distance) { return a >> (distance < 0 || distance > 64 ? 64 : distance); }

#define REAL(...)                                                                                   \
  []([[maybe_unused]] Number a, [[maybe_unused]] Number b, [[maybe_unused]] Number old) -> Number { \
    return __VA_ARGS__;                                                                             \
  }
#define WHOLE(...) \
  []([[maybe_unused]] Wide a, [[maybe_unused]] Wide b, [[maybe_unused]] Wide old) -> Wide { return __VA_ARGS__; }

constexpr Meaning Rectified(Meaning meaning) {
  meaning.rectifies = true;
  return meaning;
}
constexpr Meaning Unflushed(Meaning meaning) { return {meaning.real, meaning.whole, false, false, meaning.ulps}; }

inline constexpr Meaning kAbs{REAL(fabsl(a)), WHOLE(a < 0 ? -a : a)};
inline constexpr Meaning kNeg{REAL(-a), WHOLE(-a)};
inline constexpr Meaning kNot{nullptr, WHOLE(~a)};
inline constexpr Meaning kRelu{REAL(a), WHOLE(a), true};
inline constexpr Meaning kExp{.real = REAL(expl(a)), .flushes = true, .ulps = 1};
inline constexpr Meaning kLn{.real = REAL(logl(a)), .flushes = true, .ulps = 1};
inline constexpr Meaning kSqrt{.real = REAL(sqrtl(a)), .flushes = true};
inline constexpr Meaning kRsqrt{.real = REAL(1.0F / sqrtf(static_cast<float>(a))), .flushes = true};
inline constexpr Meaning kReciprocal{.real = REAL(1 / a), .whole = WHOLE(a == 0 ? -1 : 1 / a), .flushes = true};
inline constexpr Meaning kAdd{REAL(a + b), WHOLE(a + b)};
inline constexpr Meaning kSub{REAL(a - b), WHOLE(a - b)};
inline constexpr Meaning kMul{REAL((a * b)), WHOLE(Times(a, b))};
inline constexpr Meaning kDiv{.real = REAL(a / b), .whole = WHOLE(b == 0 ? -1 : a / b), .flushes = true};
inline constexpr Meaning kMax{REAL(Larger(a, b)), WHOLE(a > b ? a : b)};
inline constexpr Meaning kMin{REAL(Smaller(a, b)), WHOLE(a < b ? a : b)};
inline constexpr Meaning kAnd{nullptr, WHOLE((a & b))};
inline constexpr Meaning kOr{nullptr, WHOLE(a | b)};
inline constexpr Meaning kAbsSub{REAL(fabsl(a - b))};
inline constexpr Meaning kLeaky{REAL(std::signbit(a) ? a * b : a)};
inline constexpr Meaning kScaleDst{
    .real = REAL(Fused(a, old, b)), .whole = WHOLE(Times(a, old) + b), .product = REAL((a * old)), .addend = REAL(b)};
inline constexpr Meaning kAddToDst{
    .real = REAL(Fused(a, b, old)), .whole = WHOLE(Times(a, b) + old), .product = REAL((a * b)), .addend = REAL(old)};
inline constexpr Meaning kLeft{nullptr, WHOLE(b<0 || b> 63 ? 0 : static_cast<uint64_t>(a) << b)};
inline constexpr Meaning kRight{nullptr, WHOLE(Right(a, b))};
inline constexpr Meaning kRightRounded{nullptr, WHOLE(Right(a, b) + (b == 0 ? 0 : Right(a, b - 1) & 1))};

inline Number Evaluate(const Meaning& meaning, Type type, Number a, Number b, Number old) {
  Number result = 0;
  if (!kIs950 && meaning.product != nullptr) {
    result = RoundTo(type, RoundTo(type, meaning.product(a, b, old)) + meaning.addend(a, b, old));
  } else if (IsFloat(type)) {
    const Number limit = kIs950 && meaning.flushes ? SmallestNormal(type) : 0;
    const auto flush = [&](Number x) { return fabsf(static_cast<float>(x)) < limit ? copysignl(0, x) : x; };
    result = RoundTo(type, flush(meaning.real(flush(a), flush(b), old)));
  } else {
    const Wide wide = meaning.whole(static_cast<Wide>(a), static_cast<Wide>(b), static_cast<Wide>(old));
    result = Decode(type, static_cast<uint64_t>(wide));
  }
  return meaning.rectifies ? Larger(result, 0) : result;
}

}  // namespace kernel_test
