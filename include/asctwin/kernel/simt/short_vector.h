// A few elements as one value. The rewriter also puts this in place of a compiler's own vector types.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <type_traits>

namespace asctwin {

template <class T, size_t kLanes>
struct NamedLanes {
  T x, y, z, w, unnamed[kLanes - 4];
};
template <class T>
struct NamedLanes<T, 4> {
  T x, y, z, w;
};
template <class T>
struct NamedLanes<T, 3> {
  T x, y, z, padding;
};
template <class T>
struct NamedLanes<T, 2> {
  T x, y;
};
template <class T>
struct NamedLanes<T, 1> {
  T x;
};

#define ASCTWIN_LANEWISE_OPERATOR(op)                                                        \
  constexpr ShortVector& operator op##=(const ShortVector& other) {                          \
    for (size_t i = 0; i < kLanes; ++i) (*this)[i] = static_cast<T>((*this)[i] op other[i]); \
    return *this;                                                                            \
  }                                                                                          \
  friend constexpr ShortVector operator op(const ShortVector& a, const ShortVector& b) {     \
    ShortVector result = a;                                                                  \
    return result op## = b;                                                                  \
  }

// Stands for the vector types of the vendor's compiler. It is a struct so that the checker sees its copies.
template <class T, size_t kLanes>
struct alignas(sizeof(NamedLanes<T, kLanes>)) ShortVector : NamedLanes<T, kLanes> {
  static_assert(kLanes == 3 || (kLanes & (kLanes - 1)) == 0, "a short vector has 3 lanes, or a power of two");

  ShortVector() = default;
  // As with a compiler's vector, braces fill the first lanes and zero the rest, and a bare scalar fills every lane.
  constexpr ShortVector(std::initializer_list<T> lanes) : NamedLanes<T, kLanes>{} {
    for (size_t i = 0; i < kLanes && i < lanes.size(); ++i) (*this)[i] = lanes.begin()[i];
  }
  template <class Scalar, std::enable_if_t<std::is_convertible_v<Scalar, T>, int> = 0>
  constexpr ShortVector(Scalar value) : NamedLanes<T, kLanes>{} {
    for (size_t i = 0; i < kLanes; ++i) (*this)[i] = static_cast<T>(value);
  }

  constexpr T& operator[](size_t lane) {
    if (!__builtin_is_constant_evaluated()) return reinterpret_cast<T*>(this)[lane];
    if constexpr (kLanes > 4) {
      if (lane >= 4) return this->unnamed[lane - 4];
    }
    if constexpr (kLanes > 3) {
      if (lane == 3) return this->w;
    }
    if constexpr (kLanes > 2) {
      if (lane == 2) return this->z;
    }
    if constexpr (kLanes > 1) {
      if (lane == 1) return this->y;
    }
    return this->x;
  }
  constexpr const T& operator[](size_t lane) const { return const_cast<ShortVector&>(*this)[lane]; }

  constexpr ShortVector operator+() const { return *this; }
  constexpr ShortVector operator-() const {
    ShortVector result = *this;
    for (size_t i = 0; i < kLanes; ++i) result[i] = static_cast<T>(-result[i]);
    return result;
  }
  constexpr ShortVector operator~() const { return *this ^ -1; }

  ASCTWIN_LANEWISE_OPERATOR(+)
  ASCTWIN_LANEWISE_OPERATOR(-)
  ASCTWIN_LANEWISE_OPERATOR(*)
  ASCTWIN_LANEWISE_OPERATOR(/)
  ASCTWIN_LANEWISE_OPERATOR(%)
  ASCTWIN_LANEWISE_OPERATOR(&)
  ASCTWIN_LANEWISE_OPERATOR(|)
  ASCTWIN_LANEWISE_OPERATOR(^)
  ASCTWIN_LANEWISE_OPERATOR(<<)
  ASCTWIN_LANEWISE_OPERATOR(>>)
};
#undef ASCTWIN_LANEWISE_OPERATOR

}  // namespace asctwin
