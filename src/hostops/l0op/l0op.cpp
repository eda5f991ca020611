#include "asctwin/opdev/l0op.h"

#include <fmt/ranges.h>

#include "hostops/checks.h"
#include "hostops/l0op/layer_steps.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/loops/views.h"
#include "numerics/elements.h"

using namespace asctwin;
using namespace hostops;

namespace l0op {
namespace {

template <class Make>
const aclTensor* From(const char* name, const aclTensor* x, Make make) {
  return StepOn(name, make, x);
}

// A dense tensor of this type, into which a step copies the view of `x` that `rearrange` gives.
template <class Rearrange>
const aclTensor* Materialize(const aclTensor* x, ElementType type, aclOpExecutor* executor, Rearrange rearrange) {
  const TensorArgument view = rearrange(x->Value());
  RequireWalkable(view);
  TensorArgument dense = TensorArgument::Dense(type, view.shape);
  [[maybe_unused]] const Conversion exists(type, view.type);
  dense.format = x->GetStorageFormat();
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

const aclTensor* Squeeze(const aclTensor* x, const Dimensions& dims, aclOpExecutor* executor) {
  const Dimensions whole = x->Value().shape;
  const Dimensions axes = DistinctAxes(dims, std::ssize(whole), "the axes");
  Dimensions shape;
  for (int64_t axis = 0; axis < std::ssize(whole); ++axis) {
    if (whole[axis] != 1 || (!axes.empty() && std::ranges::count(axes, axis) == 0)) shape.push_back(whole[axis]);
  }
  return Reshape(x, ToShape(shape), executor);
}

const aclTensor* Unsqueeze(const aclTensor* x, const Dimensions& dims, aclOpExecutor* executor) {
  Dimensions shape = x->Value().shape;
  Dimensions axes = DistinctAxes(dims, std::ssize(shape) + std::ssize(dims), "the axes");
  std::ranges::sort(axes);
  for (const int64_t axis : axes) shape.insert(shape.begin() + axis, 1);
  return Reshape(x, ToShape(TensorArgument::Dense(ElementType::UInt8, shape).shape), executor);
}

TensorArgument Window(const TensorArgument& tensor, const Dimensions& offsets, const Dimensions& sizes) {
  TensorArgument view = tensor.shape.empty() ? tensor : Sliced(tensor, 0, 0, tensor.shape[0]);
  for (int64_t axis = 0; axis < std::ssize(offsets); ++axis) view = Sliced(view, axis, offsets[axis], sizes[axis]);
  return view;
}

const aclTensor* CopyWindow(const aclTensor* x, const Dimensions& offsets, const Dimensions& given,
                            aclOpExecutor* executor) {
  const TensorArgument value = x->Value();
  RequireWalkable(value);
  Dimensions sizes = given;
  bool fits = offsets.size() == value.shape.size() && sizes.size() == offsets.size();
  for (size_t axis = 0; fits && axis < sizes.size(); ++axis) {
    fits = offsets[axis] >= 0 && offsets[axis] <= value.shape[axis];
    if (fits && sizes[axis] == -1) sizes[axis] = value.shape[axis] - offsets[axis];
    fits = fits && sizes[axis] >= 0 && sizes[axis] <= value.shape[axis] - offsets[axis];
  }
  if (!fits) throw Error("{} has no part of the size {} at {}", Describe(value), Shown(given), Shown(offsets));
  return Materialize(x, value.type, executor, [=](const TensorArgument& view) { return Window(view, offsets, sizes); });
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

const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  if (y != nullptr) return ViewCopy(x, y, executor);
  return From(__func__, x,
              [&](const TensorArgument& value) { return Materialize(x, value.type, executor, std::identity()); });
}

const aclTensor* TensorMoveAiCore(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return TensorMove(x, y, executor);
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

const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) { return Squeeze(x, Resolve(axes)->values, executor); });
}

const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) { return Squeeze(x, {axis}, executor); });
}

const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) { return Unsqueeze(x, Resolve(axes)->values, executor); });
}

const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) { return Unsqueeze(x, {axis}, executor); });
}

const aclTensor* Expand(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return BroadcastTo(x, shape, executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    const Dimensions wanted = Resolve(shape)->values;
    if (wanted == value.shape) return Contiguous(x, executor);
    return Materialize(x, value.type, executor,
                       [wanted](const TensorArgument& view) { return Broadcast(view, wanted); });
  });
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor*, aclOpExecutor* executor) {
  return From(__func__, y, [&](const TensorArgument& like) {
    return ViewCopy(BroadcastTo(x, executor->AllocIntArray(like.shape.data(), like.shape.size()), executor), y,
                    executor);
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

const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument&) {
    return CopyWindow(x, Resolve(offsets)->values, Resolve(sizes)->values, executor);
  });
}

const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* axes, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& onHost) {
    const Dimensions order = IntegersOnHost(onHost, "an axis");
    return ViewCopy(Transpose(x, executor->AllocIntArray(order.data(), order.size()), executor), y, executor);
  };
  return StepOn(__func__, make, axes);
}

const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* offsets, const aclTensor* sizes,
                       aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& /*value*/, const TensorArgument& from, const TensorArgument& lengths) {
    return ViewCopy(CopyWindow(x, IntegersOnHost(from, "an offset"), IntegersOnHost(lengths, "a size"), executor), y,
                    executor);
  };
  return StepOn(__func__, make, x, offsets, sizes);
}

const aclTensor* CastOnlyForConvBackward(const aclTensor* x, op::DataType type, aclOpExecutor* executor) {
  return Cast(x, type, executor);
}

const aclTensorList* SplitV(const aclTensor* x, const aclIntArray* sizes, int64_t axis, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& value) {
    RequireRank({value, "x"}, 1, TensorArgument::kMaxRank);
    const int64_t along = AxisOf(axis, std::ssize(value.shape), "the axis");
    Dimensions offsets(value.shape.size());
    Dimensions shape = value.shape;
    std::vector<const aclTensor*> parts;
    const Dimensions lengths = Resolve(sizes)->values;
    for (const int64_t length : lengths) {
      shape[along] = length;
      parts.push_back(CopyWindow(x, offsets, shape, executor));
      offsets[along] += parts.back()->GetViewShape()[along];
    }
    if (offsets[along] != value.shape[along])
      throw Error("the sizes must add up to {}, but are {}", value.shape[along], Shown(lengths));
    return executor->AllocTensorList(parts.data(), parts.size());
  };
  return StepOn(__func__, make, x);
}

const aclTensor* Pad(const aclTensor* x, const aclTensor* paddings, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& value, const TensorArgument& amounts) {
    RequireWalkable(value);
    const Dimensions pads = IntegersOnHost(amounts, "a padding");
    const auto isBad = [](int64_t pad) { return pad < 0 || pad > INT64_MAX / 4; };
    if (pads.size() != 2 * value.shape.size() || std::ranges::any_of(pads, isBad))
      throw Error("the paddings must be two counts for each axis of {}, but are {}", Describe(value), Shown(pads));
    Dimensions shape = value.shape;
    Dimensions before(shape.size());
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      before[axis] = pads[2 * axis];
      shape[axis] += before[axis] + pads[2 * axis + 1];
    }
    Sequence& sequence = Sequence::Of(executor);
    aclTensor* padded = sequence.NewScratch(TensorArgument::Dense(value.type, shape));
    sequence.AddHostStep(padded, {x}, [before](std::span<const TensorArgument> tensors) {
      std::fill_n(tensors[0].Data(), tensors[0].Bytes(), std::byte{0});
      CopyElements(Window(tensors[0], before, tensors[1].shape), tensors[1]);
    });
    return ReFormat(padded, value.format);
  };
  return StepOn(__func__, make, x, paddings);
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    aclTensor* named =
        executor != nullptr ? Sequence::Of(executor).Keep(aclTensor(value, x->Memory())) : Resolve(x).get();
    named->SetViewFormat(format);
    named->SetOriginalFormat(format);
    named->SetStorageFormat(format);
    return named;
  });
}

const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t /*groups*/, aclOpExecutor* executor) {
  return From(__func__, x, [&](const TensorArgument& value) {
    if (value.format == format) return x;
    // The name of a plain format lists its axes.
    const std::string_view from = ge::GetFormatName(value.format);
    const std::string_view to = ge::GetFormatName(format);
    if (!IsPlain(value.format) || !IsPlain(format)) throw Error("from {} to {} is not supported yet", from, to);
    if (value.format == ge::FORMAT_ND || format == ge::FORMAT_ND) return ReFormat(x, format, executor);
    if (from.size() != value.shape.size() || !std::ranges::is_permutation(from, to))
      throw Error("{} in {} has no form in {}", Describe(value), from, to);
    Dimensions axes;
    for (const char axis : to) axes.push_back(static_cast<int64_t>(from.find(axis)));
    return ReFormat(Transpose(x, executor->AllocIntArray(axes.data(), axes.size()), executor), format);
  });
}

const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor) {
  return TransData(x, format, groups, executor);
}

}  // namespace l0op

const aclTensor* op::CopyToNpu(const aclTensor* onHost, aclOpExecutor* executor) {
  return l0op::TensorMove(onHost, nullptr, executor);
}

aclnnStatus op::CopyNpuToNpu(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor) {
  return l0op::ViewCopy(from, to, executor) != nullptr ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID;
}
