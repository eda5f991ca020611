#include <algorithm>
#include <cmath>

#include "asctwin/acl/descriptors.h"
#include "hostops/checks.h"
#include "hostops/loops/rows.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/operators.h"
#include "runtime/system.h"

namespace asctwin::hostops {
namespace {

using MaybeTensor = std::optional<Tensor>;
using MaybeOutput = std::optional<Output>;
constexpr ElementType kFloat = ElementType::Float32;

// Null for an optional tensor that is null or empty.
template <class T>
const Tensor* IfGiven(const std::optional<T>& tensor) {
  return tensor && tensor->Count() != 0 ? &*tensor : nullptr;
}

const Output& Needed(const MaybeOutput& tensor, std::string_view name, std::string_view when) {
  if (!tensor) throw Error("{} must not be null when {}", name, when).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  return *tensor;
}

// Skips those that are null.
void RequireEach(std::initializer_list<const Tensor*> tensors, TypeSet types, const Dimensions& shape) {
  for (const Tensor* tensor : tensors) {
    if (tensor == nullptr) continue;
    RequireType(*tensor, types);
    RequireShape(*tensor, shape);
  }
}

TensorArgument Over(const std::vector<float>& values, const Dimensions& shape) {
  TensorArgument tensor = TensorArgument::Dense(kFloat, shape);
  tensor.storage = const_cast<float*>(values.data());
  return tensor;
}

std::vector<float> Load(const Tensor* tensor, int64_t count, float otherwise) {
  std::vector<float> values(count, otherwise);
  if (tensor != nullptr) CopyElements(Over(values, tensor->shape), *tensor);
  return values;
}

void Store(const Tensor* tensor, const std::vector<float>& values) {
  if (tensor != nullptr) CopyElements(*tensor, Over(values, tensor->shape));
}

// The elements of a dense array that are normalised together: `runs` runs of `length`, which start `step` apart.
struct Group {
  double Count() const { return static_cast<double>(runs * length); }

  template <class Term>
  double Sum(Term term) const {
    double sum = 0;
    for (int64_t run = 0, at = first; run < runs; ++run, at += step) sum += Fold(at, at + length, term);
    return sum;
  }

  template <class Value>
  void Assign(float* __restrict out, Value value) const {
    for (int64_t run = 0, at = first; run < runs; ++run, at += step) {
      for (int64_t i = at, end = at + length; i < end; ++i) out[i] = value(i);
    }
  }

  int64_t first;
  int64_t length;
  int64_t runs = 1;
  int64_t step = 0;
};

struct Moments {
  float mean;
  float variance;
};

// Two passes, since the mean of the squares less the square of the mean would cancel.
Moments MomentsOf(const float* x, const Group& group) {
  const auto mean = static_cast<float>(group.Sum([x](int64_t i) { return x[i]; }) / group.Count());
  const double squares = group.Sum([x, mean](int64_t i) { return (x[i] - mean) * (x[i] - mean); });
  return {mean, static_cast<float>(squares / group.Count())};
}

float InverseDeviation(float variance, double eps) { return static_cast<float>(1 / std::sqrt(variance + eps)); }

// The channels of a batch.
class Channels {
 public:
  explicit Channels(const Tensor& input) : input_(input) {
    RequireRank(input, 2, kMostAxes);
    axis_ = input.format == ge::FORMAT_NHWC || input.format == ge::FORMAT_NDHWC ? input.Rank() - 1 : 1;
  }

  int64_t Count() const { return input_.shape[axis_]; }

  void RequireLikeInput(const Tensor& tensor) const {
    RequireSameType(tensor, input_);
    RequireShape(tensor, input_.shape);
    if (Channels(tensor).axis_ != axis_)
      throw Error("the format of {} must put the channels on axis {}, as that of input does", tensor.name, axis_);
  }

  void ForEach(const std::function<void(int64_t channel, const Group& group)>& body) const {
    const int64_t runs = CountOf(input_.shape, 0, axis_);
    const int64_t length = CountOf(input_.shape, axis_ + 1, input_.Rank());
    ParallelFor(Count(), runs * length, [&](int64_t first, int64_t end) {
      for (int64_t channel = first; channel < end; ++channel)
        body(channel, {channel * length, length, runs, Count() * length});
    });
  }

 private:
  const Tensor& input_;
  int64_t axis_;
};

// Before the 950, saveInvstd holds the variance, despite its name.
bool SavesVariance() { return !CurrentChip().architecture->savesInverseDeviation; }

void SoftmaxOfFloats(float* y, int64_t length, const float* x) {
  std::copy_n(x, length, y);
  simd::SoftMax(y, length, length);
}

void SoftmaxOfDoubles(double* y, int64_t length, const double* x) {
  const double max = *std::max_element(x, x + length);
  for (int64_t i = 0; i < length; ++i) y[i] = std::exp(x[i] - max);
  const double sum = Fold(0, length, [y](int64_t i) { return y[i]; });
  for (int64_t i = 0; i < length; ++i) y[i] /= sum;
}

}  // namespace

void Softmax(const Phase& phase, const Tensor& self, int64_t dim, const Output& out) {
  RequireRank(self, 0, kMostAxes);
  RequireEach({&out}, phase.types, self.shape);
  const int64_t axis = AxisOf(dim, self.Rank(), "dim");
  if (phase.onlyChecks) return;
  self.type == ElementType::Float64 ? MapRows<double>(out, axis, SoftmaxOfDoubles, self)
                                    : MapRows<float>(out, axis, SoftmaxOfFloats, self);
}

void SoftmaxBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& output, int64_t dim,
                     const Output& out) {
  RequireRank(gradOutput, 0, kMostAxes);
  RequireEach({&output, &out}, phase.types, gradOutput.shape);
  const int64_t axis = AxisOf(dim, gradOutput.Rank(), "dim");
  if (phase.onlyChecks) return;
  const auto row = [](float* dx, int64_t length, const float* dy, const float* y) {
    const float dot = Fold(0, length, [=](int64_t i) { return dy[i] * y[i]; });
    for (int64_t i = 0; i < length; ++i) dx[i] = y[i] * (dy[i] - dot);
  };
  MapRows<float>(out, axis, row, gradOutput, output);
}

void LayerNorm(const Phase& phase, const Tensor& input, const Dimensions& normalizedShape,
               const MaybeTensor& weightOptional, const MaybeTensor& biasOptional, double eps, const Output& out,
               const MaybeOutput& meanOutOptional, const MaybeOutput& rstdOutOptional) {
  RequireRank(input, 1, kMostAxes);
  const int64_t kept = input.Rank() - std::ssize(normalizedShape);
  if (normalizedShape.empty() || kept < 0 ||
      !std::equal(normalizedShape.begin(), normalizedShape.end(), input.shape.begin() + kept)) {
    throw Error("normalizedShape must be the end of input's shape {}, but is {}", Shown(input.shape),
                Shown(normalizedShape));
  }
  Dimensions shapeOfRows = input.shape;
  std::fill(shapeOfRows.begin() + kept, shapeOfRows.end(), 1);
  const Tensor* meanOut = IfGiven(meanOutOptional);
  const Tensor* rstdOut = IfGiven(rstdOutOptional);
  RequireEach({&out}, SetOf(input.type), input.shape);
  RequireEach({IfGiven(weightOptional), IfGiven(biasOptional)}, SetOf(input.type) | types::kF32, normalizedShape);
  RequireEach({meanOut, rstdOut}, phase.types, shapeOfRows);
  if (phase.onlyChecks) return;
  if (input.Count() == 0) {
    if (meanOut != nullptr) FillWith(*meanOut, 0);
    if (rstdOut != nullptr) FillWith(*rstdOut, NAN);
    return;
  }

  const int64_t rows = CountOf(input.shape, 0, kept);
  const int64_t length = CountOf(input.shape, kept, input.Rank());
  const DenseArray source = DenseArray::ForReading(input, kFloat);
  const DenseArray result = DenseArray::ForWriting(out, kFloat);
  const std::vector<float> weights = Load(IfGiven(weightOptional), length, 1);
  const std::vector<float> biases = Load(IfGiven(biasOptional), length, 0);
  std::vector<float> means(rows), scales(rows);
  ParallelFor(rows, length, [&](int64_t first, int64_t end) {
    const Group group{0, length};
    const float* weight = weights.data();
    const float* bias = biases.data();
    for (int64_t row = first; row < end; ++row) {
      const float* x = source.As<float>() + row * length;
      const Moments moments = MomentsOf(x, group);
      const float mean = means[row] = moments.mean;
      const float scale = scales[row] = InverseDeviation(moments.variance, eps);
      group.Assign(result.As<float>() + row * length,
                   [=](int64_t i) { return (x[i] - mean) * scale * weight[i] + bias[i]; });
    }
  });
  result.WriteBack();
  Store(meanOut, means);
  Store(rstdOut, scales);
}

void BatchNorm(const Phase& phase, const Tensor& input, const MaybeTensor& weight, const MaybeTensor& bias,
               const MaybeOutput& runningMean, const MaybeOutput& runningVar, bool training, double momentum,
               double eps, const Output& output, const MaybeOutput& saveMean, const MaybeOutput& saveInvstd) {
  const Channels channels(input);
  const int64_t count = channels.Count();
  channels.RequireLikeInput(output);
  const Tensor* meanOut = training ? &Needed(saveMean, "saveMean", "training") : nullptr;
  const Tensor* spreadOut = training ? &Needed(saveInvstd, "saveInvstd", "training") : nullptr;
  RequireEach({IfGiven(weight), IfGiven(bias), IfGiven(runningMean), IfGiven(runningVar), meanOut, spreadOut},
              phase.types, {count});
  if (phase.onlyChecks || input.Count() == 0) return;

  const DenseArray source = DenseArray::ForReading(input, kFloat);
  const DenseArray result = DenseArray::ForWriting(output, kFloat);
  const float* x = source.As<float>();
  const std::vector<float> weights = Load(IfGiven(weight), count, 1);
  const std::vector<float> biases = Load(IfGiven(bias), count, 0);
  std::vector<float> means = Load(IfGiven(runningMean), count, 0);
  std::vector<float> variances = Load(IfGiven(runningVar), count, 1);
  std::vector<float> savedMeans(count), savedSpreads(count);
  const bool savesVariance = SavesVariance();
  channels.ForEach([&](int64_t c, const Group& group) {
    const Moments moments = training ? MomentsOf(x, group) : Moments{means[c], variances[c]};
    const float inverse = InverseDeviation(moments.variance, eps);
    group.Assign(result.As<float>(), [x, mean = moments.mean, scale = inverse * weights[c],
                                      shift = biases[c]](int64_t i) { return (x[i] - mean) * scale + shift; });
    if (!training) return;
    savedMeans[c] = moments.mean;
    savedSpreads[c] = savesVariance ? moments.variance : inverse;
    const double unbiased = moments.variance * group.Count() / std::max(group.Count() - 1, 1.0);
    means[c] = static_cast<float>((1 - momentum) * means[c] + momentum * moments.mean);
    variances[c] = static_cast<float>((1 - momentum) * variances[c] + momentum * unbiased);
  });
  result.WriteBack();
  if (!training) return;
  Store(meanOut, savedMeans);
  Store(spreadOut, savedSpreads);
  Store(IfGiven(runningMean), means);
  Store(IfGiven(runningVar), variances);
}

void BatchNormBackward(const Phase& phase, const Tensor& gradOut, const Tensor& input, const MaybeTensor& weight,
                       const MaybeTensor& runningMean, const MaybeTensor& runningVar, const MaybeTensor& saveMean,
                       const MaybeTensor& saveInvstd, bool training, double eps, const std::vector<bool>& outputMask,
                       const MaybeOutput& gradInput, const MaybeOutput& gradWeight, const MaybeOutput& gradBias) {
  if (outputMask.size() != 3) throw Error("outputMask must have 3 elements, but has {}", outputMask.size());
  const auto wanted = [&](size_t position, const MaybeOutput& tensor, std::string_view name) {
    return outputMask[position] ? &Needed(tensor, name, "outputMask asks for it") : nullptr;
  };
  const Tensor* inputOut = wanted(0, gradInput, "gradInput");
  const Tensor* weightOut = wanted(1, gradWeight, "gradWeight");
  const Tensor* biasOut = wanted(2, gradBias, "gradBias");
  const Channels channels(input);
  const int64_t count = channels.Count();
  channels.RequireLikeInput(gradOut);
  if (inputOut != nullptr) channels.RequireLikeInput(*inputOut);
  RequireEach({IfGiven(weight), IfGiven(runningMean), IfGiven(runningVar), IfGiven(saveMean), IfGiven(saveInvstd),
               weightOut, biasOut},
              phase.types, {count});
  const Tensor* meanIn = IfGiven(training ? saveMean : runningMean);
  const Tensor* spreadIn = IfGiven(training ? saveInvstd : runningVar);
  if (training && input.Count() != 0 && (meanIn == nullptr || spreadIn == nullptr))
    RefuseOption("training without saveMean and saveInvstd");
  if (phase.onlyChecks) return;
  if (input.Count() == 0) {
    if (weightOut != nullptr) FillWith(*weightOut, 0);
    if (biasOut != nullptr) FillWith(*biasOut, 0);
    return;
  }

  const DenseArray source = DenseArray::ForReading(input, kFloat);
  const DenseArray gradient = DenseArray::ForReading(gradOut, kFloat);
  const auto result = inputOut != nullptr ? std::optional(DenseArray::ForWriting(*inputOut, kFloat)) : std::nullopt;
  const float* x = source.As<float>();
  const float* dy = gradient.As<float>();
  const std::vector<float> weights = Load(IfGiven(weight), count, 1);
  const std::vector<float> means = Load(meanIn, count, 0);
  const std::vector<float> spreads = Load(spreadIn, count, 1);
  std::vector<float> weightGradients(count), biasGradients(count);
  const bool areVariances = !training || SavesVariance();
  channels.ForEach([&](int64_t c, const Group& group) {
    const float mean = means[c];
    const float inverse = areVariances ? InverseDeviation(spreads[c], eps) : spreads[c];
    const double sum = group.Sum([=](int64_t i) { return dy[i]; });
    const double dot = group.Sum([=](int64_t i) { return dy[i] * (x[i] - mean); }) * inverse;
    biasGradients[c] = static_cast<float>(sum);
    weightGradients[c] = static_cast<float>(dot);
    if (!result) return;
    const float scale = inverse * weights[c];
    if (!training) return group.Assign(result->As<float>(), [=](int64_t i) { return dy[i] * scale; });
    // In training, the mean and the variance depend on each element too.
    const auto shift = static_cast<float>(sum / group.Count());
    const auto slope = static_cast<float>(dot * inverse / group.Count());
    group.Assign(result->As<float>(), [=](int64_t i) { return (dy[i] - shift - (x[i] - mean) * slope) * scale; });
  });
  if (result) result->WriteBack();
  Store(weightOut, weightGradients);
  Store(biasOut, biasGradients);
}

}  // namespace asctwin::hostops
