// Builds SoftsignGrad(Celu(x), Relu6(x)) from the library's operators, and runs it on two shapes.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "all_ops.h"
#include "ge/ge_api.h"

static void Check(ge::Status status) {
  if (status == ge::SUCCESS) return;
  std::fprintf(stderr, "%s\n", ge::GEGetErrorMsgV2().GetString());
  std::exit(1);
}

static double Reference(double x) {
  const double celu = x >= 0 ? x : 2 * std::expm1(x);
  return celu / std::pow(1 + std::clamp(x, 0.0, 6.0), 2);
}

int main() {
  auto x = ge::op::Data("x").set_attr_index(0);
  x.update_output_desc_y(ge::TensorDesc(ge::Shape({ge::UNKNOWN_DIM, 100}), ge::FORMAT_ND, ge::DT_FLOAT));
  auto gradients = ge::op::Celu("gradients").set_input_x(x).set_attr_alpha1(2);
  auto features = ge::op::Relu6("features").set_input_x(x);
  auto y = ge::op::SoftsignGrad("y").set_input_gradients(gradients).set_input_features(features);
  ge::Graph graph("example");
  graph.SetInputs({x}).SetOutputs({y});

  const std::map<ge::AscendString, ge::AscendString> options;
  Check(ge::GEInitialize(options));
  ge::Session session(options);
  Check(session.AddGraph(0, graph));

  bool allRight = true;
  for (const int64_t rows : {3, 1000}) {
    std::vector<float> values(rows * 100);
    for (size_t i = 0; i < values.size(); ++i) values[i] = 8 * std::sin(static_cast<float>(i));
    const ge::Tensor input(ge::TensorDesc(ge::Shape({rows, 100}), ge::FORMAT_ND, ge::DT_FLOAT),
                           reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(float));
    std::vector<ge::Tensor> outputs;
    Check(session.RunGraph(0, {input}, outputs));

    const auto* result = reinterpret_cast<const float*>(outputs[0].GetData());
    size_t right = 0;
    for (size_t i = 0; i < values.size(); ++i) right += std::abs(result[i] - Reference(values[i])) <= 1e-6 ? 1 : 0;
    std::printf("%zu of %zu elements match the float64 reference\n", right, values.size());
    allRight &= right == values.size();
  }

  Check(ge::GEFinalize());
  return allRight ? 0 : 1;
}
