#include "framework/aclnn/aclnn.h"

#include "asctwin/opdev/launcher.h"
#include "framework/aclnn/descriptions.h"
#include "framework/aclnn/descriptors.h"
#include "framework/operator/executor.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using ParameterKind = AclnnParameter::Kind;
using Passing = ops::OpParamDef::Passing;

ParameterKind KindOf(const Operator& op, size_t index) {
  const ops::OpParamDef& parameter = op.Parameters()[index];
  const ElementType type = op.Combinations().front().types[index];
  if (parameter.presence == ops::DYNAMIC) return ParameterKind::TensorList;
  if (op.IsOutput(index) || parameter.passing == Passing::Tensor) return ParameterKind::Tensor;
  if (parameter.passing != Passing::Array)
    return parameter.passing == Passing::Scalar ? ParameterKind::Scalar : ParameterKind::ScalarList;
  return type == ElementType::Bool           ? ParameterKind::BoolArray
         : (SetOf(type) & types::kInts) != 0 ? ParameterKind::IntArray
                                             : ParameterKind::FloatArray;
}

template <class T>
auto Get(const AscTwinArgument& argument) {
  return Resolve(static_cast<const T*>(argument.pointer));
}

template <class Element, class Values>
TensorArgument FromValues(const Values& values) {
  using Stored = std::conditional_t<std::is_same_v<Element, bool>, uint8_t, Element>;
  return TensorArgument::OnHost(ElementTypeOf<Element>(), {static_cast<int64_t>(values.size())},
                                std::vector<Stored>(values.begin(), values.end()).data());
}

TensorArgument FromScalars(const std::vector<const aclScalar*>& scalars) {
  const ElementType type = scalars.empty() ? ElementType::Float32 : Resolve(scalars[0])->value.type;
  std::vector<std::byte> bytes;
  for (const aclScalar* scalar : scalars) {
    const TensorArgument value = Resolve(scalar)->value;
    if (value.type != type)
      throw Error("a list's scalars must have one type, but got {} and {}", NameOf(type), NameOf(value.type));
    bytes.insert(bytes.end(), value.Data(), value.Data() + value.Bytes());
  }
  return TensorArgument::OnHost(type, {static_cast<int64_t>(scalars.size())}, bytes.data());
}

std::vector<TensorArgument> ToTensors(ParameterKind kind, const AscTwinArgument& argument) {
  if (argument.pointer == nullptr) return {};
  switch (kind) {
    case ParameterKind::Tensor: return {Get<aclTensor>(argument)->Value()};
    case ParameterKind::Scalar: return {Get<aclScalar>(argument)->value};
    case ParameterKind::ScalarList: return {FromScalars(Get<aclScalarList>(argument)->values)};
    case ParameterKind::IntArray: return {FromValues<int64_t>(Get<aclIntArray>(argument)->values)};
    case ParameterKind::FloatArray: return {FromValues<float>(Get<aclFloatArray>(argument)->values)};
    case ParameterKind::BoolArray: return {FromValues<bool>(Get<aclBoolArray>(argument)->values)};
    default: break;
  }
  std::vector<TensorArgument> tensors;
  const auto list = Get<aclTensorList>(argument);
  for (const aclTensor* member : list->values) tensors.push_back(Resolve(member)->Value());
  return tensors;
}

Attribute ToAttribute(ParameterKind kind, const AscTwinArgument& argument) {
  if (kind == ParameterKind::Bool) return Attribute(argument.whole != 0);
  if (kind == ParameterKind::Int) return Attribute(argument.whole);
  if (kind == ParameterKind::Float) return Attribute(static_cast<float>(argument.real));
  if (argument.pointer == nullptr) return Attribute();
  if (kind == ParameterKind::IntArray) return Attribute(Get<aclIntArray>(argument)->values);
  if (kind == ParameterKind::FloatArray) return Attribute(Get<aclFloatArray>(argument)->values);
  if (kind == ParameterKind::BoolArray) return LaunchArguments::AttributeOf(Get<aclBoolArray>(argument).get());
  return Attribute(std::string(static_cast<const char*>(argument.pointer)));
}

class GeneratedCall final : public ExecutorTask {
 public:
  GeneratedCall(Executor executor, std::vector<const void*> handles)
      : executor_(std::move(executor)), handles_(std::move(handles)) {}

  uint64_t WorkspaceBytes() const override { return executor_.TilingResult().workspaceBytes; }

  void Run(void* workspace, uint64_t workspaceBytes, Stream& stream) override {
    const Operator& op = executor_.Op();
    // Running narrows such outputs to what the kernel reports, and the next run needs their full room again.
    std::optional<Executor> copy;
    Executor& running = op.ReportsShapes() ? copy.emplace(executor_) : executor_;
    running.Run(workspace, workspaceBytes, stream);
    for (size_t i = op.InputCount(); copy && i < handles_.size(); ++i) {
      const auto tensor = Handles<aclTensor>::Instance().Find(handles_[i]);
      if (tensor && op.Parameters()[i].shapeFromKernel)
        *tensor = aclTensor(running.Arguments().tensors[i].front(), tensor->Memory());
    }
  }

  std::shared_ptr<ExecutorTask> Snapshot() const override { return std::make_shared<GeneratedCall>(*this); }

  void Rebind(const Position& position, const aclTensor& tensor, void* address) override {
    const auto [side, index, member] = position;
    const Operator& op = executor_.Op();
    auto& tensors = executor_.Arguments().tensors;
    size_t seen = 0;
    for (size_t i = side == Position::Side::Outputs ? op.InputCount() : 0;
         i < (side == Position::Side::Inputs ? op.InputCount() : tensors.size()); ++i) {
      const bool isList = op.Parameters()[i].presence == ops::DYNAMIC;
      const size_t count = isList && !member ? tensors[i].size() : 1;
      if (index >= (seen += count)) continue;
      const size_t chosen = member.value_or(index - (seen - count));
      if (chosen >= tensors[i].size() || tensors[i][chosen].hostValues) break;
      tensor.SetStorageAddr(address);
      // An in-place input and its output are one tensor.
      for (size_t other = 0; other < tensors.size(); ++other) {
        if (other == i || op.InPlaceInput(other) == i || op.InPlaceInput(i) == other)
          tensors[other].at(chosen).storage = address;
      }
      return;
    }
    throw Error("the executor has no device tensor at index {}", index);
  }

  std::string Describe() const override { return DescribeArguments(executor_.Op(), executor_.Arguments()); }

 private:
  Executor executor_;
  // For each parameter, the caller's tensor. A shape that the kernel decides is written back to it.
  std::vector<const void*> handles_;
};

}  // namespace

std::vector<AclnnParameter> AclnnSignature(const Operator& op, uint32_t version) {
  std::vector<AclnnParameter> signature;
  const auto addTensors = [&](size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      if (op.Parameters()[i].version <= version && !op.InPlaceInput(i)) signature.push_back({KindOf(op, i), false, i});
    }
  };
  addTensors(0, op.InputCount());
  for (size_t i = 0; i < op.definition.attributes.size(); ++i) {
    constexpr ParameterKind kKinds[] = {ParameterKind::Bool,      ParameterKind::Int,       ParameterKind::Float,
                                        ParameterKind::String,    ParameterKind::BoolArray, ParameterKind::IntArray,
                                        ParameterKind::FloatArray};
    const ops::OpAttrDef& attribute = op.definition.attributes[i];
    const Attribute::Type type = attribute.value.GetType();
    if (attribute.version <= version && type != Attribute::Type::ListListInt)
      signature.push_back({kKinds[static_cast<int>(type)], true, i});
  }
  addTensors(op.InputCount(), op.Parameters().size());
  return signature;
}

uint32_t LatestVersion(const Operator& op) {
  uint32_t latest = 0;
  for (const auto& parameter : op.Parameters()) latest = std::max(latest, parameter.version);
  for (const auto& attribute : op.definition.attributes) latest = std::max(latest, attribute.version);
  return latest;
}

void PrepareAclnn(std::shared_ptr<const Operator> op, uint32_t version, std::span<const AscTwinArgument> arguments,
                  uint64_t* workspaceSize, aclOpExecutor** executor) {
  NotNull(workspaceSize, "workspaceSize", ACLNN_ERR_PARAM_NULLPTR);
  NotNull(executor, "executor", ACLNN_ERR_PARAM_NULLPTR);
  const std::vector<AclnnParameter> signature = AclnnSignature(*op, version);
  if (signature.size() != arguments.size()) {
    throw Error("{} has other parameters on {} than on the chip that its package was built for", op->name,
                op->chip.family)
        .WithCode(ACLNN_ERR_RUNTIME_ERROR);
  }
  Call call(*op);
  call.absentTensors = AbsentTensors::KeepTheirIndex;
  std::vector<const void*> handles(call.tensors.size());
  for (size_t i = 0; i < signature.size(); ++i) {
    const auto [kind, isAttribute, index] = signature[i];
    if (isAttribute) {
      call.attributes[index] = ToAttribute(kind, arguments[i]);
    } else {
      if (kind == ParameterKind::TensorList)
        NotNull(static_cast<const char*>(arguments[i].pointer), op->Label(index), ACLNN_ERR_PARAM_NULLPTR);
      call.tensors[index] = ToTensors(kind, arguments[i]);
      handles[index] = arguments[i].pointer;
    }
  }
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    if (const auto input = op->InPlaceInput(i)) call.tensors[i] = call.tensors[*input];
  }
  *executor = Publish(
      aclOpExecutor{std::make_shared<GeneratedCall>(Executor(std::move(op), std::move(call)), std::move(handles))});
  *workspaceSize = (*executor)->GetWorkspaceSize();
}

}  // namespace asctwin
