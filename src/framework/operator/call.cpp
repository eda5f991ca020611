#include "framework/operator/call.h"

#include <fmt/ranges.h>

#include "asctwin/acl/descriptors.h"
#include "base/error.h"
#include "framework/aclnn/descriptors.h"
#include "framework/operator/formats.h"
#include "framework/operator/host_call.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

void RequireCounts(const Operator& op, const Call& call) {
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    const ops::Option presence = op.Parameters()[i].presence;
    const size_t count = call.tensors[i].size();
    if (presence == ops::REQUIRED && count == 0)
      throw Error("{} needs its {}", op.name, op.Label(i)).WithCode(ACLNN_ERR_PARAM_NULLPTR);
    if (presence != ops::DYNAMIC && count > 1)
      throw Error("{} of {} is one tensor, but got {}", op.Label(i), op.name, count);
  }
}

// Empty if the tensors cannot be used. Otherwise, how many would have to be converted or relabelled.
std::optional<int> Distance(const Call& call, const Combination& combination, bool mindsFormats) {
  int distance = 0;
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    for (const TensorArgument& tensor : call.tensors[i]) {
      if (tensor.type != combination.types[i] && tensor.type != ElementType::Undefined) {
        if (!tensor.hostValues) return std::nullopt;
        ++distance;
      }
      if (tensor.format == combination.formats[i]) continue;
      const bool eitherIsBare = tensor.format == ge::FORMAT_ND || combination.formats[i] == ge::FORMAT_ND;
      if (mindsFormats && !(eitherIsBare && IsPlain(tensor.format) && IsPlain(combination.formats[i])))
        return std::nullopt;
      ++distance;
    }
  }
  return distance;
}

[[noreturn]] void RefuseTypes(const Operator& op, const Call& call) {
  const auto& all = op.Combinations();
  const bool formatsToBlame = std::any_of(
      all.begin(), all.end(), [&](const Combination& one) { return Distance(call, one, false).has_value(); });
  const auto spell = [&](ElementType type, ge::Format format) {
    return formatsToBlame ? fmt::format("{} {}", NameOf(type), ge::GetFormatName(format)) : std::string(NameOf(type));
  };

  std::vector<size_t> known;
  std::vector<std::string> names;
  std::vector<std::string> given;
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    if (call.tensors[i].empty() || call.tensors[i][0].type == ElementType::Undefined) continue;
    std::set<std::string> members;
    for (const TensorArgument& tensor : call.tensors[i]) members.insert(spell(tensor.type, tensor.format));
    known.push_back(i);
    names.push_back(op.Parameters()[i].name);
    given.push_back(fmt::format("{}", fmt::join(members, " and ")));
  }
  std::set<std::string> allowed;
  for (const Combination& combination : all) {
    std::vector<std::string> row(known.size());
    std::transform(known.begin(), known.end(), row.begin(),
                   [&](size_t i) { return spell(combination.types[i], combination.formats[i]); });
    allowed.insert(fmt::format("({})", fmt::join(row, ", ")));
  }
  throw Error("{} on {} takes ({}) as {}, but got ({})", op.name, op.chip.family, fmt::join(names, ", "),
              fmt::join(allowed, " or "), fmt::join(given, ", "));
}

// A generated aclnn call is given its outputs. So inference is written for the other routes, and counts as they do.
gert::ComputeNodeInfo NodeToInfer(const Operator& op, const Call& call) {
  return MakeNode(op, call, AbsentTensors::AreSkipped, HostStage::Inference);
}

void InferTypes(const Operator& op, Call& call) {
  const Combination* chosen = MatchCombinations(op, call).front();
  if (op.functions.inferDataType != nullptr) {
    const gert::ComputeNodeInfo node = NodeToInfer(op, call);
    gert::InferDataTypeContext context(node);
    CallHost("the type inference of " + op.name, op.chip, ACLNN_ERR_INNER_INFERSHAPE_ERROR,
             [&] { return op.functions.inferDataType(&context); });
    // It only chooses among the combinations: some operators infer a type that none of theirs has.
    for (const Combination* candidate : MatchCombinations(op, call)) {
      bool agrees = true;
      for (size_t i = op.InputCount(); i < call.tensors.size(); ++i) {
        const gert::Tensor* output = node.outputs.Of(i - op.InputCount());
        const auto inferred =
            output != nullptr ? static_cast<ElementType>(output->GetDataType()) : ElementType::Undefined;
        agrees &= inferred == ElementType::Undefined || inferred == candidate->types[i];
      }
      if (!agrees) continue;
      chosen = candidate;
      break;
    }
  }
  Apply(op, *chosen, call);
}

// The node, with the shapes that the operator's own function gives its outputs. Empty if it has no such function.
std::optional<gert::ComputeNodeInfo> RunInferShape(const Operator& op, const Call& call) {
  const bool needsBound = op.ReportsShapes() && op.functions.inferShapeRange != nullptr;
  if (op.functions.inferShape == nullptr && !needsBound) return std::nullopt;
  gert::ComputeNodeInfo node = NodeToInfer(op, call);
  CallHost("the infershape of " + op.name, op.chip, ACLNN_ERR_INNER_INFERSHAPE_ERROR, [&] {
    gert::InferShapeContext shapes(node);
    gert::InferShapeRangeContext ranges(node);
    return needsBound ? op.functions.inferShapeRange(&ranges) : op.functions.inferShape(&shapes);
  });
  return node;
}

}  // namespace

std::vector<const Combination*> MatchCombinations(const Operator& op, const Call& call) {
  RequireCounts(op, call);
  std::multimap<int, const Combination*> byDistance;
  for (const Combination& combination : op.Combinations()) {
    if (const auto distance = Distance(call, combination, true)) byDistance.emplace(*distance, &combination);
  }
  if (byDistance.empty()) RefuseTypes(op, call);
  std::vector<const Combination*> matches(byDistance.size());
  std::transform(byDistance.begin(), byDistance.end(), matches.begin(), [](const auto& entry) { return entry.second; });
  return matches;
}

void Apply(const Operator& op, const Combination& combination, Call& call) {
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    for (TensorArgument& tensor : call.tensors[i]) {
      if (tensor.hostValues) tensor.ConvertTo(combination.types[i]);
      tensor.type = combination.types[i];
      const bool isKept =
          op.definition.keepsFormats && IsPlain(tensor.format) && combination.formats[i] == ge::FORMAT_ND;
      if (!isKept) tensor.format = combination.formats[i];
    }
  }
}

bool DependsOnValues(const Operator& op, size_t parameter, HostStage stage) {
  const ops::OpParamDef& declared = op.Parameters()[parameter];
  const bool isTiling = stage == HostStage::Tiling;
  if (declared.passing != ops::OpParamDef::Passing::Tensor &&
      (isTiling || declared.dependScope == ops::DependScope::ALL))
    return true;
  const uint64_t registered = op.functions.dataDependencies | (isTiling ? op.functions.tilingDataDependencies : 0);
  return parameter < 64 && (registered >> parameter & 1) != 0;
}

gert::ComputeNodeInfo MakeNode(const Operator& op, const Call& call, AbsentTensors absent, HostStage stage) {
  gert::ComputeNodeInfo node{op.name};
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    NodeSide& side = op.IsOutput(i) ? node.outputs : node.inputs;
    side.anchors.push_back({side.tensors.size(), call.tensors[i].size()});
    const bool isAbsent = call.tensors[i].empty() && op.Parameters()[i].presence == ops::OPTIONAL;
    if (isAbsent && absent == AbsentTensors::KeepTheirIndex) side.AddAbsent();
    for (const TensorArgument& argument : call.tensors[i]) {
      gert::Tensor& tensor = side.tensors.emplace_back();
      tensor.SetDataType(static_cast<ge::DataType>(argument.type));
      tensor.SetOriginFormat(IsPlain(argument.format) ? argument.format : ge::FORMAT_ND);
      tensor.SetStorageFormat(argument.format);
      tensor.GetShape().MutableOriginShape() = ToShape(argument.shape);
      tensor.GetShape().MutableStorageShape() = ToShape(argument.KernelShape());
      if (argument.hostValues || argument.Count() == 0 || DependsOnValues(op, i, stage)) {
        tensor.SetData(argument.Data(), argument.Bytes());
      } else {
        tensor.SetData(gert::TensorData(nullptr, nullptr, argument.Bytes(), gert::kOnDeviceHbm));
        tensor.withheldInput = op.Parameters()[i].name.c_str();
      }
      if (!op.Parameters()[i].takesStrides || argument.IsContiguous()) continue;
      tensor.viewStride.emplace();
      for (const int64_t stride : argument.strides) tensor.viewStride->AppendStride(stride);
    }
  }
  for (size_t i = 0; i < call.attributes.size(); ++i) {
    const ops::OpAttrDef& declared = op.definition.attributes[i];
    const Attribute& value = call.attributes[i].HasValue() ? call.attributes[i] : declared.value;
    if (!value.HasValue() && declared.required)
      throw Error("{} needs its attribute {}", op.name, declared.name).WithCode(ACLNN_ERR_PARAM_NULLPTR);
    node.attributes.values.push_back(value);
  }
  const auto &given = call.furtherAttributes, &defaults = op.functions.privateAttributes;
  for (size_t i = 0; i < std::max(given.size(), defaults.size()); ++i)
    node.attributes.values.push_back(i < given.size() ? given[i] : defaults[i]);
  return node;
}

void InferOutputs(const Operator& op, Call& call, const std::vector<bool>& hasShape) {
  InferTypes(op, call);
  std::optional<gert::ComputeNodeInfo> node;
  for (size_t i = op.InputCount(); i < call.tensors.size(); ++i) {
    if (hasShape[i] || call.tensors[i].empty()) continue;
    if (!node) node = RunInferShape(op, call);
    const ops::OpParamDef& parameter = op.Parameters()[i];
    const bool followsShape =
        parameter.followed == ops::FollowType::ALL || parameter.followed == ops::FollowType::SHAPE;
    const size_t leader = op.FindInput(followsShape ? parameter.follows : "").value_or(i);
    for (size_t member = 0; member < call.tensors[i].size(); ++member) {
      Dimensions shape;
      if (node) {
        const gert::Shape& inferred = node->outputs.Of(i - op.InputCount(), member)->GetOriginShape();
        shape.assign(&inferred[0], &inferred[0] + inferred.GetDimNum());
      } else if (leader != i && member < call.tensors[leader].size()) {
        shape = call.tensors[leader][member].shape;
      } else {
        throw Error("{} has no infershape function, so the shape of {} must be given", op.name, op.Label(i))
            .Because(Error::Cause::UnknownShape);
      }
      if (std::any_of(shape.begin(), shape.end(), [](int64_t dimension) { return dimension < 0; })) {
        throw Error("the infershape of {} leaves {} at [{}], so its shape must be given", op.name, op.Label(i),
                    fmt::join(shape, ", "))
            .Because(Error::Cause::UnknownShape);
      }
      TensorArgument& output = call.tensors[i][member];
      const ge::Format format = output.format;
      output = TensorArgument::Dense(output.type, shape);
      SetFormat(output, format);
    }
  }
}

}  // namespace asctwin
