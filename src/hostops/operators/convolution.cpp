#include <numeric>

#include "aclnn/aclnn_base.h"
#include "hostops/loops/correlation.h"
#include "hostops/loops/parallel.h"
#include "hostops/operators.h"
#include "hostops/operators/cube_math.h"
#include "hostops/operators/window_checks.h"

namespace asctwin::hostops {
namespace {

struct Options {
  const Dimensions& stride;
  const Dimensions& padding;
  const Dimensions& dilation;
  bool transposed;
  const Dimensions& outputPadding;
  int64_t groups;
};

void RequireOptions(const Options& options, int64_t axes) {
  constexpr int64_t kMostGroups = 65535;
  if (options.groups < 1 || options.groups > kMostGroups)
    throw Error("groups must be 1 to {}, but is {}", kMostGroups, options.groups);
  RequireLength(options.stride, "stride", axes, axes);
  RequireLength(options.dilation, "dilation", axes, axes);
  RequireLength(options.padding, "padding", axes, axes == 2 || (axes == 1 && !options.transposed) ? 2 * axes : axes);
  RequireEachFrom(1, options.stride, "stride");
  RequireEachFrom(1, options.dilation, "dilation");
  RequireEachFrom(0, options.padding, "padding");
  if (!options.transposed) return;
  RequireLength(options.outputPadding, "outputPadding", axes, axes);
  for (int64_t i = 0; i < axes; ++i) {
    if (options.outputPadding[i] < 0 || options.outputPadding[i] >= std::max(options.stride[i], options.dilation[i])) {
      throw Error("outputPadding must be 0 or more, and less than stride or dilation, but is {}",
                  Shown(options.outputPadding));
    }
  }
}

WindowAxis AxisFor(const Options& options, size_t i, int64_t inputLength, int64_t taps) {
  const bool hasBothSides = options.padding.size() > options.stride.size();
  WindowAxis axis{.taps = taps,
                  .stride = options.stride[i],
                  .dilation = options.dilation[i],
                  .before = options.padding[hasBothSides ? 2 * i : i],
                  .after = options.padding[hasBothSides ? 2 * i + 1 : i]};
  const int64_t overhang = axis.Extent() - axis.before - axis.after;
  if (options.transposed) {
    axis.positions = inputLength;
    axis.length = (inputLength - 1) * axis.stride + overhang + options.outputPadding[i];
    if (axis.length < 0) throw Error("padding must not exceed the output, but is {}", Shown(options.padding));
  } else {
    if (inputLength < overhang) {
      throw Error("the dilated weight must fit the padded input, but on axis {} they span {} and {}", i + 2,
                  axis.Extent(), inputLength + axis.before + axis.after);
    }
    axis.length = inputLength;
    axis.positions = (inputLength - overhang) / axis.stride + 1;
  }
  return axis;
}

// What follows from the forward call's arguments. A transposed convolution has the features as its input.
struct Plan {
  Plan(const Phase& phase, const Tensor& input, const Tensor& weight, const Options& options) {
    RequireType(input, phase.types);
    RequireType(weight, phase.types);
    RequireRank(input, 3, 5);
    RequireRank(weight, input.Rank(), input.Rank());
    RequireChannelsFirst(input);
    RequireChannelsFirst(weight);
    RequireEachFrom(0, input.shape, "the shape of input");
    RequireEachFrom(0, weight.shape, "the shape of weight");
    RequireEachFrom(1, {weight.shape.begin() + 2, weight.shape.end()}, "the window of weight");
    const int64_t axes = input.Rank() - 2, groups = options.groups;
    RequireOptions(options, axes);
    if (weight.shape[0] % groups != 0)
      throw Error("groups must divide weight's first dimension, {}, but is {}", weight.shape[0], groups);
    int64_t taken = weight.shape[1] * groups, made = weight.shape[0];
    if (options.transposed) std::swap(taken, made);
    if (input.shape[1] != taken) {
      throw Error("input must have {} channels for a weight of {} and groups = {}, but has {}", taken,
                  Shown(weight.shape), groups, input.shape[1]);
    }

    correlation = {input.shape[0], groups, weight.shape[1], weight.shape[0] / groups};
    outputShape = {input.shape[0], made};
    for (int64_t i = 0; i < axes; ++i) {
      const WindowAxis axis = AxisFor(options, i, input.shape[i + 2], weight.shape[i + 2]);
      correlation.axes.end()[i - axes] = axis;
      outputShape.push_back(options.transposed ? axis.length : axis.positions);
    }
  }

  Correlation correlation;
  Dimensions outputShape;
};

void RequireLike(const Phase& phase, const Tensor& tensor, const Dimensions& shape) {
  RequireType(tensor, phase.types);
  RequireShape(tensor, shape);
  if (tensor.Rank() > 1) RequireChannelsFirst(tensor);
}

int64_t ElementsIn(const DenseArray& array) { return static_cast<int64_t>(array.View().Count()); }

// Leaves writing it back to the caller.
DenseArray Computed(const Output& out, const Plan& plan, decltype(&Correlation::ComputeImage) compute,
                    const DenseArray& first, const DenseArray& second) {
  auto result = DenseArray::ForWriting(out, ElementType::Float32);
  if (ElementsIn(result) == 0 || ElementsIn(first) == 0 || ElementsIn(second) == 0) {
    std::fill_n(result.As<float>(), ElementsIn(result), 0.0F);
  } else {
    (plan.correlation.*compute)(result.As<float>(), first.As<float>(), second.As<float>());
  }
  return result;
}

// Calls visit(channel, first, end) for each plane of an array of [samples, channels, ...]. A channel stays on a thread.
template <class Visit>
void ForEachPlane(const DenseArray& array, Visit visit) {
  if (ElementsIn(array) == 0) return;
  const int64_t samples = array.View().shape[0], channels = array.View().shape[1];
  const int64_t size = ElementsIn(array) / samples / channels;
  ParallelFor(channels, samples * size, [&](int64_t first, int64_t end) {
    for (int64_t sample = 0; sample < samples; ++sample) {
      for (int64_t channel = first; channel < end; ++channel) {
        float* const plane = array.As<float>() + (sample * channels + channel) * size;
        visit(channel, plane, plane + size);
      }
    }
  });
}

void AddToChannels(const DenseArray& array, const Tensor& bias) {
  const auto terms = DenseArray::ForReading(bias, ElementType::Float32);
  ForEachPlane(array, [&](int64_t channel, float* first, float* end) {
    std::for_each(first, end, [term = terms.As<float>()[channel]](float& value) { value += term; });
  });
}

void SumChannels(const Output& out, const Tensor& tensor) {
  const auto sums = DenseArray::ForWriting(out, ElementType::Float64);
  std::fill_n(sums.As<double>(), ElementsIn(sums), 0.0);
  ForEachPlane(DenseArray::ForReading(tensor, ElementType::Float32), [&](int64_t channel, float* first, float* end) {
    sums.As<double>()[channel] += std::accumulate(first, end, 0.0);
  });
  sums.WriteBack();
}

}  // namespace

void Convolution(const Phase& phase, const Tensor& input, const Tensor& weight, const std::optional<Tensor>& bias,
                 const Dimensions& stride, const Dimensions& padding, const Dimensions& dilation, bool transposed,
                 const Dimensions& outputPadding, int64_t groups, const Output& output, int8_t cubeMathType) {
  const Plan plan(phase, input, weight, {stride, padding, dilation, transposed, outputPadding, groups});
  CubeMathRules().Require(cubeMathType, PromotedType(input, weight));
  RequireLike(phase, output, plan.outputShape);
  if (transposed) RequireSameType(output, input);
  if (bias) RequireLike(phase, *bias, {plan.outputShape[1]});
  if (phase.onlyChecks) return;

  const DenseArray result =
      Computed(output, plan, transposed ? &Correlation::ComputeImage : &Correlation::ComputeFeatures,
               ReadOperand(input, cubeMathType), ReadOperand(weight, cubeMathType));
  if (bias) AddToChannels(result, *bias);
  result.WriteBack();
}

void ConvolutionBackward(const Phase& phase, const Tensor& gradOutput, const Tensor& input, const Tensor& weight,
                         const std::optional<Dimensions>& biasSizes, const Dimensions& stride,
                         const Dimensions& padding, const Dimensions& dilation, bool transposed,
                         const Dimensions& outputPadding, int groups, const std::vector<bool>& outputMask,
                         int8_t cubeMathType, const std::optional<Output>& gradInput,
                         const std::optional<Output>& gradWeight, const std::optional<Output>& gradBias) {
  const Plan plan(phase, input, weight, {stride, padding, dilation, transposed, outputPadding, groups});
  CubeMathRules().Require(cubeMathType, PromotedType(input, weight));
  RequireLike(phase, gradOutput, plan.outputShape);
  if (outputMask.size() != 3) throw Error("outputMask must have a length of 3, but has {}", outputMask.size());
  const auto wanted = [&](size_t place, const std::optional<Output>& gradient, const char* name,
                          const Dimensions& shape) {
    if (!outputMask[place]) return false;
    if (!gradient)
      throw Error("{} must not be null, as outputMask asks for it", name).WithCode(ACLNN_ERR_PARAM_NULLPTR);
    RequireLike(phase, *gradient, shape);
    return true;
  };
  const Dimensions biasShape = {plan.outputShape[1]};
  const bool wantsInput = wanted(0, gradInput, "gradInput", input.shape);
  const bool wantsWeight = wanted(1, gradWeight, "gradWeight", weight.shape);
  const bool wantsBias = wanted(2, gradBias, "gradBias", biasShape);
  if (wantsInput) RequireSameType(*gradInput, input);
  if (wantsBias && biasSizes && *biasSizes != biasShape)
    throw Error("biasSizes must be {}, but is {}", Shown(biasShape), Shown(*biasSizes));
  if (phase.onlyChecks) return;

  const DenseArray gradient = ReadOperand(gradOutput, cubeMathType);
  if (wantsInput) {
    const auto compute = transposed ? &Correlation::ComputeFeatures : &Correlation::ComputeImage;
    Computed(*gradInput, plan, compute, gradient, ReadOperand(weight, cubeMathType)).WriteBack();
  }
  if (wantsWeight) {
    const DenseArray values = ReadOperand(input, cubeMathType);
    const DenseArray &image = transposed ? gradient : values, &features = transposed ? values : gradient;
    Computed(*gradWeight, plan, &Correlation::ComputeWeights, image, features).WriteBack();
  }
  if (wantsBias) SumChannels(*gradBias, gradOutput);
}

}  // namespace asctwin::hostops
