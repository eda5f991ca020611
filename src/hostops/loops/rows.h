// For operators that work along one axis: reducing a row, and walking the rows of tensors.
#pragma once

#include <functional>

#include "hostops/loops/dense.h"
#include "hostops/loops/parallel.h"
#include "hostops/loops/views.h"

namespace asctwin::hostops {

// Calls visit(T()) with the type that elements are computed in: float, double, or int64_t for integers and bool.
template <class Visit>
void WithWorkingType(ElementType type, Visit visit) {
  if (type == ElementType::Float64) return visit(double());
  (SetOf(type) & (types::kInts | types::kBool)) != 0 ? visit(int64_t()) : visit(float());
}

// Arithmetic in which integers wrap.
template <class Operation>
struct Wrapping {
  template <class T>
  T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) return static_cast<T>(Operation()(uint64_t(a), uint64_t(b)));
    return Operation()(a, b);
  }
};
using Plus = Wrapping<std::plus<>>;
using Times = Wrapping<std::multiplies<>>;

// Combines term(first) to term(end - 1), of which there is at least one. Long runs are halved, which keeps the
// rounding errors of a sum from growing with its length.
template <class Combine = Plus, class Term>
auto Fold(int64_t first, int64_t end, Term term) -> decltype(term(0)) {
  constexpr int64_t kLanes = 16;
  constexpr int64_t kShort = 64 * kLanes;
  const Combine combine;
  if (end - first > kShort) {
    const int64_t middle = first + (end - first) / (2 * kLanes) * kLanes;
    return combine(Fold<Combine>(first, middle, term), Fold<Combine>(middle, end, term));
  }
  // Independent totals let the compiler use vectors.
  decltype(term(0)) lanes[kLanes];
  if (end - first < kLanes) {
    lanes[0] = term(first++);
  } else {
    for (int64_t lane = 0; lane < kLanes; ++lane) lanes[lane] = term(first + lane);
    for (first += kLanes; first + kLanes <= end; first += kLanes) {
#pragma GCC unroll 4
      for (int64_t lane = 0; lane < kLanes; ++lane) lanes[lane] = combine(lanes[lane], term(first + lane));
    }
#pragma GCC unroll 4
    for (int64_t half = kLanes / 2; half > 0; half /= 2) {
      for (int64_t lane = 0; lane < half; ++lane) lanes[lane] = combine(lanes[lane], lanes[lane + half]);
    }
  }
  for (; first < end; ++first) lanes[0] = combine(lanes[0], term(first));
  return lanes[0];
}

// Calls body(result, length, input...) with each row along `axis`, as arrays of T. The tensors all have one shape.
template <class T, class Body, class... Inputs>
void MapRows(const TensorArgument& out, int64_t axis, Body body, const Inputs&... inputs) {
  if (out.Count() == 0) return;
  const TensorArgument turned = WithAxisLast(out, axis);
  const int64_t length = turned.shape.back();
  const DenseArray result = DenseArray::ForWriting(turned, ElementTypeOf<T>());
  const auto run = [&](const auto&... arrays) {
    ParallelFor(out.Count() / length, length, [&](int64_t first, int64_t end) {
      for (int64_t at = first * length; at < end * length; at += length)
        body(result.As<T>() + at, length, arrays.template As<const T>() + at...);
    });
  };
  run(DenseArray::ForReading(WithAxisLast(inputs, axis), ElementTypeOf<T>())...);
  result.WriteBack();
}

}  // namespace asctwin::hostops
