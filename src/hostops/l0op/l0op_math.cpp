#include "asctwin/opdev/l0op_math.h"

#include "asctwin/opdev/l0op_indexing.h"
#include "hostops/checks.h"
#include "hostops/l0op/layer_steps.h"
#include "hostops/loops/dense.h"
#include "hostops/loops/elementwise.h"
#include "hostops/loops/strided_iterator.h"
#include "hostops/loops/views.h"
#include "hostops/operators.h"
#include "numerics/elements.h"

namespace asctwin::hostops {
namespace {

using Inputs = std::vector<Tensor>;
// As the function of a native operator: it is called first to check, and then to compute.
using Compute = std::function<void(const Phase& phase, const Inputs& inputs, const Output& out)>;

Inputs Numbered(std::span<const TensorArgument> tensors) {
  Inputs inputs;
  for (const TensorArgument& tensor : tensors) inputs.push_back({tensor, fmt::format("input {}", inputs.size() + 1)});
  return inputs;
}

Inputs InputsOf(const std::vector<const aclTensor*>& handles) {
  std::vector<TensorArgument> values;
  for (const aclTensor* handle : handles) RequireWalkable(values.emplace_back(Resolve(handle)->Value()));
  return Numbered(values);
}

aclTensor* AddStep(aclOpExecutor* executor, const std::vector<const aclTensor*>& handles, ElementType type,
                   const Dimensions& shape, const Compute& compute) {
  const Inputs inputs = InputsOf(handles);
  TensorArgument dense = TensorArgument::Dense(type, shape);
  if (!inputs.empty() && inputs[0].shape.size() == shape.size()) dense.format = inputs[0].format;
  compute({true, kOrdinaryTypes}, inputs, {{dense, "the result"}});
  Sequence& sequence = Sequence::Of(executor);
  aclTensor* result = sequence.NewScratch(std::move(dense));
  sequence.AddHostStep(result, handles, [compute](std::span<const TensorArgument> tensors) {
    compute({false, kOrdinaryTypes}, Numbered(tensors.subspan(1)), {{tensors[0], "the result"}});
  });
  return result;
}

// The result has the type that the first and the last operand promote to, unless `type` says otherwise.
const aclTensor* Elementwise(const char* name, const std::vector<const aclTensor*>& operands, aclOpExecutor* executor,
                             const Compute& compute, std::optional<ElementType> type = std::nullopt) {
  if (std::ranges::count(operands, nullptr) != 0) return nullptr;
  return MakeOrNull(name, [&] {
    const Inputs inputs = InputsOf(operands);
    Tensor all = inputs[0];
    for (const Tensor& input : inputs) all.shape = BroadcastShape(all, input);
    return AddStep(executor, operands, type ? *type : PromotedType(inputs[0], inputs.back()), all.shape, compute);
  });
}

const aclTensor* Reduce(const char* name, const aclTensor* x, const aclIntArray* axes, bool keepDims,
                        aclOpExecutor* executor,
                        void (*reduce)(const Phase&, const Tensor&, const Dimensions&, bool, const Output&),
                        bool noneMeansAll = false) {
  const auto make = [&](const TensorArgument& value) -> const aclTensor* {
    const Dimensions reduced = DistinctAxes(Resolve(axes)->values, std::ssize(value.shape), "the axes");
    if (reduced.empty() && !noneMeansAll) return x;
    Dimensions shape;
    for (int64_t axis = 0; axis < std::ssize(value.shape); ++axis) {
      const bool stays = !reduced.empty() && std::ranges::count(reduced, axis) == 0;
      if (stays || keepDims) shape.push_back(stays ? value.shape[axis] : 1);
    }
    return AddStep(executor, {x}, value.type, shape, [=](const Phase& phase, const Inputs& in, const Output& out) {
      reduce(phase, in[0], reduced, keepDims, out);
    });
  };
  return StepOn(name, make, x);
}

template <auto kReduce>
void InResultType(const Phase& phase, const Tensor& x, const Dimensions& axes, bool keepDims, const Output& out) {
  kReduce(phase, x, axes, keepDims, out.type, out);
}

const Number kOne = {"alpha", ElementType::Int64, 1};

Number NumberOf(const aclScalar* scalar, const char* name) {
  const TensorArgument value = Resolve(scalar)->value;
  if (!IsReal(value.type)) throw Error("{} must be a real number, but is {}", name, NameOf(value.type));
  return {name, value.type, LoadNumber(value.Data(), value.type)};
}

// `function` is computed in double, and rounded or cut to the operands' type.
template <class Function>
void InDouble(const Phase& phase, const Tensor& x, const Output& out, const Function& function) {
  if (IsWhole(x.type)) throw Error("{} is not supported yet", NameOf(x.type));
  Map(phase, {&x}, out, Typing::Same, std::nullopt, In<double>(function));
}

void DivideFloats(const Phase& phase, const Tensor& x, const Tensor& y, const Output& out) {
  if (IsWhole(out.type)) throw Error("dividing integers is not supported yet");
  Div(phase, x, y, out);
}

// It has the sign of `x`, as in C.
constexpr auto kRemainder = []<class T>(T x, T y) -> T {
  if constexpr (std::is_integral_v<T>) {
    if (y == 0) throw Error("input 2 must not hold 0 when integers are divided");
    return y == -1 ? 0 : x % y;
  } else {
    return std::fmod(x, y);
  }
};

void ShiftRight(const Phase& phase, const Tensor& x, const Tensor& bits, const Output& out) {
  static constexpr auto kShift = [](int64_t value, int64_t by) { return value >> std::clamp<int64_t>(by, 0, 63); };
  RequireType(out, types::kInts & ~types::kU64);
  Map(phase, {&x, &bits}, out, Typing::Promoted, std::nullopt, In<int64_t>(kShift));
}

// Calls visit(first, step) for each line of a dense tensor that runs along `axis`.
template <class Visit>
void ForEachLine(const Dimensions& shape, int64_t axis, Visit visit) {
  const int64_t inner = CountOf(shape, axis + 1, std::ssize(shape));
  for (int64_t outer = 0; outer < CountOf(shape, 0, axis); ++outer) {
    for (int64_t i = 0; i < inner; ++i) visit(outer * shape[axis] * inner + i, inner);
  }
}

// Writes the first of the positions that put each line in order, as many as `out` has room for.
void WriteOrder(const TensorArgument& x, int64_t axis, bool descending, const TensorArgument& out) {
  const DenseArray dense = DenseArray::ForReading(x, x.type);
  TensorArgument positions = TensorArgument::Dense(ElementType::Int64, x.shape);
  Dimensions all(positions.Count());
  positions.storage = all.data();
  std::vector<long double> keys(x.shape[axis]);
  Dimensions order(keys.size());
  ForEachLine(x.shape, axis, [&](int64_t first, int64_t step) {
    for (int64_t i = 0; i < std::ssize(keys); ++i)
      keys[i] = LoadNumber(dense.As<std::byte>() + BytesOf(x.type, first + i * step), x.type);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int64_t a, int64_t b) {
      if (descending) std::swap(a, b);
      return keys[a] < keys[b] || (std::isnan(keys[b]) && !std::isnan(keys[a]));
    });
    for (int64_t i = 0; i < std::ssize(order); ++i) all[first + i * step] = order[i];
  });
  CopyElements(out, Sliced(positions, axis, 0, out.shape[axis]));
}

std::tuple<aclTensor*, aclTensor*> Order(const char* name, const aclTensor* x, std::optional<int64_t> count,
                                         int64_t dim, bool descending, op::DataType indexType,
                                         aclOpExecutor* executor) {
  aclTensor* indices = nullptr;
  const auto make = [&](const TensorArgument& value) {
    RequireRank({value, "x"}, 1, kMostAxes);
    const int64_t axis = AxisOf(dim, std::ssize(value.shape), "the axis");
    Dimensions shape = value.shape;
    shape[axis] = count.value_or(shape[axis]);
    if (shape[axis] < 0 || shape[axis] > value.shape[axis])
      throw Error("k must be 0 to {}, but is {}", value.shape[axis], shape[axis]);
    indices = AddStep(executor, {x}, static_cast<ElementType>(indexType), shape,
                      [=](const Phase& phase, const Inputs& in, const Output& out) {
                        RequireType(in[0], phase.types);
                        RequireType(out, types::kI32 | types::kI64);
                        if (!phase.onlyChecks) WriteOrder(in[0], axis, descending, out);
                      });
    return AddStep(executor, {x, indices}, value.type, shape,
                   [=](const Phase& phase, const Inputs& in, auto& out) { Gather(phase, in[0], axis, in[1], out); });
  };
  aclTensor* values = StepOn(name, make, x);
  return {values, values != nullptr ? indices : nullptr};
}

}  // namespace
}  // namespace asctwin::hostops

namespace l0op {

using namespace asctwin;
using namespace hostops;

// A row gives the work of one step, in terms of `phase`, its inputs `in` and its result `out`.
#define WORK(...) [=]([[maybe_unused]] const Phase& phase, const Inputs& in, const Output& out) { __VA_ARGS__; }
#define UNARY(Name, ...)                                               \
  const aclTensor* Name(const aclTensor* x, aclOpExecutor* executor) { \
    return Elementwise(__func__, {x}, executor, WORK(__VA_ARGS__));    \
  }
#define GIVING(type, Name, ...)                                                            \
  const aclTensor* Name(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) { \
    return Elementwise(__func__, {x, y}, executor, WORK(__VA_ARGS__), type);               \
  }
#define BINARY(Name, ...) GIVING(std::nullopt, Name, __VA_ARGS__)
#define PREDICATE(Name, native) GIVING(ElementType::Bool, Name, hostops::native(phase, in[0], in[1], out))
#define REDUCING(Name, reduce)                                                                                 \
  const aclTensor* Name(const aclTensor* x, const aclIntArray* axes, bool keepDims, aclOpExecutor* executor) { \
    return Reduce(__func__, x, axes, keepDims, executor, reduce);                                              \
  }

// clang-format off
UNARY(Abs,   hostops::Abs(phase, in[0], out))
UNARY(Exp,   hostops::Exp(phase, in[0], out))
UNARY(Rsqrt, InDouble(phase, in[0], out, [](double value) { return 1 / std::sqrt(value); }))

BINARY(Add,        hostops::Add(phase, in[0], in[1], kOne, out))
BINARY(Sub,        hostops::Sub(phase, in[0], in[1], kOne, out))
BINARY(Mul,        hostops::Mul(phase, in[0], in[1], out))
BINARY(Div,        DivideFloats(phase, in[0], in[1], out))
BINARY(RealDiv,    DivideFloats(phase, in[0], in[1], out))
BINARY(Mod,        Map(phase, {&in.front(), &in.back()}, out, Typing::Promoted, {}, In<double, int64_t>(kRemainder)))
BINARY(Pow,        PowTensorTensor(phase, in[0], in[1], out))
BINARY(Maximum,    hostops::Maximum(phase, in[0], in[1], out))
BINARY(Minimum,    hostops::Minimum(phase, in[0], in[1], out))
BINARY(RightShift, ShiftRight(phase, in[0], in[1], out))

PREDICATE(Equal,      EqTensor)
PREDICATE(NotEqual,   NeTensor)
PREDICATE(Greater,    GtTensor)
PREDICATE(Less,       LtTensor)
PREDICATE(LogicalAnd, LogicalAnd)
PREDICATE(LogicalOr,  LogicalOr)

REDUCING(ReduceSumOp, InResultType<ReduceSum>)
REDUCING(ReduceMean,  InResultType<Mean>)
REDUCING(ReduceMin,   Amin)
// clang-format on

const aclTensor* Muls(const aclTensor* x, float alpha, aclOpExecutor* executor) {
  const auto scale = [alpha](double value) { return value * alpha; };
  return Elementwise(__func__, {x}, executor, WORK(InDouble(phase, in[0], out, scale)));
}

const aclTensor* Axpy(const aclTensor* x, const aclTensor* y, float alpha, aclOpExecutor* executor) {
  const Number scale = {"alpha", alpha == std::trunc(alpha) ? ElementType::Int64 : ElementType::Float32, alpha};
  return Elementwise(__func__, {x, y}, executor, WORK(hostops::Add(phase, in[0], in[1], scale, out)));
}

const aclTensor* Log(const aclTensor* x, float base, float scale, float shift, aclOpExecutor* executor) {
  const double divisor = base == -1 ? 1 : std::log(double{base});
  const auto logarithm = [=](double value) { return std::log(scale * value + shift) / divisor; };
  return Elementwise(__func__, {x}, executor, WORK(InDouble(phase, in[0], out, logarithm)));
}

const aclTensor* SelectV2(const aclTensor* condition, const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return Elementwise(__func__, {x, condition, y}, executor,
                     WORK(RequireType(in[1], types::kBool | types::kU8), SWhere(phase, in[1], in[0], in[2], out)));
}

const aclTensor* MaskedFill(const aclTensor* x, const aclTensor* mask, const aclTensor* value,
                            aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument&) {
    return SelectV2(mask, Reshape(Cast(value, x->GetDataType(), executor), op::Shape(), executor), x, executor);
  };
  return StepOn(__func__, make, x);
}

const aclTensor* ReduceMean(const aclTensor* x, const aclIntArray* axes, bool keepDims, bool noopWithEmptyAxes,
                            aclOpExecutor* executor) {
  return Reduce(__func__, x, axes, keepDims, executor, InResultType<Mean>, !noopWithEmptyAxes);
}

const aclTensor* ReduceAny(const aclTensor* x, const aclIntArray* axes, bool keepDims, aclOpExecutor* executor) {
  return Reduce(__func__, Cast(x, ge::DT_BOOL, executor), axes, keepDims, executor, Amax);
}

const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, aclOpExecutor* executor) {
  return Cumsum(x, axis, false, false, executor);
}

const aclTensor* Cumsum(const aclTensor* x, const aclTensor* axis, bool exclusive, bool reverse,
                        aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& value, const TensorArgument& axisValue) {
    if (exclusive || reverse) throw Error("exclusive and reverse sums are not supported yet");
    const Dimensions dim = IntegersOnHost(axisValue, "an axis");
    if (dim.size() != 1) throw Error("the axis must be one number, but is {}", Shown(dim));
    return AddStep(executor, {x}, value.type, value.shape, WORK(hostops::Cumsum(phase, in[0], dim[0], out.type, out)));
  };
  return StepOn(__func__, make, x, axis);
}

const aclTensor* Dot(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& first, const TensorArgument& second) {
    RequireRank({first, "x"}, 1, 1);
    if (first.shape != second.shape)
      throw Error("y must have the shape {}, but has {}", Shown(first.shape), Shown(second.shape));
    // The products of 16-bit floats are summed before they are rounded.
    const op::DataType wide = op::IsFloatingType(x->GetDataType()) ? ge::DT_DOUBLE : x->GetDataType();
    const int64_t axis = 0;
    const aclTensor* products = Mul(Cast(x, wide, executor), Cast(y, wide, executor), executor);
    return Cast(ReduceSumOp(products, executor->AllocIntArray(&axis, 1), false, executor), x->GetDataType(), executor);
  };
  return StepOn(__func__, make, x, y);
}

const aclTensor* GatherElements(const aclTensor* x, int64_t axis, const aclTensor* indices, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& value, const TensorArgument& positions) {
    return AddStep(executor, {x, indices}, value.type, positions.shape, WORK(Gather(phase, in[0], axis, in[1], out)));
  };
  return StepOn(__func__, make, x, indices);
}

const aclTensor* Fill(const aclTensor* /*dims*/, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor) {
  return BroadcastTo(Reshape(value, op::Shape(), executor), shape, executor);
}

// Neither reads `x`, which need not have been written.
#define FILLED_LIKE(Name, number)                                                                        \
  const aclTensor* Name(const aclTensor* x, aclOpExecutor* executor) {                                   \
    const auto make = [&](const TensorArgument& like) {                                                  \
      const auto fill = [](const Phase& phase, const Inputs&, const Output& out) {                       \
        phase.onlyChecks ? RequireType(out, phase.types) : FillWith(out, number);                        \
      };                                                                                                 \
      return ReFormat(AddStep(executor, {}, like.type, like.KernelShape(), fill), like.format, nullptr); \
    };                                                                                                   \
    return StepOn(__func__, make, x);                                                                    \
  }
FILLED_LIKE(ZerosLike, 0)
FILLED_LIKE(OnesLike, 1)

const aclTensor* Arange(const aclScalar* start, const aclScalar* end, const aclScalar* step, const aclTensor* like,
                        bool /*isClosed*/, aclOpExecutor* executor) {
  const auto make = [&](const TensorArgument& value) {
    const auto count = [from = NumberOf(start, "start"), to = NumberOf(end, "end"), by = NumberOf(step, "step")](
                           const Phase& phase, const Inputs&, const Output& out) {
      RequireType(out, phase.types);
      hostops::Range(phase, from, to, by, out);
    };
    return AddStep(executor, {}, value.type, {static_cast<int64_t>(value.Count())}, count);
  };
  return StepOn(__func__, make, like);
}

aclTensor* ConcatD(const aclTensorList* tensors, int64_t axis, aclOpExecutor* executor) {
  return ConcatD(tensors, axis, ge::DT_UNDEFINED, executor);
}

aclTensor* ConcatD(const aclTensorList* tensors, int64_t axis, op::DataType type, aclOpExecutor* executor) {
  if (tensors == nullptr) return nullptr;
  return MakeOrNull(__func__, [&] {
    const Inputs parts = InputsOf(Resolve(tensors)->values);
    if (parts.empty()) throw Error("the list must hold at least one tensor, but is empty");
    RequireRank(parts[0], 1, kMostAxes);
    const int64_t along = AxisOf(axis, parts[0].Rank(), "the axis");
    Dimensions shape = parts[0].shape;
    for (const Tensor& part : std::span(parts).subspan(1)) shape[along] += along < part.Rank() ? part.shape[along] : 0;
    return AddStep(executor, tensors->values, type == ge::DT_UNDEFINED ? parts[0].type : static_cast<ElementType>(type),
                   shape, WORK(Cat(phase, in, along, out)));
  });
}

// NOLINTNEXTLINE(readability-const-return-type): layers declare it so too.
const std::tuple<aclTensor*, aclTensor*> Sort(const aclTensor* x, int64_t axis, bool descending, bool /*stable*/,
                                              op::DataType indexType, aclOpExecutor* executor) {
  return Order(__func__, x, std::nullopt, axis, descending, indexType, executor);
}

std::tuple<aclTensor*, aclTensor*> Topk(const aclTensor* x, int64_t k, int64_t axis, bool largest, bool /*sorted*/,
                                        op::DataType indexType, aclOpExecutor* executor) {
  return Order(__func__, x, k, axis, largest, indexType, executor);
}

#undef UNARY
#undef BINARY

}  // namespace l0op
