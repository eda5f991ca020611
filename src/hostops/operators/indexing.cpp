// Each operator first lists the places that it will touch, so an index out of range is found before anything is
// written.
#include <algorithm>
#include <cstring>

#include "hostops/checks.h"
#include "hostops/loops/rows.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

// Positions among the elements of a tensor, in row-major order.
using Places = std::vector<int64_t>;
constexpr TypeSet kIndices = types::kI32 | types::kI64;
constexpr TypeSet kMasks = types::kBool | types::kU8;

Dimensions StridesOf(const Dimensions& shape) { return TensorArgument::Dense(ElementType::Int64, shape).strides; }

// The place of each element of a view.
Places Grid(const Dimensions& shape, const Dimensions& strides, int64_t start = 0) {
  Places places(CountOf(shape, 0, std::ssize(shape)), start);
  if (places.empty()) return places;
  // Each axis repeats the pattern of those inside it.
  for (int64_t axis = std::ssize(shape) - 1, done = 1; axis >= 0; done *= shape[axis--]) {
    for (int64_t i = done; i < done * shape[axis]; ++i) places[i] = places[i - done] + strides[axis];
  }
  return places;
}

enum class Negatives { Refused, CountFromTheEnd };

// The values of `index`, as positions along an axis of `length`.
Places Positions(const Tensor& index, int64_t length, Negatives negatives) {
  const DenseArray values = DenseArray::ForReading(index, ElementType::Int64);
  Places positions(values.As<int64_t>(), values.As<int64_t>() + index.Count());
  const int64_t lowest = negatives == Negatives::Refused ? 0 : -length;
  for (int64_t& position : positions) {
    if (position < lowest || position >= length)
      throw Error("{} must hold values from {} to {}, but holds {}", index.name, lowest, length - 1, position);
    if (position < 0) position += length;
  }
  return positions;
}

Places PlacesOfNonzeros(const TensorArgument& tensor) {
  const DenseArray array = DenseArray::ForReading(tensor, ElementType::Bool);
  const uint8_t* flags = array.As<uint8_t>();
  const auto count = static_cast<int64_t>(tensor.Count());
  // Writing each place, and keeping only some, spares a branch that cannot be predicted.
  Places places(count - std::count(flags, flags + count, 0) + 1);
  for (int64_t i = 0, found = 0; i < count; found += flags[i++] != 0) places[found] = i;
  places.pop_back();
  return places;
}

// A call of memcpy would take longer than copying one element.
void CopyBytes(std::byte* to, const std::byte* from, size_t bytes) {
  switch (bytes) {
    case 1: std::memcpy(to, from, 1); break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    case 8: std::memcpy(to, from, 8); break;
    default: std::memcpy(to, from, bytes);
  }
}

// Fills `out` with the blocks of `self` that are at `places`, which count blocks.
void Pick(const TensorArgument& out, const TensorArgument& self, const Places& places) {
  if (out.Count() == 0) return;
  const auto block = static_cast<int64_t>(out.Count() / places.size());
  const DenseArray source = DenseArray::ForReading(self, self.type);
  const DenseArray result = DenseArray::ForWriting(out, self.type);
  ParallelFor(std::ssize(places), block, [&](int64_t first, int64_t end) {
    const size_t bytes = BytesOf(self.type, block);
    const std::byte* from = source.As<std::byte>();
    std::byte* to = result.As<std::byte>();
    for (int64_t i = first; i < end; ++i) CopyBytes(to + i * bytes, from + places[i] * bytes, bytes);
  });
  result.WriteBack();
}

// The opposite of Pick, for single elements. Of those that go to one place, the last stays.
void Put(const TensorArgument& out, const TensorArgument& values, const Places& places) {
  const DenseArray source = DenseArray::ForReading(values, out.type);
  const DenseArray result = DenseArray::ForReading(out, out.type);
  const size_t bytes = BytesOf(out.type);
  const std::byte* from = source.As<std::byte>();
  std::byte* to = result.As<std::byte>();
  for (size_t i = 0; i < places.size(); ++i) CopyBytes(to + places[i] * bytes, from + i * bytes, bytes);
  result.WriteBack();
}

template <class Combine>
void CombineInto(const TensorArgument& out, const TensorArgument& values, const Places& places) {
  WithWorkingType(out.type, [&]<class T>(T) {
    const DenseArray source = DenseArray::ForReading(values, ElementTypeOf<T>());
    const DenseArray result = DenseArray::ForReading(out, ElementTypeOf<T>());
    const T* from = source.As<T>();
    T* to = result.As<T>();
    for (size_t i = 0; i < places.size(); ++i) to[places[i]] = Combine()(to[places[i]], from[i]);
    result.WriteBack();
  });
}

// For Gather and Scatter. `index` may be longer than `tensor` only along `freeAxis`.
void RequireIndexWithin(const Tensor& index, const Tensor& tensor, int64_t freeAxis = -1) {
  RequireType(index, kIndices);
  const Dimensions shape = WithAnAxis(index).shape;
  const Dimensions limits = WithAnAxis(tensor).shape;
  if (shape.size() != limits.size()) RequireRank(index, tensor.Rank(), tensor.Rank());
  for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
    if (axis != freeAxis && shape[axis] > limits[axis]) {
      throw Error("index must not be longer than {} along axis {}, but their shapes are {} and {}", tensor.name, axis,
                  Shown(index.shape), Shown(tensor.shape));
    }
  }
}

// Each element of `index` names the one of `self` that has its coordinates, but for that along `axis`.
Places PlacesAlong(const Tensor& self, int64_t axis, const Tensor& index) {
  const Dimensions shape = WithAnAxis(self).shape;
  Dimensions strides = StridesOf(shape);
  const int64_t stride = std::exchange(strides[axis], 0);
  const Places positions = Positions(index, shape[axis], Negatives::CountFromTheEnd);
  Places places = Grid(WithAnAxis(index).shape, strides);
  for (size_t i = 0; i < places.size(); ++i) places[i] += positions[i] * stride;
  return places;
}

// What one of Index's tensors chooses along the axes that it covers, which count as one.
struct Choice {
  Tensor index;  // Only its name and shape.
  int64_t length;
  Places positions;
};

// Before a tensor has its values, a mask is taken to choose one element, which broadcasts with any number.
Choice Choose(const Phase& phase, const Tensor& index, const Dimensions& covered) {
  const int64_t length = CountOf(covered, 0, std::ssize(covered));
  const bool isMask = index.type == ElementType::Bool;
  if (isMask) RequireShape(index, covered);
  Places positions;
  if (!phase.onlyChecks)
    positions = isMask ? PlacesOfNonzeros(index) : Positions(index, length, Negatives::CountFromTheEnd);
  const Dimensions shape = isMask ? Dimensions{phase.onlyChecks ? 1 : std::ssize(positions)} : index.shape;
  return {{TensorArgument::Dense(ElementType::Int64, shape), index.name}, length, std::move(positions)};
}

Dimensions WithoutLeadingOnes(const Dimensions& shape) {
  return {std::find_if(shape.begin(), shape.end(), [](int64_t length) { return length != 1; }), shape.end()};
}

// For a result that is shorter than the room that the caller made for it.
void RequireContiguous(const Output& out) {
  if (!out.IsContiguous()) throw Error("{} must be contiguous, but its strides are {}", out.name, Shown(out.strides));
}

}  // namespace

void Flip(const Phase& phase, const Tensor& self, const Dimensions& dims, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  RequireSameType(out, self);
  RequireShape(out, self.shape);
  const Dimensions axes = DistinctAxes(dims, self.Rank(), "dims");
  if (phase.onlyChecks || out.Count() == 0) return;
  // The axes after the last flipped one move as a block.
  Dimensions shape = WithAnAxis(self).shape;
  shape.resize(axes.empty() ? 0 : std::ranges::max(axes) + 1);
  Dimensions strides = StridesOf(shape);
  int64_t start = 0;
  for (const int64_t axis : axes) start += (shape[axis] - 1) * std::exchange(strides[axis], -strides[axis]);
  Pick(out, self, Grid(shape, strides, start));
}

void Gather(const Phase& phase, const Tensor& self, int64_t dim, const Tensor& index, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  const int64_t axis = AxisOf(dim, self.Rank(), "dim");
  RequireIndexWithin(index, self, axis);
  RequireSameType(out, self);
  RequireShape(out, index.shape);
  if (index.Count() != 0 && self.Count() == 0)
    throw Error("self must not be empty unless index is, but its shape is {}", Shown(self.shape));
  if (!phase.onlyChecks) Pick(out, self, PlacesAlong(self, axis, index));
}

void Scatter(const Phase& phase, const Tensor& self, int64_t dim, const Tensor& index, const Tensor& src,
             int64_t reduce, const Output& out) {
  constexpr decltype(&Put) kByReduce[] = {Put, CombineInto<Plus>, CombineInto<Times>};
  if (reduce < 0 || reduce >= std::ssize(kByReduce))
    throw Error("reduce must be 0 (replace), 1 (add) or 2 (multiply), but is {}", reduce);
  RequireRank(self, 0, kMostAxes);
  const int64_t axis = AxisOf(dim, self.Rank(), "dim");
  RequireIndexWithin(index, self, axis);
  RequireIndexWithin(index, src);
  RequireSameType(src, self);
  RequireSameType(out, self);
  RequireShape(out, self.shape);
  if (phase.onlyChecks) return;
  const Places places = PlacesAlong(self, axis, index);
  TensorArgument values = WithAnAxis(src);
  values.shape = WithAnAxis(index).shape;
  CopyElements(out, self);
  kByReduce[reduce](out, values, places);
}

void Index(const Phase& phase, const Tensor& self, const std::vector<Tensor>& indices, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  RequireSameType(out, self);
  if (indices.empty()) throw Error("indices must hold at least one tensor, but is empty");
  Dimensions rest = WithAnAxis(self).shape;
  Tensor chosen{{}, "the indices before it"};
  std::vector<Choice> choices;
  bool hasMask = false;
  for (const Tensor& index : indices) {
    RequireType(index, kIndices | types::kBool);
    hasMask |= index.type == ElementType::Bool;
    const int64_t axes = index.type == ElementType::Bool ? index.Rank() : 1;
    if (axes > std::ssize(rest))
      throw Error("indices must not cover more axes than self's {} has, but {} does", Shown(self.shape), index.name);
    choices.push_back(Choose(phase, index, {rest.begin(), rest.begin() + axes}));
    rest.erase(rest.begin(), rest.begin() + axes);
    chosen.shape = BroadcastShape(choices.back().index, chosen);
  }
  if (phase.onlyChecks && hasMask) return;
  Dimensions shape = chosen.shape;
  shape.insert(shape.end(), rest.begin(), rest.end());
  // Jittor passes a single number as an index of shape [1], and leaves that axis out of the result.
  if (WithoutLeadingOnes(out.shape) != WithoutLeadingOnes(shape)) RequireShape(out, shape);
  Concede(phase, [&] { RequireShape(out, shape); });
  if (phase.onlyChecks || out.Count() == 0) return;

  Places places(CountOf(chosen.shape, 0, chosen.Rank()));
  for (const Choice& choice : choices) {
    const Places repeated = Grid(chosen.shape, Broadcast(choice.index, chosen.shape).strides);
    for (size_t i = 0; i < places.size(); ++i) places[i] = places[i] * choice.length + choice.positions[repeated[i]];
  }
  Pick(out, self, places);
}

void MaskedSelect(const Phase& phase, const Tensor& self, const Tensor& mask, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  RequireType(mask, kMasks);
  RequireType(out, phase.types);
  const Dimensions shape = BroadcastShape(self, mask);
  const TensorArgument flags = Broadcast(mask, shape);
  RequireShape(out, {static_cast<int64_t>(flags.Count())});
  RequireContiguous(out);
  if (phase.onlyChecks) return;
  const Places places = PlacesOfNonzeros(flags);
  Pick(Sliced(out, 0, 0, std::ssize(places)), Broadcast(self, shape), places);
  out.Report({std::ssize(places)});
}

void InplaceMaskedScatter(const Phase& phase, const Output& selfRef, const Tensor& mask, const Tensor& source) {
  RequireType(mask, kMasks);
  RequireSameType(source, selfRef);
  if (BroadcastShape(selfRef, mask) != selfRef.shape)
    throw Error("mask must broadcast to selfRef's {}, but its shape is {}", Shown(selfRef.shape), Shown(mask.shape));
  if (phase.onlyChecks) return;
  const Places places = PlacesOfNonzeros(Broadcast(mask, selfRef.shape));
  if (source.Count() < places.size())
    throw Error("source must have the {} elements that mask chooses, but has {}", places.size(), source.Count());
  Put(selfRef, source, places);
}

void Nonzero(const Phase& phase, const Tensor& self, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  RequireType(out, types::kI64);
  RequireRank(out, 2, 2);
  RequireShape(out, {out.shape[0], self.Rank()});
  RequireContiguous(out);
  // Jittor counts first, and so makes no room for the case that no element is zero.
  Concede(phase, [&] {
    if (std::cmp_less(out.shape[0], self.Count()))
      throw Error("out must have a row for each of the {} elements of self, but its shape is {}", self.Count(),
                  Shown(out.shape));
  });
  if (phase.onlyChecks) return;
  const Places places = PlacesOfNonzeros(self);
  if (out.shape[0] < std::ssize(places))
    throw Error("out must have a row for each of the {} elements found, but has {}", places.size(), out.shape[0]);
  auto* coordinates = reinterpret_cast<int64_t*>(out.Data());
  ParallelFor(std::ssize(places), self.Rank(), [&](int64_t first, int64_t end) {
    for (int64_t row = first; row < end; ++row) {
      for (int64_t axis = self.Rank() - 1, place = places[row]; axis >= 0; place /= self.shape[axis--])
        coordinates[row * self.Rank() + axis] = place % self.shape[axis];
    }
  });
  out.Report({std::ssize(places), self.Rank()});
}

void Embedding(const Phase& phase, const Tensor& weight, const Tensor& indices, const Output& out) {
  RequireRank(weight, 2, 2);
  RequireRank(indices, 0, kMostAxes - 1);
  RequireType(indices, kIndices);
  RequireSameType(out, weight);
  Dimensions shape = indices.shape;
  shape.push_back(weight.shape[1]);
  RequireShape(out, shape);
  if (!phase.onlyChecks && out.Count() != 0) Pick(out, weight, Positions(indices, weight.shape[0], Negatives::Refused));
}

void EmbeddingDenseBackward(const Phase& phase, const Tensor& grad, const Tensor& indices, uint64_t numWeights,
                            uint64_t paddingIdx, bool scaleGradByFreq, const Output& out) {
  RequireRank(grad, 1, kMostAxes);
  RequireType(indices, types::kNumbers | types::kF64 | types::kBool);
  const int64_t rows = CountOf(grad.shape, 0, grad.Rank() - 1);
  const int64_t width = grad.shape.back();
  if (static_cast<int64_t>(indices.Count()) != rows)
    throw Error("indices must have an element for each of grad's {} rows, but has {}", rows, indices.Count());
  RequireSameType(out, grad);
  RequireShape(out, {static_cast<int64_t>(numWeights), width});
  if (phase.onlyChecks || width == 0) return;

  // Sorting brings together the rows of grad that go to one weight, so each is summed by one thread, in a fixed order.
  std::vector<std::pair<int64_t, int64_t>> uses;
  for (const int64_t weight : Positions(indices, out.shape[0], Negatives::Refused)) {
    uses.emplace_back(static_cast<uint64_t>(weight) == paddingIdx ? -1 : weight, uses.size());
  }
  std::sort(uses.begin(), uses.end());
  const DenseArray source = DenseArray::ForReading(grad, ElementType::Float32);
  const DenseArray result = DenseArray::ForWriting(out, ElementType::Float32);
  ParallelFor(out.shape[0], width, [&](int64_t first, int64_t end) {
    std::vector<double> sums;
    auto use = std::lower_bound(uses.begin(), uses.end(), std::pair<int64_t, int64_t>(first, 0));
    for (int64_t weight = first; weight < end; ++weight) {
      sums.assign(width, 0);
      int64_t count = 0;
      for (; use != uses.end() && use->first == weight; ++use, ++count) {
        const float* row = source.As<float>() + use->second * width;
        for (int64_t i = 0; i < width; ++i) sums[i] += row[i];
      }
      const double scale = scaleGradByFreq && count > 0 ? 1.0 / static_cast<double>(count) : 1;
      float* row = result.As<float>() + weight * width;
      for (int64_t i = 0; i < width; ++i) row[i] = static_cast<float>(sums[i] * scale);
    }
  });
  result.WriteBack();
}

}  // namespace asctwin::hostops
