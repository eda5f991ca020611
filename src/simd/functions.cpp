// The rarer functions go through libm in double. Every function takes 16-bit floats through its loop on floats.
#include "simd/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "asctwin/numerics/special_functions.h"

namespace asctwin::simd {
namespace {

template <class T, class Function>
void EachElement(void* dst, Source a, Source b, size_t count, Function function) {
  const auto at = [](Source source, size_t i) {
    return source.data == nullptr ? T() : static_cast<const T*>(source.data)[source.repeated ? 0 : i];
  };
  for (size_t i = 0; i < count; ++i) static_cast<T*>(dst)[i] = static_cast<T>(function(at(a, i), at(b, i)));
}

template <double (*kFunction)(double)>
void OfOne(void* dst, Source a, Source, size_t count) {
  EachElement<float>(dst, a, {}, count, [](double x, double) { return kFunction(x); });
}

template <class T, auto kFunction>
void OfTwo(void* dst, Source a, Source b, size_t count) {
  EachElement<T>(dst, a, b, count, kFunction);
}

// std::lgamma writes to a global variable.
double LogGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double TaylorExp(double x, double lastPower) {
  if (std::isinf(x)) return std::exp(x);
  double series = 1;
  for (auto power = static_cast<int>(lastPower); power > 0; --power) series = 1 + series * (x - std::floor(x)) / power;
  return std::exp(std::floor(x)) * series;
}

// Wraps. A negative exponent gives the quotient, truncated, and 0 for a base of 0.
int64_t WholePower(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  int64_t result = 1;
  for (; exponent != 0; exponent /= 2, base *= base) {
    if (exponent % 2 != 0) result *= base;
  }
  return result;
}

int64_t WholeSign(int64_t value, int64_t) { return std::clamp<int64_t>(value, -1, 1); }

Loop OnFloats(Op op) {
  switch (op) {
    case Op::Acos: return OfOne<std::acos>;
    case Op::Acosh: return OfOne<std::acosh>;
    case Op::Asin: return OfOne<std::asin>;
    case Op::Asinh: return OfOne<std::asinh>;
    case Op::Atan: return OfOne<std::atan>;
    case Op::Atanh: return OfOne<std::atanh>;
    case Op::Cosh: return OfOne<std::cosh>;
    case Op::Digamma: return OfOne<Digamma>;
    case Op::Erfc: return OfOne<std::erfc>;
    case Op::Lgamma: return OfOne<LogGamma>;
    case Op::Sinh: return OfOne<std::sinh>;
    case Op::Tan: return OfOne<std::tan>;
    case Op::Fmod: return OfTwo<float, fmodf>;
    case Op::TaylorExp: return OfTwo<float, TaylorExp>;
    default: return FindVectorFunction(op);
  }
}

[[gnu::noinline]] void ThroughFloats(Op op, ElementType type, void* dst, Source a, Source b, size_t count) {
  constexpr size_t kPiece = 512;
  const Loop loop = OnFloats(op);
  const ConvertLoop widen = FindConvert(ElementType::Float32, type, Rounding::None);
  const ConvertLoop narrow = FindConvert(type, ElementType::Float32, Rounding::NearestEven);
  for (size_t done = 0; done < count; done += kPiece) {
    const size_t length = std::min(kPiece, count - done);
    const auto widened = [&](Source source, float* floats) {
      widen(floats, static_cast<const uint16_t*>(source.data) + (source.repeated ? 0 : done),
            source.repeated ? 1 : length);
      return Source{floats, source.repeated};
    };
    alignas(64) float floats[3][kPiece];
    loop(floats[0], widened(a, floats[1]), TakesTwo(op) ? widened(b, floats[2]) : Source{}, length);
    narrow(static_cast<uint16_t*>(dst) + done, floats[0], length);
  }
}

template <Op kOp, ElementType kType>
void OnNarrowFloats(void* dst, Source a, Source b, size_t count) {
  ThroughFloats(kOp, kType, dst, a, b, count);
}

constexpr int kFirstOp = static_cast<int>(Op::Acos);
constexpr auto kOnHalves = []<int... kIndices>(std::integer_sequence<int, kIndices...>) {
  return std::array<Loop, sizeof...(kIndices)>{
      OnNarrowFloats<static_cast<Op>(kFirstOp + kIndices), ElementType::Float16>...};
}
(std::make_integer_sequence<int, static_cast<int>(Op::TaylorExp) - kFirstOp + 1>());

}  // namespace

Loop FindFunction(Op op, ElementType type) {
  if (type == ElementType::Float32) return OnFloats(op);
  if (type == ElementType::Float16) return kOnHalves[static_cast<int>(op) - kFirstOp];
  if (op == Op::Sign && type == ElementType::Int64) return OfTwo<int64_t, WholeSign>;
  if (op != Op::Power) return nullptr;
  switch (type) {
    case ElementType::BFloat16: return OnNarrowFloats<Op::Power, ElementType::BFloat16>;
    case ElementType::Int8: return OfTwo<int8_t, WholePower>;
    case ElementType::UInt8: return OfTwo<uint8_t, WholePower>;
    case ElementType::Int16: return OfTwo<int16_t, WholePower>;
    case ElementType::UInt16: return OfTwo<uint16_t, WholePower>;
    case ElementType::Int32: return OfTwo<int32_t, WholePower>;
    case ElementType::UInt32: return OfTwo<uint32_t, WholePower>;
    case ElementType::Int64: return OfTwo<int64_t, WholePower>;
    default: return nullptr;
  }
}

}  // namespace asctwin::simd
