// Integer arithmetic that says whether the result has overflowed.
#pragma once

#include <limits>

namespace ge {

template <class A, class B, class Result>
bool AddOverflow(A a, B b, Result& result) {
  return __builtin_add_overflow(a, b, &result);
}

template <class A, class B, class Result>
bool MulOverflow(A a, B b, Result& result) {
  return __builtin_mul_overflow(a, b, &result);
}

template <class T>
struct IntegerChecker {
  // Whether a T can hold the value.
  template <class Value>
  static bool Compat(Value value) {
    T held;
    return !__builtin_add_overflow(value, 0, &held);
  }
};

}  // namespace ge
