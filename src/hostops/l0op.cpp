#include "asctwin/opdev/l0op.h"

#include <fmt/format.h>

#include "framework/layer_call.h"
#include "framework/sequence.h"
#include "hostops/strided_iterator.h"
#include "numerics/elements.h"

using namespace asctwin;

namespace l0op {
namespace {

// Layers chain these functions, and a null argument is then a failure that has been logged already.
template <class Make>
const aclTensor* From(const char* name, const aclTensor* x, Make make) {
  if (x == nullptr) return nullptr;
  return MakeOrNull(name, [&]() -> const aclTensor* { return make(Resolve(x)->Value()); });
}

// A dense tensor of this type, into which a step copies the view of `x` that `rearrange` gives.
template <class Rearrange>
const aclTensor* Materialize(const aclTensor* x, ElementType type, aclOpExecutor* executor, Rearrange rearrange) {
  const TensorArgument view = rearrange(x->Value());
  RequireWalkable(view);
  TensorArgument dense = TensorArgument::Dense(type, view.shape);
  [[maybe_unused]] const Conversion exists(type, view.type);
  dense.format = view.format;
  Sequence& sequence = Sequence::Of(executor);
  const aclTensor* result = sequence.NewScratch(std::move(dense));
  sequence.AddHostStep(result, {x}, [rearrange](auto tensors) { CopyElements(tensors[0], rearrange(tensors[1])); });
  return result;
}

// Those that are contiguous may also be of 4-bit types and blocked formats.
void CopyView(std::span<const TensorArgument> tensors) {
  if (tensors[0].IsContiguous() && tensors[1].IsContiguous()) {
    const auto bytesOf = [](const TensorArgument& tensor) {
      TensorArgument bytes = TensorArgument::Dense(ElementType::UInt8, {static_cast<int64_t>(tensor.Bytes())});
      bytes.storage = tensor.Data();
      return bytes;
    };
    return CopyElements(bytesOf(tensors[0]), bytesOf(tensors[1]));
  }
  CopyElements(tensors[0], tensors[1]);
}

}  // namespace

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    return value.IsContiguous() ? x : Materialize(x, value.type, executor, std::identity());
  });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& from) -> const aclTensor* {
    const TensorArgument to = Resolve(y)->Value();
    if (from.type != to.type || from.Count() != to.Count())
      throw Error("the two must have one type and size, but are {} and {}", Describe(from), Describe(to));
    if (x == y) return y;
    RequireDistinctElements(to);
    if (!to.IsContiguous() || !from.IsContiguous()) {
      RequireWalkable(to);
      if (from.shape != to.shape && (x = Reshape(x, y->GetViewShape(), executor)) == nullptr) return nullptr;
    }
    Sequence::Of(executor).AddCopy(y, x, CopyView);
    return y;
  });
}

const aclTensor* Cast(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) {
    if (type == x->GetDataType()) return x;
    return Materialize(x, static_cast<ElementType>(type), executor, std::identity());
  });
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  x = Contiguous(x, executor);
  return From(__func__, x, [&](const TensorArgument& value) {
    Dimensions wanted = op::ToShapeVector(shape);
    if (const auto open = std::find(wanted.begin(), wanted.end(), -1); open != wanted.end()) {
      *open = 1;
      const uint64_t others = TensorArgument::Dense(value.type, wanted).Count();
      *open = others != 0 ? static_cast<int64_t>(value.Count() / others) : 0;
    }
    if (TensorArgument::Dense(value.type, wanted).Count() != value.Count())
      throw Error("{} cannot take the shape {}", Describe(value), op::ToString(shape).GetString());
    return executor->CreateView(x, ToShape(wanted), value.offset);
  });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) {
    const size_t rank = Resolve(shape)->Size();
    if (rank > TensorArgument::kMaxRank)
      throw Error("a tensor has at most {} dimensions, but the shape has {}", TensorArgument::kMaxRank, rank);
    return Reshape(x, ToShape(shape->values), executor);
  });
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    const Dimensions wanted = Resolve(shape)->values;
    if (wanted == value.shape) return Contiguous(x, executor);
    return Materialize(x, value.type, executor,
                       [wanted](const TensorArgument& view) { return Broadcast(view, wanted); });
  });
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    const auto rank = static_cast<int64_t>(value.shape.size());
    Dimensions order = Resolve(axes)->values;
    for (int64_t& axis : order) axis += axis < 0 ? rank : 0;
    Dimensions each(rank);
    std::iota(each.begin(), each.end(), 0);
    if (!std::is_permutation(order.begin(), order.end(), each.begin(), each.end()))
      throw Error("the axes must name each of {} once, but are [{}]", rank, fmt::join(axes->values, ", "));
    return Materialize(x, value.type, executor, [order](const TensorArgument& view) {
      TensorArgument turned = view;
      for (size_t axis = 0; axis < order.size(); ++axis) {
        turned.shape[axis] = view.shape[order[axis]];
        turned.strides[axis] = view.strides[order[axis]];
      }
      return turned;
    });
  });
}

}  // namespace l0op
