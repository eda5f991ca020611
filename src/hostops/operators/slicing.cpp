#include <algorithm>
#include <cstring>

#include "hostops/checks.h"
#include "hostops/loops/dense.h"
#include "hostops/loops/parallel.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/loops/views.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

void CopyView(const Phase& phase, const Tensor& self, const TensorArgument& view, const Output& out) {
  RequireSameType(out, self);
  RequireShape(out, view.shape);
  if (!phase.onlyChecks) CopyElements(out, view);
}

// An aclIntArray and the name of its parameter.
struct Named {
  std::string_view name;
  const Dimensions& values;
};

// Python's slices, with positive steps.
TensorArgument Slices(const Tensor& tensor, Named starts, Named ends, Named dims, Named steps) {
  RequireRank(tensor, 1, kMostAxes);
  for (const Named& other : {ends, dims, steps}) {
    if (other.values.size() != starts.values.size()) {
      throw Error("{} must be as long as {} {}, but is {}", other.name, starts.name, Shown(starts.values),
                  Shown(other.values));
    }
  }
  const Dimensions axes = DistinctAxes(dims.values, tensor.Rank(), dims.name);
  TensorArgument view = WithAnAxis(tensor);
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t step = steps.values[i];
    if (step <= 0) throw Error("{} must be positive, but is {}", steps.name, Shown(steps.values));
    const auto bound = [length = tensor.shape[axes[i]]](int64_t position) {
      return std::clamp<int64_t>(position < 0 ? position + length : position, 0, length);
    };
    const int64_t first = bound(starts.values[i]);
    const int64_t span = bound(ends.values[i]) - first;
    view = Sliced(view, axes[i], first, span > 0 ? (span - 1) / step + 1 : 0, step);
  }
  return view;
}

void RequireJoinableTypes(const std::vector<Tensor>& tensors, const Output& out, TypeSet allowed) {
  if (tensors.empty()) throw Error("tensors must hold at least one tensor, but is empty");
  Tensor common = tensors.front();
  for (const Tensor& tensor : tensors) {
    RequireType(tensor, allowed);
    if (tensor.type != common.type) common.type = PromotedType(common, tensor);
  }
  RequireType(out, allowed);
  if (out.type != common.type) RequireHolds(out, common.type);
}

// Whether lengths that are not negative add up to `total`. Adding them up could overflow.
bool AddsUpTo(const Dimensions& lengths, int64_t total) {
  for (const int64_t length : lengths) {
    if (length < 0 || (total -= length) < 0) return false;
  }
  return total == 0;
}

Dimensions WithLength(Dimensions shape, int64_t axis, int64_t length) {
  shape[axis] = length;
  return shape;
}

}  // namespace

void Permute(const Phase& phase, const Tensor& self, const Dimensions& dims, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  if (std::ssize(dims) != self.Rank())
    throw Error("dims must name all {} axes of self, but is {}", self.Rank(), Shown(dims));
  CopyView(phase, self, Permuted(self, DistinctAxes(dims, self.Rank(), "dims")), out);
}

void Expand(const Phase& phase, const Tensor& self, const Dimensions& size, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  Dimensions shape = size;
  const int64_t added = std::ssize(size) - self.Rank();
  for (int64_t axis = 0; axis < self.Rank(); ++axis) {
    if (added >= 0 && shape[added + axis] == -1) shape[added + axis] = self.shape[axis];
    if (added < 0 || (self.shape[axis] != 1 && self.shape[axis] != shape[added + axis]))
      throw Error("size must be a shape that self's {} broadcasts to, but is {}", Shown(self.shape), Shown(size));
  }
  RequireSameType(out, self);
  RequireShape(out, shape);
  if (!phase.onlyChecks) CopyElements(out, self);
}

void SliceV2(const Phase& phase, const Tensor& self, const Dimensions& starts, const Dimensions& ends,
             const Dimensions& axes, const Dimensions& steps, const Output& out) {
  CopyView(phase, self, Slices(self, {"starts", starts}, {"ends", ends}, {"axes", axes}, {"steps", steps}), out);
}

void StridedSliceAssignV2(const Phase& phase, const Output& varRef, const Tensor& inputValue, const Dimensions& begin,
                          const Dimensions& end, const Dimensions& strides,
                          const std::optional<Dimensions>& axesOptional) {
  Dimensions axes = axesOptional.value_or(Dimensions());
  if (axes.empty()) {
    while (axes.size() < begin.size()) axes.push_back(std::ssize(axes));
  }
  const TensorArgument slice =
      Slices(varRef, {"begin", begin}, {"end", end}, {"axesOptional", axes}, {"strides", strides});
  for (size_t i = 0; i < axes.size(); ++i) {
    if (strides[i] != 1 && (axes[i] == -1 || axes[i] == varRef.Rank() - 1))
      throw Error("strides must be 1 for the last axis of varRef, but is {}", Shown(strides));
  }
  // Jittor passes on what its user assigns, which may have another type, or need broadcasting.
  RequireType(inputValue, phase.types);
  if (BroadcastShape(inputValue, {slice, "the slice of varRef"}) != slice.shape) RequireShape(inputValue, slice.shape);
  Concede(phase, [&] { RequireSameType(inputValue, varRef); });
  Concede(phase, [&] { RequireShape(inputValue, slice.shape); });
  if (!phase.onlyChecks) CopyElements(slice, inputValue);
}

void Cat(const Phase& phase, const std::vector<Tensor>& tensors, int64_t dim, const Output& out) {
  RequireJoinableTypes(tensors, out, phase.types);
  RequireRank(out, 1, kMostAxes);
  const int64_t axis = AxisOf(dim, out.Rank(), "dim");
  Dimensions lengths;
  for (const Tensor& tensor : tensors) {
    // As in PyTorch, a tensor of shape [0] goes with any other.
    if (tensor.shape == Dimensions{0}) {
      lengths.push_back(0);
      continue;
    }
    RequireRank(tensor, out.Rank(), out.Rank());
    lengths.push_back(tensor.shape[axis]);
    RequireShape(tensor, WithLength(out.shape, axis, lengths.back()));
  }
  if (!AddsUpTo(lengths, out.shape[axis]))
    throw Error("the length of out along dim must be the sum of {}, but is {}", Shown(lengths), out.shape[axis]);
  if (phase.onlyChecks) return;
  for (int64_t i = 0, first = 0; i < std::ssize(tensors); first += lengths[i++]) {
    if (lengths[i] != 0) CopyElements(Sliced(out, axis, first, lengths[i]), tensors[i]);
  }
}

void Stack(const Phase& phase, const std::vector<Tensor>& tensors, int64_t dim, const Output& out) {
  RequireJoinableTypes(tensors, out, phase.types);
  const Tensor& model = tensors.front();
  RequireRank(model, 0, kMostAxes - 1);
  for (const Tensor& tensor : tensors) RequireShape(tensor, model.shape);
  const int64_t axis = AxisOf(dim, model.Rank() + 1, "dim");
  RequireShape(out, WithLength(Unsqueezed(model, axis).shape, axis, std::ssize(tensors)));
  if (phase.onlyChecks) return;
  for (int64_t i = 0; i < std::ssize(tensors); ++i) CopyElements(Sliced(out, axis, i, 1), Unsqueezed(tensors[i], axis));
}

void SplitWithSize(const Phase& phase, const Tensor& self, const Dimensions& splitSize, int64_t dim,
                   const std::vector<Output>& out) {
  RequireRank(self, 1, kMostAxes);
  const int64_t axis = AxisOf(dim, self.Rank(), "dim");
  if (!AddsUpTo(splitSize, self.shape[axis]))
    throw Error("splitSize must be lengths that add up to {}, but is {}", self.shape[axis], Shown(splitSize));
  if (out.size() != splitSize.size())
    throw Error("out must hold {} tensors, as splitSize says, but holds {}", splitSize.size(), out.size());
  for (int64_t i = 0, first = 0; i < std::ssize(out); first += splitSize[i++])
    CopyView(phase, self, Sliced(self, axis, first, splitSize[i]), out[i]);
}

void Triu(const Phase& phase, const Tensor& self, int64_t diagonal, const Output& out) {
  RequireRank(self, 2, kMostAxes);
  RequireSameType(out, self);
  RequireShape(out, self.shape);
  if (phase.onlyChecks || out.Count() == 0) return;
  const int64_t rows = self.shape[self.Rank() - 2];
  const int64_t columns = self.shape.back();
  const int64_t shift = std::clamp(diagonal, -rows, columns);
  const DenseArray result = DenseArray::ForWriting(out, out.type);
  CopyElements(result.View(), self);
  ParallelFor(CountOf(self.shape, 0, self.Rank() - 1), columns, [&](int64_t first, int64_t end) {
    for (int64_t row = first; row < end; ++row) {
      const int64_t zeros = std::clamp<int64_t>(row % rows + shift, 0, columns);
      std::memset(result.As<std::byte>() + BytesOf(out.type, row * columns), 0, BytesOf(out.type, zeros));
    }
  });
  result.WriteBack();
}

}  // namespace asctwin::hostops
