// What the programs that test graphs share.
#pragma once

#include <cmath>

#include "../expect.h"
#include "all_ops.h"
#include "ge/ge_api.h"

// The operators of the projects features, faulty and host_values.
// clang-format off
namespace ge {
// The inputs are in another order than the OpDef's.
REG_OP(Shift).OPTIONAL_INPUT(bias, "T").INPUT(x, "T").OUTPUT(y, "T").OP_END_FACTORY_REG(Shift)
REG_OP(Increment).INPUT(x, "T").OUTPUT(x, "T").OP_END_FACTORY_REG(Increment)
REG_OP(DoubleEach).DYNAMIC_INPUT(x, "T").DYNAMIC_OUTPUT(y, "T").OP_END_FACTORY_REG(DoubleEach)
REG_OP(Total).INPUT(x, "T").OUTPUT(sum, "T").OUTPUT(rows, "T").OP_END_FACTORY_REG(Total)
// The attributes are in another order, two are missing, and `real` has another default.
REG_OP(Echo).INPUT(x, "T").OUTPUT(y, "T")
    .ATTR(text, String, "A").ATTR(real, Float, 0.25).ATTR(ints, ListInt, {1, 2, 3}).ATTR(flag, Bool, false)
    .ATTR(floats, ListFloat, {4, 5}).REQUIRED_ATTR(whole, Int).OP_END_FACTORY_REG(Echo)
REG_OP(Faulty).INPUT(x, "T").OUTPUT(y, "T").ATTR(fault, String, "none").OP_END_FACTORY_REG(Faulty)
}  // namespace ge
// clang-format on

namespace op = ge::op;
using Dims = std::vector<int64_t>;
using Doubles = std::vector<double>;
using Operators = std::vector<ge::Operator>;
using Tensors = std::vector<ge::Tensor>;

inline ge::TensorDesc Desc(const Dims& shape, ge::DataType type = ge::DT_FLOAT) {
  return {ge::Shape(shape), ge::FORMAT_ND, type};
}

template <class T>
ge::Tensor TensorOf(const std::vector<T>& values, const Dims& shape, ge::DataType type) {
  return {Desc(shape, type), reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)};
}
inline ge::Tensor TensorOf(const Floats& values, const Dims& shape) { return TensorOf(values, shape, ge::DT_FLOAT); }
inline ge::Tensor TensorOf(const Floats& values) { return TensorOf(values, {static_cast<int64_t>(values.size())}); }
inline ge::Operator ConstOf(const ge::Tensor& value) { return op::Const().set_attr_value(value); }

template <class T = float>
std::vector<T> ValuesOf(const ge::Tensor& tensor) {
  const auto* first = reinterpret_cast<const T*>(tensor.GetData());
  return {first, first + tensor.GetSize() / sizeof(T)};
}
inline Dims ShapeOf(const ge::Tensor& tensor) { return tensor.GetTensorDesc().GetShape().GetDims(); }

inline bool IsClose(const ge::Tensor& tensor, const Doubles& expected, double tolerance = 1e-5) {
  const Floats actual = ValuesOf(tensor);
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(),
                    [&](double a, double b) { return std::abs(a - b) <= tolerance * (1 + std::abs(b)); });
}

inline double Relu6Of(double x) { return std::fmin(std::fmax(x, 0), 6); }
inline double BnllOf(double x) { return std::fmax(x, 0) + std::log1p(std::exp(-std::abs(x))); }
inline double SeluOf(double x) { return 1.0507009873554805 * (x > 0 ? x : 1.6732632423543772 * std::expm1(x)); }
inline double CeluOf(double x, double a1, double a2, double a3) { return x >= 0 ? a3 * x : a1 * std::expm1(x / a2); }
inline double SoftsignGradOf(double gradient, double feature) { return gradient / std::pow(1 + std::abs(feature), 2); }

inline bool Has(const ge::AscendString& message, const std::string& text) {
  if (std::string(message.GetString()).find(text) != std::string::npos) return true;
  std::fprintf(stderr, "the message is: %s\n", message.GetString());
  return false;
}
inline bool FailsWith(ge::Status status, const std::string& text) {
  return Has(ge::GEGetErrorMsgV2(), text) && status == ge::FAILED;
}

// One graph, in a session of its own.
class Runner {
 public:
  explicit Runner(const ge::Graph& graph) : session({}) {
    OK(ge::GEInitialize({}));
    added = session.AddGraph(1, graph);
  }
  Runner(const Operators& inputs, const Operators& outputs)
      : Runner(ge::Graph("g").SetInputs(inputs).SetOutputs(outputs)) {}

  Tensors Run(const Tensors& inputs) {
    Tensors outputs;
    if (session.RunGraph(1, inputs, outputs) == ge::SUCCESS) return outputs;
    std::fprintf(stderr, "%s\n", ge::GEGetErrorMsgV2().GetString());
    std::exit(1);
  }
  bool IsRefused(const std::string& text) const { return FailsWith(added, text); }
  bool RunFails(const Tensors& inputs, const std::string& text) {
    Tensors outputs(7);
    return FailsWith(session.RunGraph(1, inputs, outputs), text) && added == ge::SUCCESS && outputs.size() == 7;
  }

  ge::Session session;
  ge::Status added;
};
