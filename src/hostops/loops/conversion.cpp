#include "hostops/loops/conversion.h"

#include <cmath>
#include <limits>
#include <tuple>

#include "base/error.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

template <class To, class From>
To Converted(From value) {
  if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    // C++ leaves a value that does not fit undefined.
    using Whole = std::numeric_limits<int64_t>;
    if (std::is_same_v<To, uint64_t> && value >= 0x1p63) return value < 0x1p64 ? static_cast<To>(value) : ~To{0};
    return static_cast<To>(std::abs(value) < 0x1p63 ? static_cast<int64_t>(value)
                           : std::isnan(value)      ? 0
                           : value > 0              ? Whole::max()
                                                    : Whole::min());
  } else {
    return static_cast<To>(value);
  }
}

bool AllFitInt32(const float* values, size_t count) {
  int32_t misfits = 0;
  for (size_t i = 0; i < count; ++i) misfits += std::abs(values[i]) < 0x1p31F ? 0 : 1;
  return misfits == 0;
}

template <class To, class From>
void ConvertAll(void* to, const void* from, size_t count) {
  // Vectors can do this usual case.
  if constexpr (std::is_same_v<From, float> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    if (const auto* values = static_cast<const float*>(from); AllFitInt32(values, count)) {
      for (size_t i = 0; i < count; ++i) static_cast<To*>(to)[i] = static_cast<To>(static_cast<int32_t>(values[i]));
      return;
    }
  }
  // A byte other than 0 or 1 is not a valid bool.
  using Stored = std::conditional_t<std::is_same_v<From, bool>, uint8_t, From>;
  for (size_t i = 0; i < count; ++i)
    static_cast<To*>(to)[i] = Converted<To>(static_cast<From>(static_cast<const Stored*>(from)[i]));
}

template <class Visit>
void WithNativeType(ElementType type, Visit visit) {
  std::apply(
      [&](auto... values) { ((ElementTypeOf<decltype(values)>() == type ? visit(values) : void()), ...); },
      std::tuple<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>());
}

// Null unless C++ has both types, or one is float and the other a narrower float.
simd::ConvertLoop DirectLoop(ElementType to, ElementType from) {
  simd::ConvertLoop loop = nullptr;
  WithNativeType(to,
                 [&]<class To>(To) { WithNativeType(from, [&]<class From>(From) { loop = ConvertAll<To, From>; }); });
  const TypeSet both = SetOf(to) | SetOf(from);
  if (loop != nullptr || (both & types::kF32) == 0 || (both & (types::kF16 | types::kBF16 | types::kFp8)) == 0)
    return loop;
  return simd::FindConvert(to, from, Rounding::NearestEven);
}

}  // namespace

Conversion::Conversion(ElementType to, ElementType from) {
  if (to == from || (first_ = DirectLoop(to, from)) != nullptr) return;
  first_ = DirectLoop(ElementType::Float32, from);
  second_ = DirectLoop(to, ElementType::Float32);
  if (first_ == nullptr || second_ == nullptr) throw Error("{} cannot be converted to {}", NameOf(from), NameOf(to));
}

void Conversion::operator()(void* to, const void* from, size_t count) const {
  if (second_ == nullptr) return first_(to, from, count);
  float between[kMostAtOnce];
  first_(between, from, count);
  second_(to, between, count);
}

}  // namespace asctwin
