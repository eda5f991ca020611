#include "framework/operator/recording.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/settings.h"
#include "framework/operator/formats.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

constexpr int64_t kMostRecordedValues = 1 << 16;

const std::optional<std::string>& RecordingFile() {
  static const std::optional<std::string> file = Environment("ASCTWIN_RECORDING");
  return file;
}

nlohmann::json Recorded(const gert::Tensor& tensor) {
  const auto type = static_cast<ElementType>(tensor.GetDataType());
  const gert::Shape& shape =
      IsFractalNz(tensor.GetStorageFormat()) ? tensor.GetOriginShape() : tensor.GetStorageShape();
  nlohmann::json json = {{"type", NameOf(type)},
                         {"format", ge::GetFormatName(tensor.GetStorageFormat())},
                         {"shape", Dimensions(&shape[0], &shape[0] + shape.GetDimNum())}};
  const int64_t count = shape.GetShapeSize();
  const auto* data = tensor.withheldInput == nullptr ? tensor.GetData<std::byte>() : nullptr;
  if (data == nullptr || !IsReal(type) || BitsOf(type) < 8 || count <= 0 || count > kMostRecordedValues ||
      BytesOf(type, count) > tensor.GetSize())
    return json;
  for (int64_t i = 0; i < count; ++i) {
    const long double value = LoadNumber(data + BytesOf(type, i), type);
    json["values"].push_back((SetOf(type) & types::kInts) != 0 && value <= INT64_MAX
                                 ? nlohmann::json(static_cast<int64_t>(value))
                                 : nlohmann::json(static_cast<double>(value)));
  }
  return json;
}

// For each parameter, a list of its tensors.
nlohmann::json Recorded(const NodeSide& side) {
  nlohmann::json parameters = nlohmann::json::array();
  for (size_t parameter = 0; parameter < side.anchors.size(); ++parameter) {
    nlohmann::json& tensors = parameters.emplace_back(nlohmann::json::array());
    for (size_t member = 0; side.Of(parameter, member) != nullptr; ++member)
      tensors.push_back(Recorded(*side.Of(parameter, member)));
  }
  return parameters;
}

}  // namespace

void Record(const gert::ComputeNodeInfo& node) {
  if (!RecordingFile()) return;
  nlohmann::json attributes = nlohmann::json::array();
  for (const Attribute& attribute : node.attributes.values) {
    attributes.push_back(attribute.HasValue()
                             ? WithValueOf(attribute, [](const auto& value) { return nlohmann::json(value); })
                             : nlohmann::json());
  }
  const nlohmann::json call = {{"operator", node.type},
                               {"inputs", Recorded(node.inputs)},
                               {"outputs", Recorded(node.outputs)},
                               {"attributes", attributes}};
  std::ofstream(*RecordingFile(), std::ios::app)
      << call.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

void Record(const Operator& op, const Call& call) {
  if (!RecordingFile()) return;
  const gert::ComputeNodeInfo node = MakeNode(op, call, AbsentTensors::AreSkipped, HostStage::Tiling);
  for (size_t i = 0; i < op.InputCount(); ++i) {
    for (size_t member = 0; member < call.tensors[i].size(); ++member) {
      const TensorArgument& argument = call.tensors[i][member];
      gert::Tensor& tensor = *node.inputs.Of(i, member);
      tensor.withheldInput = nullptr;
      tensor.SetData(argument.IsContiguous() ? argument.Data() : nullptr, argument.Bytes());
    }
  }
  Record(node);
}

}  // namespace asctwin
