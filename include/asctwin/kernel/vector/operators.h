// `dst = a + b` on whole tensors.
#pragma once

#include "asctwin/kernel/vector/math.h"
#include "asctwin/kernel/vector/select.h"

namespace AscendC {

#define ASCTWIN_TENSOR_OPERATOR(symbol, ...)                                                       \
  template <class T>                                                                               \
  ASCTWIN_INLINE auto operator symbol(const LocalTensor<T>& a, const LocalTensor<T>& b) {          \
    return asctwin::Pending([&](const auto& dst) __attribute__((always_inline)) { __VA_ARGS__; }); \
  }

ASCTWIN_TENSOR_OPERATOR(+, Add(dst, a, b, dst.GetSize()))
ASCTWIN_TENSOR_OPERATOR(-, Sub(dst, a, b, dst.GetSize()))
ASCTWIN_TENSOR_OPERATOR(*, Mul(dst, a, b, dst.GetSize()))
ASCTWIN_TENSOR_OPERATOR(/, Div(dst, a, b, dst.GetSize()))
ASCTWIN_TENSOR_OPERATOR(&, And(dst, a, b, dst.GetSize() * sizeof(T) / sizeof(asctwin::LogicLane<T>)))
ASCTWIN_TENSOR_OPERATOR(|, Or(dst, a, b, dst.GetSize() * sizeof(T) / sizeof(asctwin::LogicLane<T>)))
ASCTWIN_TENSOR_OPERATOR(<, Compare(dst, a, b, CMPMODE::LT, a.GetSize()))
ASCTWIN_TENSOR_OPERATOR(>, Compare(dst, a, b, CMPMODE::GT, a.GetSize()))
ASCTWIN_TENSOR_OPERATOR(<=, Compare(dst, a, b, CMPMODE::LE, a.GetSize()))
ASCTWIN_TENSOR_OPERATOR(>=, Compare(dst, a, b, CMPMODE::GE, a.GetSize()))
ASCTWIN_TENSOR_OPERATOR(==, Compare(dst, a, b, CMPMODE::EQ, a.GetSize()))
ASCTWIN_TENSOR_OPERATOR(!=, Compare(dst, a, b, CMPMODE::NE, a.GetSize()))
#undef ASCTWIN_TENSOR_OPERATOR

}  // namespace AscendC
