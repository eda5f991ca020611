#include <algorithm>
#include <cmath>

#include "hostops/checks.h"
#include "hostops/loops/rows.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

// A NaN wins.
template <class Beats>
struct Extreme {
  template <class T>
  T operator()(T a, T b) const {
    return Beats()(a, b) | (a != a) ? a : b;
  }
};

// A dense array seen as three axes, of which the middle one is reduced.
struct Layout {
  int64_t outer;
  int64_t length;
  int64_t inner;
};

// Combines `count` rows of `width` that start `step` apart.
template <class Combine, class T>
void CombineRows(T* __restrict to, const T* from, int64_t count, int64_t width, int64_t step) {
  const Combine combine;
  std::copy_n(from, width, to);
  // Two at a time halves the stores.
  int64_t row = 1;
  for (; row + 1 < count; row += 2) {
    const T* pair = from + row * step;
    for (int64_t i = 0; i < width; ++i) to[i] = combine(to[i], combine(pair[i], pair[step + i]));
  }
  if (row == count) return;
  for (int64_t i = 0; i < width; ++i) to[i] = combine(to[i], from[row * step + i]);
}

// One level of a tree: combines groups of neighbours along the middle axis, and shortens it to their number.
template <class Combine, class T>
std::vector<T> CombineGroups(const T* values, Layout& layout) {
  const Layout in = layout;
  // Fold is a tree of its own, but whole rows are combined one after another.
  const int64_t group = std::min<int64_t>(in.inner == 1 ? 1 << 15 : 32, in.length);
  const int64_t groups = layout.length = (in.length + group - 1) / group;
  std::vector<T> totals(in.outer * groups * in.inner);
  ParallelFor(std::ssize(totals), group, [&](int64_t first, int64_t end) {
    for (int64_t at = first, width = 0; at < end; at += width) {
      const int64_t row = at / in.inner;
      const int64_t column = at % in.inner;
      const int64_t start = row % groups * group;
      const int64_t count = std::min(group, in.length - start);
      const T* from = values + (row / groups * in.length + start) * in.inner + column;
      width = std::min(in.inner - column, end - at);
      if (in.inner == 1) {
        totals[at] = Fold<Combine>(0, count, [from](int64_t i) { return from[i]; });
      } else {
        CombineRows<Combine>(&totals[at], from, count, width, in.inner);
      }
    }
  });
  return totals;
}

class Reduction {
 public:
  // No dims means all of them.
  Reduction(const Phase& phase, const Tensor& self, const Dimensions& dims, std::string_view name, bool keepDims,
            const Output& out)
      : self_(self), out_(out), isReduced_(std::max<int64_t>(self.Rank(), 1), dims.empty()) {
    RequireRank(self, 0, kMostAxes);
    for (const int64_t axis : DistinctAxes(dims, self.Rank(), name)) isReduced_[axis] = true;
    Dimensions shape;
    for (int64_t axis = 0; axis < self.Rank(); ++axis) {
      if (isReduced_[axis]) terms_ *= self.shape[axis];
      if (!isReduced_[axis] || keepDims) shape.push_back(isReduced_[axis] ? 1 : self.shape[axis]);
    }
    // Jittor gives a single result rank 0, even when it asks to keep the axes.
    if (out.Count() != 1 || CountOf(shape, 0, std::ssize(shape)) != 1) RequireShape(out, shape);
    Concede(phase, [&] { RequireShape(out, shape); });
  }

  // How many elements go into each result.
  int64_t Terms() const { return terms_; }

  // Converts the elements to `type`, combines them, and writes the totals divided by `divisor`. Needs a term.
  template <class Combine>
  void Run(ElementType type, int64_t divisor = 1) const {
    if (out_.Count() == 0) return;
    const DenseArray converted = DenseArray::ForReading(self_, type);
    WithWorkingType(type, [&]<class T>(T) {
      const DenseArray terms = DenseArray::ForReading(converted.View(), ElementTypeOf<T>());
      std::vector<T> totals = Totals<Combine>(terms.As<const T>());
      if (divisor != 1) {
        for (T& total : totals) total /= static_cast<T>(divisor);
      }
      TensorArgument result = TensorArgument::Dense(ElementTypeOf<T>(), out_.shape);
      result.storage = totals.data();
      CopyElements(out_, result);
    });
  }

 private:
  // Removes one run of neighbouring axes at a time, from the innermost outwards.
  template <class Combine, class T>
  std::vector<T> Totals(const T* values) const {
    if (terms_ == 1) return {values, values + out_.Count()};
    std::vector<T> totals;
    Layout layout{static_cast<int64_t>(self_.Count()), 1, 1};
    for (int64_t axis = self_.Rank() - 1; axis >= 0; --axis) {
      layout.outer /= self_.shape[axis];
      (isReduced_[axis] ? layout.length : layout.inner) *= self_.shape[axis];
      if (axis > 0 && isReduced_[axis - 1]) continue;
      for (; layout.length > 1; values = totals.data()) totals = CombineGroups<Combine>(values, layout);
    }
    return totals;
  }

  const Tensor& self_;
  const Output& out_;
  std::vector<bool> isReduced_;
  int64_t terms_ = 1;
};

void RequireResultType(const Output& out, ElementType dtype, TypeSet allowed) {
  RequireType(out, allowed);
  if (out.type != dtype) throw Error("dtype must be {}, as out is, but is {}", NameOf(out.type), NameOf(dtype));
}

template <class Beats>
void FindExtreme(const Phase& phase, const Tensor& self, const Dimensions& dim, bool keepDim, const Output& out) {
  RequireSameType(out, self);
  const Reduction reduction(phase, self, dim, "dim", keepDim, out);
  if (reduction.Terms() == 0)
    throw Error("self must not be empty along dim {}, but its shape is {}", Shown(dim), Shown(self.shape));
  if (!phase.onlyChecks) reduction.Run<Extreme<Beats>>(self.type);
}

}  // namespace

void ReduceSum(const Phase& phase, const Tensor& self, const Dimensions& dims, bool keepDims, ElementType dtype,
               const Output& out) {
  RequireResultType(out, dtype, phase.types);
  const Reduction reduction(phase, self, dims, "dims", keepDims, out);
  if (phase.onlyChecks) return;
  reduction.Terms() == 0 ? FillWith(out, 0) : reduction.Run<Plus>(dtype);
}

void Mean(const Phase& phase, const Tensor& self, const Dimensions& dim, bool keepDim, ElementType dtype,
          const Output& out) {
  Output wanted = out;
  wanted.name = "dtype";
  wanted.type = dtype;
  RequireType(wanted, phase.types);
  RequireHolds(wanted, self.type);
  RequireType(out, phase.types);
  RequireHolds(out, dtype);
  const Reduction reduction(phase, self, dim, "dim", keepDim, out);
  if (phase.onlyChecks) return;
  reduction.Terms() == 0 ? FillWith(out, NAN) : reduction.Run<Plus>(dtype, reduction.Terms());
}

void Amax(const Phase& phase, const Tensor& self, const Dimensions& dim, bool keepDim, const Output& out) {
  FindExtreme<std::greater<>>(phase, self, dim, keepDim, out);
}

void Amin(const Phase& phase, const Tensor& self, const Dimensions& dim, bool keepDim, const Output& out) {
  FindExtreme<std::less<>>(phase, self, dim, keepDim, out);
}

void Cumsum(const Phase& phase, const Tensor& self, int64_t dim, ElementType dtype, const Output& out) {
  RequireResultType(out, dtype, phase.types & ~types::kBool);
  RequireRank(self, 0, kMostAxes);
  RequireShape(out, self.shape);
  const int64_t axis = AxisOf(dim, self.Rank(), "dim");
  if (phase.onlyChecks) return;
  const DenseArray converted = DenseArray::ForReading(self, dtype);
  WithWorkingType(dtype, [&]<class T>(T) {
    const auto scan = [](T* sums, int64_t length, const T* terms) {
      std::conditional_t<std::is_integral_v<T>, uint64_t, double> sum = 0;
      for (int64_t i = 0; i < length; ++i) sums[i] = static_cast<T>(sum += terms[i]);
    };
    MapRows<T>(out, axis, scan, converted.View());
  });
}

}  // namespace asctwin::hostops
