// Between the graph API's tensors and the framework's.
#pragma once

#include <optional>

#include "asctwin/graph/tensor.h"
#include "asctwin/opdev/tensor_argument.h"

namespace asctwin {

// What a program has said of a tensor in a graph, if anything.
using Declared = std::optional<ge::TensorDesc>;

// An Error for a type that has no elements of a fixed size.
ElementType ElementTypeFor(ge::DataType type);

// Without memory. An Error unless the shape is known and the data has its size.
TensorArgument LayoutOf(const ge::Tensor& tensor);

// Unknown dimensions fit within their ranges. So does anything with an empty shape, which is also the default.
bool FitsShape(const Declared& declared, const Dimensions& shape);
bool FitsType(const Declared& declared, ElementType type);

// Such as "float32[-1 (2 to 8), 3]".
std::string Describe(const ge::TensorDesc& description);

}  // namespace asctwin
