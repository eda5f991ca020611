#include "hostops/loops/views.h"

#include <algorithm>
#include <numeric>

#include "hostops/checks.h"
#include "hostops/loops/strided_iterator.h"

namespace asctwin::hostops {
namespace {

// A plain copy would duplicate values on the host, which also have no offset.
TensorArgument ViewOf(const TensorArgument& tensor) {
  return {.type = tensor.type, .shape = tensor.shape, .strides = tensor.strides, .storage = tensor.Data()};
}

}  // namespace

Dimensions DistinctAxes(const Dimensions& dims, int64_t rank, std::string_view name) {
  Dimensions axes;
  for (const int64_t dim : dims) {
    axes.push_back(AxisOf(dim, rank, name));
    if (std::count(axes.begin(), axes.end(), axes.back()) > 1)
      throw Error("{} must not name an axis twice, but is {}", name, Shown(dims));
  }
  return axes;
}

int64_t CountOf(const Dimensions& shape, int64_t first, int64_t end) {
  return std::accumulate(shape.begin() + first, shape.begin() + end, int64_t{1}, std::multiplies<>());
}

TensorArgument Sliced(const TensorArgument& tensor, int64_t axis, int64_t first, int64_t count, int64_t step) {
  TensorArgument view = ViewOf(tensor);
  view.shape[axis] = count;
  // The products could overflow where they do not matter.
  if (count > 0) view.offset = first * view.strides[axis];
  if (count > 1) view.strides[axis] *= step;
  return view;
}

TensorArgument Permuted(const TensorArgument& tensor, const Dimensions& axes) {
  TensorArgument view = ViewOf(tensor);
  for (size_t i = 0; i < axes.size(); ++i) {
    view.shape[i] = tensor.shape[axes[i]];
    view.strides[i] = tensor.strides[axes[i]];
  }
  return view;
}

TensorArgument Unsqueezed(const TensorArgument& tensor, int64_t axis) {
  TensorArgument view = ViewOf(tensor);
  view.shape.insert(view.shape.begin() + axis, 1);
  view.strides.insert(view.strides.begin() + axis, 1);
  return view;
}

TensorArgument WithAnAxis(const TensorArgument& tensor) {
  return tensor.shape.empty() ? Unsqueezed(tensor, 0) : ViewOf(tensor);
}

TensorArgument WithAxisLast(const TensorArgument& tensor, int64_t axis) {
  TensorArgument view = WithAnAxis(tensor);
  for (Dimensions* values : {&view.shape, &view.strides})
    std::rotate(values->begin() + axis, values->begin() + axis + 1, values->end());
  return view;
}

void FillWith(const TensorArgument& tensor, double value) {
  CopyElements(tensor, TensorArgument::OnHost(ElementType::Float64, {}, &value));
}

}  // namespace asctwin::hostops
