// The kernel API's type traits and small standard library.
#pragma once

#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "asctwin/kernel/language/constants.h"

namespace AscendC {

template <class T>
using PrimT = T;

using TrueType = std::true_type;
using FalseType = std::false_type;
template <class A, class B>
using IsSameType = std::is_same<A, B>;
template <bool kCondition, class Then, class Otherwise>
using Conditional = std::conditional<kCondition, Then, Otherwise>;

template <class T, class... Candidates>
constexpr bool SupportType() {
  return (std::is_same_v<T, Candidates> || ...);
}

template <class A, class B>
constexpr bool IsSameTypeV = std::is_same_v<A, B>;
template <class T, class... Candidates>
constexpr bool IsTypeOneOfV = SupportType<T, Candidates...>();

template <class T, class = void>
struct SizeOfBits {
  static constexpr uint32_t value = asctwin::kBitsOf<T>;
};

namespace Std {
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::bool_constant, std::conditional,
    std::conditional_t, std::decay, std::decay_t, std::declval, std::enable_if, std::enable_if_t, std::false_type,
    std::forward, std::forward_as_tuple, std::get, std::index_sequence, std::index_sequence_for, std::integer_sequence,
    std::integral_constant, std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const,
    std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_floating_point, std::is_floating_point_v,
    std::is_integral, std::is_integral_v, std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_pointer,
    std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v,
    std::is_same, std::is_same_v, std::is_void, std::is_void_v, std::make_index_sequence, std::make_integer_sequence,
    std::make_tuple, std::move, std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t,
    std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_volatile,
    std::remove_volatile_t, std::tie, std::true_type, std::tuple, std::tuple_element, std::tuple_size,
    std::tuple_size_v;

template <class A, class B>
using IsSame = bool_constant<is_same_v<A, B>>;
template <class A, class B>
using IsNotSame = bool_constant<!is_same_v<A, B>>;
template <class T>
using remove_cvref_t = std::remove_cv_t<std::remove_reference_t<T>>;
template <size_t value>
using Int = integral_constant<size_t, value>;
template <class T>
constexpr bool is_tuple_v = false;
template <class... Members>
inline constexpr bool is_tuple_v<tuple<Members...>> = true;
template <class T>
using is_tuple = std::bool_constant<is_tuple_v<T>>;
template <class T, class... Candidates>
constexpr bool is_one_of_v = SupportType<T, Candidates...>();

template <class A, class B>
constexpr A min(const A a, const B b) {
  return a < b ? a : static_cast<A>(b);
}
template <class A, class B>
constexpr A max(const A a, const B b) {
  return a > b ? a : static_cast<A>(b);
}
template <class T>
constexpr T abs(const T value) {
  if constexpr (is_floating_point_v<T>)
    return value <= 0 ? T{0} - value : value;
  else
    return static_cast<T>(value < 0 ? 0 - static_cast<uint64_t>(value) : value);
}
template <class T>
ASCTWIN_INLINE T sqrt(const T value) {
  // Only a long double holds every int64_t.
  return static_cast<T>(is_integral_v<T> ? __builtin_sqrtl(value) : __builtin_sqrt(value));
}
}  // namespace Std

}  // namespace AscendC

namespace asctwin {

// Keeps a parameter out of template deduction, so that a scalar converts to its tensor's element type.
template <class T>
using ScalarOf = typename std::enable_if<true, T>::type;

// Whether the chip being compiled for has T, given the types of each architecture.
template <class T>
constexpr bool ChipHas(TypeSet on910B, TypeSet on950) {
  const TypeSet columns[] = {on910B, on950};
  return (SetOf(ElementTypeOf<T>()) & columns[kArchitecture.typeColumn]) != 0;
}

// An element in the low bytes of a word.
template <class T>
ASCTWIN_INLINE uint64_t BitsOfValue(const T& value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
  return bits;
}

}  // namespace asctwin

#define ASCTWIN_REQUIRE_TYPE(api, T, on910B, on950)                                                           \
  {                                                                                                           \
    using namespace ::asctwin::types;                                                                         \
    static_assert(::asctwin::ChipHas<T>(on910B, on950), api " does not take this element type on this chip"); \
  }

namespace asctwin {
// For a static_assert that must fail only where its template is used.
template <class T>
constexpr bool kNever = false;
}  // namespace asctwin
