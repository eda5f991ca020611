// The two phases of a generated aclnn call, and executors that run more than once.
#include "framework/aclnn.h"

#include "framework/descriptors.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using Kind = AclnnParameter::Kind;
using Passing = ops::OpParamDef::Passing;

Kind KindOf(const Operator& op, size_t index) {
  const ops::OpParamDef& parameter = op.Parameters()[index];
  const ElementType type = op.Combinations().front().types[index];
  if (parameter.presence == ops::DYNAMIC) return Kind::TensorList;
  if (op.IsOutput(index) || parameter.passing == Passing::Tensor) return Kind::Tensor;
  if (parameter.passing != Passing::Array)
    return parameter.passing == Passing::Scalar ? Kind::Scalar : Kind::ScalarList;
  return type == ElementType::Bool           ? Kind::BoolArray
         : (SetOf(type) & types::kInts) != 0 ? Kind::IntArray
                                             : Kind::FloatArray;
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

std::vector<TensorArgument> ToTensors(Kind kind, const AscTwinArgument& argument) {
  if (argument.pointer == nullptr) return {};
  switch (kind) {
    case Kind::Tensor: return {Get<aclTensor>(argument)->value};
    case Kind::Scalar: return {Get<aclScalar>(argument)->value};
    case Kind::ScalarList: return {FromScalars(Get<aclScalarList>(argument)->values)};
    case Kind::IntArray: return {FromValues<int64_t>(Get<aclIntArray>(argument)->values)};
    case Kind::FloatArray: return {FromValues<float>(Get<aclFloatArray>(argument)->values)};
    case Kind::BoolArray: return {FromValues<bool>(Get<aclBoolArray>(argument)->values)};
    default: break;
  }
  std::vector<TensorArgument> tensors;
  const auto list = Get<aclTensorList>(argument);
  for (const aclTensor* member : list->values) tensors.push_back(Resolve(member)->value);
  return tensors;
}

Attribute ToAttribute(Kind kind, const AscTwinArgument& argument) {
  if (kind == Kind::Bool) return Attribute(argument.whole != 0);
  if (kind == Kind::Int) return Attribute(argument.whole);
  if (kind == Kind::Float) return Attribute(static_cast<float>(argument.real));
  if (argument.pointer == nullptr) return Attribute();
  if (kind == Kind::IntArray) return Attribute(Get<aclIntArray>(argument)->values);
  if (kind == Kind::FloatArray) return Attribute(Get<aclFloatArray>(argument)->values);
  if (kind == Kind::BoolArray) return Attribute(Get<aclBoolArray>(argument)->values);
  return Attribute(std::string(static_cast<const char*>(argument.pointer)));
}

enum class Side { Inputs, Outputs, Both };

// Points a tensor of a repeatable executor at other memory. `member` is empty where `index` counts tensors.
void Rebind(aclOpExecutor* handle, Side side, size_t index, std::optional<size_t> member, const aclTensor* tensor,
            void* address) {
  const auto executor = Resolve(handle);
  const Operator& op = executor->executor.Op();
  auto& tensors = executor->executor.Arguments().tensors;
  NotNull(static_cast<char*>(address), "the address", ACLNN_ERR_PARAM_NULLPTR);

  size_t seen = 0;
  for (size_t i = side == Side::Outputs ? op.InputCount() : 0;
       i < (side == Side::Inputs ? op.InputCount() : tensors.size()); ++i) {
    const size_t count = member ? 1 : tensors[i].size();
    if (index >= (seen += count)) continue;
    const size_t chosen = member.value_or(index - (seen - count));
    if (chosen >= tensors[i].size() || tensors[i][chosen].hostValues) break;
    Resolve(tensor)->value.storage = address;
    // An in-place input and its output are one tensor.
    for (size_t other = 0; other < tensors.size(); ++other) {
      if (other == i || op.InPlaceInput(other) == i || op.InPlaceInput(i) == other)
        tensors[other].at(chosen).storage = address;
    }
    return;
  }
  throw Error("the executor has no device tensor at index {}", index);
}

void RebindMember(aclOpExecutor* executor, Side side, size_t parameter, size_t member, const aclTensorList* handle,
                  void* address) {
  const auto list = Resolve(handle);
  if (member >= list->values.size())
    throw Error("the list has {} tensors, but the index is {}", list->values.size(), member);
  Rebind(executor, side, parameter, member, list->values[member], address);
}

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
    constexpr Kind kKinds[] = {Kind::Bool,      Kind::Int,      Kind::Float,     Kind::String,
                               Kind::BoolArray, Kind::IntArray, Kind::FloatArray};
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
  std::vector<const void*> handles(call.tensors.size());
  for (size_t i = 0; i < signature.size(); ++i) {
    const auto [kind, isAttribute, index] = signature[i];
    if (isAttribute) {
      call.attributes[index] = ToAttribute(kind, arguments[i]);
    } else {
      if (kind == Kind::TensorList)
        NotNull(static_cast<const char*>(arguments[i].pointer), op->Label(index), ACLNN_ERR_PARAM_NULLPTR);
      call.tensors[index] = ToTensors(kind, arguments[i]);
      handles[index] = arguments[i].pointer;
    }
  }
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    if (const auto input = op->InPlaceInput(i)) call.tensors[i] = call.tensors[*input];
  }
  *executor = Publish(aclOpExecutor{Executor(std::move(op), std::move(call)), std::move(handles)});
  *workspaceSize = (*executor)->executor.TilingResult().workspaceBytes;
}

}  // namespace asctwin

using namespace asctwin;

aclnnStatus asctwinRunV1(const char* api, const void* caller, void* workspace, uint64_t workspaceSize,
                         aclOpExecutor* executor, aclrtStream stream) {
  return Guard({api, caller}, ACLNN_ERR_PARAM_INVALID, [&] {
    const auto prepared = Resolve(executor);
    const Operator& op = prepared->executor.Op();
    if (!prepared->repeatable) Handles<aclOpExecutor>::Instance().Destroy(executor);
    // Running narrows such outputs to what the kernel reports, and the next run needs their full room again.
    std::optional<Executor> copy;
    Executor& running = op.ReportsShapes() ? copy.emplace(prepared->executor) : prepared->executor;
    running.Run(workspace, workspaceSize, *Stream::From(stream));
    for (size_t i = op.InputCount(); copy && i < prepared->handles.size(); ++i) {
      const auto tensor = Handles<aclTensor>::Instance().Find(prepared->handles[i]);
      if (tensor && op.Parameters()[i].shapeFromKernel) tensor->value = running.Arguments().tensors[i].front();
    }
  });
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return GuardAclnn(__func__, [&] { Resolve(executor)->repeatable = true; });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return GuardAclnn(__func__, [&] { Handles<aclOpExecutor>::Instance().Destroy(Resolve(executor).get()); });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, Side::Inputs, index, {}, tensor, address); });
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, Side::Outputs, index, {}, tensor, address); });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, Side::Both, index, {}, tensor, address); });
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                         void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Inputs, parameter, member, list, address); });
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                          void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Outputs, parameter, member, list, address); });
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                    void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Both, parameter, member, list, address); });
}
