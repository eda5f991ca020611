// Other ways to see a tensor's elements. A view shares the tensor's memory, and must not outlive it.
#pragma once

#include <string_view>

#include "asctwin/opdev/tensor_argument.h"

namespace asctwin::hostops {

// Most operators that take axes have this limit.
constexpr int64_t kMostAxes = 8;

// AxisOf for each of `dims`. An Error if two name the same axis.
Dimensions DistinctAxes(const Dimensions& dims, int64_t rank, std::string_view name);

// How many elements the axes from `first` to before `end` span.
int64_t CountOf(const Dimensions& shape, int64_t first, int64_t end);

// Keeps `count` positions along one axis, all of which must exist.
TensorArgument Sliced(const TensorArgument& tensor, int64_t axis, int64_t first, int64_t count, int64_t step = 1);
TensorArgument Permuted(const TensorArgument& tensor, const Dimensions& axes);
// With a new axis of length 1.
TensorArgument Unsqueezed(const TensorArgument& tensor, int64_t axis);
// Gives a tensor of rank 0 one axis.
TensorArgument WithAnAxis(const TensorArgument& tensor);
// Its rows run along `axis`.
TensorArgument WithAxisLast(const TensorArgument& tensor, int64_t axis);

void FillWith(const TensorArgument& tensor, double value);

}  // namespace asctwin::hostops
