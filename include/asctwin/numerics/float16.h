// The two 16-bit floats, as literal types that need no compiler support.
#pragma once

#include <cstdint>
#include <type_traits>

namespace asctwin {

#ifdef __F16C__
// The processor's own conversions, without the cost of including <immintrin.h>.
inline float WidenWithF16C(uint16_t bits) {
  float value;
  __asm__("vcvtph2ps %1, %0" : "=x"(value) : "x"(uint32_t{bits}));
  return value;
}
inline uint16_t NarrowWithF16C(float value) {
  uint32_t bits;
  __asm__("vcvtps2ph $0, %1, %0" : "=x"(bits) : "x"(value));
  return static_cast<uint16_t>(bits);
}
#endif

// Lets a number of asctwin's be `volatile`, as the chip's built-in types can. Templates keep it trivially copyable.
#define ASCTWIN_VOLATILE_NUMBER(Class, field, Wide)          \
  template <int = 0>                                         \
  Class(const volatile Class& other) : field(other.field) {} \
  template <int = 0>                                         \
  void operator=(Class other) volatile {                     \
    field = other.field;                                     \
  }                                                          \
  operator Wide() const volatile { return Class(*this); }

// An IEEE-style binary float in 16 bits. Conversions round to nearest, ties to even.
template <int kExponentBits>
class Float16Format {
 public:
  static constexpr int kMantissaBits = 15 - kExponentBits;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr uint16_t kSignBit = 0x8000;
  static constexpr uint16_t kInfinity = ((1 << kExponentBits) - 1) << kMantissaBits;
  static constexpr uint16_t kQuietBit = 1 << (kMantissaBits - 1);

  Float16Format() = default;

  // Implicit both ways, because kernels treat these as built-in arithmetic types.
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  constexpr Float16Format(Number value) : bits_(Narrow(Widen(value))) {}
  template <int kOtherExponentBits>
  constexpr Float16Format(Float16Format<kOtherExponentBits> other) : Float16Format(static_cast<float>(other)) {}

  constexpr operator float() const {
#ifdef __F16C__
    if (kExponentBits == 5 && !__builtin_is_constant_evaluated() && !__builtin_constant_p(bits_)) {
      return WidenWithF16C(bits_);
    }
#endif
    const uint32_t sign = static_cast<uint32_t>(bits_ & kSignBit) << 16;
    const uint32_t magnitude = bits_ & 0x7FFFU;
    uint32_t wide = magnitude << (23 - kMantissaBits);
    if constexpr (kExponentBits < 8) {
      if (magnitude >= kInfinity) {
        wide |= 0x7F800000U;
      } else if (magnitude >> kMantissaBits != 0) {
        wide += (127U - kBias) << 23;
      } else {
        wide = __builtin_bit_cast(uint32_t, static_cast<float>(magnitude) / (1U << (kBias - 1 + kMantissaBits)));
      }
    }
    return __builtin_bit_cast(float, sign | wide);
  }

  ASCTWIN_VOLATILE_NUMBER(Float16Format, bits_, float)

  static constexpr Float16Format FromBits(uint16_t bits) { return __builtin_bit_cast(Float16Format, bits); }
  constexpr uint16_t Bits() const { return bits_; }

  constexpr Float16Format operator-() const { return FromBits(bits_ ^ kSignBit); }
  constexpr Float16Format& operator+=(float other) { return *this = static_cast<float>(*this) + other; }
  constexpr Float16Format& operator-=(float other) { return *this = static_cast<float>(*this) - other; }
  constexpr Float16Format& operator*=(float other) { return *this = static_cast<float>(*this) * other; }
  constexpr Float16Format& operator/=(float other) { return *this = static_cast<float>(*this) / other; }
  void operator+=(float other) volatile { *this = Float16Format(*this) += other; }
  void operator-=(float other) volatile { *this = Float16Format(*this) -= other; }
  void operator*=(float other) volatile { *this = Float16Format(*this) *= other; }
  void operator/=(float other) volatile { *this = Float16Format(*this) /= other; }

 private:
  // A float or double that narrows as `value` itself would.
  template <class Number>
  static constexpr auto Widen(Number value) {
    if constexpr (std::is_same_v<Number, float> || sizeof(Number) <= 2) {
      return static_cast<float>(value);
    } else if constexpr (std::is_integral_v<Number> && sizeof(Number) == 8) {
      // Low bits that a double would round away only matter as a tie-breaker, which one bit can hold.
      const auto wide = static_cast<double>(value);
      const bool fits = (wide < 0x1p53 && wide > -0x1p53) || (value & 0x7FF) == 0;
      return fits ? wide : static_cast<double>((value & ~Number{0x7FF}) | 0x800);
    } else {
      return static_cast<double>(value);
    }
  }

  // The common case, which SIMT kernels run for every element.
  static constexpr uint16_t Narrow(float value) {
    constexpr int kDropped = 23 - kMantissaBits;
    const auto wide = __builtin_bit_cast(uint32_t, value);
    const auto sign = static_cast<uint16_t>((wide >> 16) & kSignBit);
    uint32_t magnitude = wide & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U) return sign | kInfinity | kQuietBit;
    if constexpr (kExponentBits == 5) {
#ifdef __F16C__
      if (!__builtin_is_constant_evaluated() && !__builtin_constant_p(value)) {
        return NarrowWithF16C(value);
      }
#endif
      if (magnitude >= __builtin_bit_cast(uint32_t, 0x1p16F)) return sign | kInfinity;
      if (magnitude < __builtin_bit_cast(uint32_t, 0x1p-14F)) {
        // Floats above 0.5 are spaced as subnormal halves are, so the addition does the rounding.
        const float shifted = __builtin_bit_cast(float, magnitude) + 0.5F;
        return sign | static_cast<uint16_t>(__builtin_bit_cast(uint32_t, shifted));
      }
      magnitude -= (127U - kBias) << 23;
    }
    const uint32_t belowHalf = (1U << (kDropped - 1)) - 1;
    return sign | static_cast<uint16_t>((magnitude + belowHalf + ((magnitude >> kDropped) & 1)) >> kDropped);
  }

  // Straight from double: going through float would round twice.
  static constexpr uint16_t Narrow(double value) {
    constexpr uint64_t kWideInfinity = 0x7FFULL << 52;
    const auto wide = __builtin_bit_cast(uint64_t, value);
    const auto sign = static_cast<uint16_t>((wide >> 48) & kSignBit);
    const uint64_t magnitude = wide & ~(1ULL << 63);
    if (magnitude > kWideInfinity) return sign | kInfinity | kQuietBit;

    const int exponent = static_cast<int>(magnitude >> 52) - 1023 + kBias;
    if (exponent > 2 * kBias) return sign | kInfinity;
    if (exponent < -kMantissaBits) return sign;

    const int dropped = 52 - kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    const uint64_t significand = (magnitude & ((1ULL << 52) - 1)) | (1ULL << 52);
    const uint64_t rounded = (significand + (1ULL << (dropped - 1)) - 1 + ((significand >> dropped) & 1)) >> dropped;
    // The leading one adds itself to the exponent field, and so does a carry out of the mantissa.
    return sign | static_cast<uint16_t>((exponent < 1 ? 0 : (exponent - 1) << kMantissaBits) + rounded);
  }

  uint16_t bits_;
};

// Templates, so that only two values of one format stay in it; any mixed arithmetic is done in float.
template <int kBits>
constexpr Float16Format<kBits> operator+(Float16Format<kBits> a, Float16Format<kBits> b) {
  return a += b;
}
template <int kBits>
constexpr Float16Format<kBits> operator-(Float16Format<kBits> a, Float16Format<kBits> b) {
  return a -= b;
}
template <int kBits>
constexpr Float16Format<kBits> operator*(Float16Format<kBits> a, Float16Format<kBits> b) {
  return a *= b;
}
template <int kBits>
constexpr Float16Format<kBits> operator/(Float16Format<kBits> a, Float16Format<kBits> b) {
  return a /= b;
}

using Half = Float16Format<5>;
using BFloat16 = Float16Format<8>;

template <class T>
constexpr bool kIsFloat16 = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

}  // namespace asctwin
