// What a hand-written first phase asks of its executor.
#include "asctwin/acl/runtime.h"
#include "asctwin/opdev/launcher.h"
#include "framework/aclnn/layer_call.h"
#include "framework/aclnn/sequence.h"
#include "numerics/elements.h"

using namespace asctwin;

namespace {

TensorArgument DenseAs(const op::Shape& shape, op::DataType type, op::Format format) {
  TensorArgument tensor = TensorArgument::Dense(static_cast<ElementType>(type), op::ToShapeVector(shape));
  tensor.format = format;
  return tensor;
}

std::shared_ptr<const Operator> OperatorNamed(const char* name) {
  const LayerCall* call = LayerCall::Current();
  auto op = call != nullptr ? call->findInPackage(name) : nullptr;
  return op ? op : FindOperator(name);
}

// A layer's numbers have their C++ types, and the operator reads them as the types that it declares.
Attribute AsDeclared(const Attribute& given, const Operator& op, const ops::OpAttrDef& declared) {
  using Type = Attribute::Type;
  const Type wanted = declared.value.GetType();
  if (!given.HasValue() || given.GetType() == wanted) return given;
  if (given.GetType() > Type::Float || wanted > Type::Float)
    throw Error("attribute {} of {} has another type in OP_ATTR than in the OpDef", declared.name, op.name);
  int64_t whole = 0;
  std::memcpy(&whole, given.Data(), sizeof whole);
  if (given.GetType() == Type::Float) {
    const float real = *static_cast<const float*>(given.Data());
    if (wanted == Type::Bool) return Attribute(real != 0);
    StoreNumber(&whole, ElementType::Int64, real);
  }
  return wanted == Type::Bool  ? Attribute(whole != 0)
         : wanted == Type::Int ? Attribute(whole)
                               : Attribute(static_cast<float>(whole));
}

// Fills in `call`, and gives its tensors by parameter.
std::vector<LaunchArguments::Tensors> Match(const Operator& op, const LaunchArguments& arguments, Call& call) {
  const auto requireAtMost = [&](size_t given, size_t most, const char* what) {
    if (given > most) throw Error("{} has {} {}, but got {}", op.name, most, what, given);
  };
  requireAtMost(arguments.inputs.size(), op.InputCount(), "inputs");
  requireAtMost(arguments.outputs.size(), op.Parameters().size() - op.InputCount(), "outputs");

  std::vector<LaunchArguments::Tensors> tensors = arguments.inputs;
  tensors.resize(op.InputCount());
  tensors.insert(tensors.end(), arguments.outputs.begin(), arguments.outputs.end());
  for (size_t i = 0; i < tensors.size(); ++i) {
    for (const aclTensor* tensor : tensors[i]) call.tensors[i].push_back(Resolve(tensor)->Value());
  }
  for (size_t i = 0; i < arguments.attributes.size(); ++i) {
    if (i < call.attributes.size())
      call.attributes[i] = AsDeclared(arguments.attributes[i], op, op.definition.attributes[i]);
    else
      call.furtherAttributes.push_back(arguments.attributes[i]);
  }
  return tensors;
}

template <class Handle>
Handle* Adopted(aclOpExecutor* executor, const char* name, Handle* handle) {
  if (handle == nullptr) LogError(name, aclGetRecentErrMsg());
  return MakeOrNull(name, [&] { return Sequence::Of(executor).Adopt(handle); });
}

}  // namespace

void aclTensor::StoreOnHost(int64_t first, const void* values, ElementType given, uint64_t count,
                            op::DataType wanted) const {
  Attempt("SetData", [&] {
    TensorArgument part = TensorArgument::OnHost(given, {static_cast<int64_t>(count)}, values);
    part.ConvertTo(static_cast<ElementType>(wanted));
    if (!value_.hostValues || BitsOf(part.type) != BitsOf(value_.type) || first < 0 || first + count > value_.Count())
      throw Error("{} does not fit at {} of {}, which must be on the host", Describe(part), first, Describe(value_));
    std::ranges::copy(*part.hostValues, value_.Data() + BytesOf(part.type, first));
  });
}

UniqueExecutor::UniqueExecutor(const char*) {
  const LayerCall* call = LayerCall::Current();
  auto steps = std::make_shared<Sequence>(call != nullptr ? call->described : std::vector<std::string>());
  executor_ = Publish(aclOpExecutor{std::move(steps)});
}

UniqueExecutor::~UniqueExecutor() { Handles<aclOpExecutor>::Instance().TryDestroy(executor_); }

uint64_t aclOpExecutor::GetWorkspaceSize() const { return work->WorkspaceBytes(); }

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& shape, op::DataType type, op::Format format) {
  return AllocTensor(shape, shape, type, format, format);
}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& storageShape, const op::Shape& originalShape, op::DataType type,
                                      op::Format storageFormat, op::Format originalFormat) {
  return MakeOrNull(__func__, [&] {
    aclTensor* tensor = Sequence::Of(this).NewScratch(DenseAs(originalShape, type, storageFormat));
    tensor->SetStorageShape(storageShape);
    tensor->SetViewFormat(originalFormat);
    tensor->SetOriginalFormat(originalFormat);
    return tensor;
  });
}

aclTensor* aclOpExecutor::AllocHostTensor(const op::Shape& shape, op::DataType type, op::Format format) {
  return MakeOrNull(__func__, [&] {
    TensorArgument tensor = DenseAs(shape, type, format);
    tensor.hostValues.emplace(tensor.Bytes());
    return Sequence::Of(this).Keep(aclTensor(std::move(tensor)));
  });
}

aclTensor* aclOpExecutor::FromHost(const void* values, ElementType given, uint64_t count, op::DataType wanted) {
  return MakeOrNull("ConvertToTensor", [&] {
    if (count != 0) NotNull(static_cast<const char*>(values), "the values");
    TensorArgument tensor = TensorArgument::OnHost(given, {static_cast<int64_t>(count)}, values);
    tensor.ConvertTo(static_cast<ElementType>(wanted));
    return Sequence::Of(this).Keep(aclTensor(std::move(tensor)));
  });
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset) {
  return MakeOrNull(__func__, [&] {
    return CreateView(tensor, shape, shape, DenseAs(shape, ge::DT_UINT8, ge::FORMAT_ND).strides, offset);
  });
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, const op::Shape& storageShape,
                                     const op::Strides& strides, int64_t offset) {
  return MakeOrNull(__func__, [&] {
    TensorArgument view = Resolve(tensor)->Value();
    view.shape = op::ToShapeVector(shape);
    view.storageShape = op::ToShapeVector(storageShape);
    view.strides = strides;
    view.offset = offset;
    view.Validate();
    if (view.hostValues && (offset != 0 || !view.IsContiguous() || view.Bytes() > view.hostValues->size()))
      throw Error("a view of a tensor on the host must be contiguous, and start where that does");
    return Sequence::Of(this).Keep(aclTensor(std::move(view), tensor->Memory()));
  });
}

aclIntArray* aclOpExecutor::AllocIntArray(const int64_t* values, uint64_t count) {
  return Adopted(this, __func__, aclCreateIntArray(values, count));
}

aclFloatArray* aclOpExecutor::AllocFloatArray(const float* values, uint64_t count) {
  return Adopted(this, __func__, aclCreateFloatArray(values, count));
}

aclBoolArray* aclOpExecutor::AllocBoolArray(const bool* values, uint64_t count) {
  return Adopted(this, __func__, aclCreateBoolArray(values, count));
}

aclTensorList* aclOpExecutor::AllocTensorList(const aclTensor* const* tensors, uint64_t count) {
  return Adopted(this, __func__, aclCreateTensorList(tensors, count));
}

aclScalarList* aclOpExecutor::AllocScalarList(const aclScalar* const* scalars, uint64_t count) {
  return Adopted(this, __func__, aclCreateScalarList(scalars, count));
}

aclScalar* aclOpExecutor::AllocScalar(const void* value, op::DataType type) {
  return Adopted(this, __func__, aclCreateScalar(const_cast<void*>(value), op::ToAclDataType(type)));
}

aclnnStatus asctwin::AddLaunch(aclOpExecutor* executor, const char* operatorName,
                               const LaunchArguments& arguments) noexcept {
  return Attempt(operatorName, [&] {
    const auto op = OperatorNamed(operatorName);
    for (const size_t output : arguments.reportedShapes) {
      if (output >= op->Parameters().size() - op->InputCount() ||
          !op->Parameters()[op->InputCount() + output].shapeFromKernel)
        throw Error("OP_OUTSHAPE names output {}, which has no OutputShapeDependOnCompute in the OpDef", output);
    }
    Call call(*op);
    const auto tensors = Match(*op, arguments, call);
    Sequence::Of(executor).AddKernel(Executor(op, std::move(call)), tensors);
  });
}

void asctwin::RefuseFunction(const char* name) {
  throw Error("{} is not supported yet", name).WithCode(ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
}

aclnnStatus asctwin::InferLaunch(const char* operatorName, const LaunchArguments& arguments) noexcept {
  return Attempt(operatorName, [&] {
    const auto op = OperatorNamed(operatorName);
    Call call(*op);
    const auto tensors = Match(*op, arguments, call);
    InferOutputs(*op, call, std::vector<bool>(call.tensors.size()));
    for (size_t i = op->InputCount(); i < tensors.size(); ++i) {
      for (size_t member = 0; member < tensors[i].size(); ++member) {
        const auto output = Resolve(tensors[i][member]);
        const op::Shape shape = ToShape(call.tensors[i][member].shape);
        if (shape != output->GetViewShape()) output->SetViewShape(shape);
        output->SetStorageShape(shape);
        output->SetOriginalShape(shape);
      }
    }
  });
}
