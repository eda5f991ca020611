#include "graph/run.h"

#include "asctwin/acl/descriptors.h"
#include "framework/operator/executor.h"
#include "graph/api_call.h"
#include "runtime/memory/device_memory.h"

namespace asctwin {
namespace {

struct Value {
  TensorArgument tensor;
  std::shared_ptr<std::byte[]> memory;
  size_t readsLeft = 0;
};

// A plain format only names the axes, so a program may say which it means.
ge::Format FormatOf(const Declared& declared, ge::Format actual) {
  const bool renames = declared && declared->GetFormat() != ge::FORMAT_ND && IsPlain(declared->GetFormat());
  return renames && IsPlain(actual) ? declared->GetFormat() : actual;
}

bool HasKnownShape(const Slot& slot) {
  return slot.declared && slot.declared->GetShape().GetShapeSize() != ge::UNKNOWN_DIM;
}

TensorArgument BlankOutput(const Slot& slot) {
  TensorArgument tensor = TensorArgument::Dense(
      ElementType::UInt8, HasKnownShape(slot) ? slot.declared->GetShape().GetDims() : Dimensions());
  const bool hasType = slot.declared && slot.declared->StatesType();
  tensor.type = hasType ? ElementTypeFor(slot.declared->GetDataType()) : ElementType::Undefined;
  if (slot.declared) tensor.format = slot.declared->GetFormat();
  return tensor;
}

// The operator's own inference comes first, and declared shapes only serve where it has no answer.
void Infer(const Step& step, Call& call) {
  std::vector<bool> hasShape(step.slots.size());
  for (size_t i = 0; i < hasShape.size(); ++i) hasShape[i] = step.overwrites[i].has_value();
  try {
    Call inferred = call;
    InferOutputs(*step.op, inferred, hasShape);
    call = std::move(inferred);
  } catch (const Error& error) {
    if (error.CodeOr(0) == ACLNN_ERR_INNER_INFERSHAPE_ERROR) throw;
    for (size_t i = 0; i < hasShape.size(); ++i)
      hasShape[i] = hasShape[i] || std::ranges::all_of(step.slots[i], HasKnownShape);
    InferOutputs(*step.op, call, hasShape);
  }
}

class Run {
 public:
  explicit Run(const Plan& plan) : values_(plan.readCounts.size()) {
    for (size_t i = 0; i < values_.size(); ++i) values_[i].readsLeft = plan.readCounts[i];
  }

  // Constants too are copied for each run, so that no kernel can change them.
  void Load(const Slot& slot, const ge::Tensor& given) {
    const TensorArgument layout = LayoutOf(given);
    if (!FitsType(slot.declared, layout.type))
      throw Error("type mismatch: it is declared as {}, but got {}", Describe(*slot.declared), Describe(layout));
    if (!FitsShape(slot.declared, layout.shape))
      throw Error("shape mismatch: it is declared as {}, but got {}", Describe(*slot.declared), Describe(layout));
    Value& value = values_[slot.value];
    if (value.readsLeft == 0) return;
    value.memory = CopyToDevice(given.GetData(), given.GetSize());
    value.tensor = layout;
    value.tensor.storage = value.memory.get();
    value.tensor.format = FormatOf(slot.declared, layout.format);
  }

  void Execute(const Step& step) {
    const Operator& op = *step.op;
    Call call(op);
    call.attributes = step.attributes;
    for (size_t i = 0; i < step.slots.size(); ++i) {
      for (size_t member = 0; member < step.slots[i].size(); ++member) {
        const Slot& slot = step.slots[i][member];
        call.tensors[i].push_back(!op.IsOutput(i)      ? Input(slot)
                                  : step.overwrites[i] ? Overwrite(step, i, member, call)
                                                       : BlankOutput(slot));
        if (!FitsType(slot.declared, call.tensors[i].back().type)) {
          throw Error("type mismatch: {} is declared as {}, but is {}", op.Label(i), Describe(*slot.declared),
                      Describe(call.tensors[i].back()));
        }
      }
    }
    Infer(step, call);
    AllocateOutputs(step, call);
    Executor executor(step.op, std::move(call));
    Launch(executor);
    KeepOutputs(step, executor.Arguments());
    for (size_t i = 0; i < op.InputCount(); ++i) {
      for (const Slot& slot : step.slots[i]) Release(values_[slot.value]);
    }
  }

  ge::Tensor Fetch(const Slot& slot) {
    Value& value = values_[slot.value];
    const TensorArgument& tensor = value.tensor;
    ge::TensorDesc description(ge::Shape(tensor.shape), FormatOf(slot.declared, tensor.format),
                               static_cast<ge::DataType>(tensor.type));
    description.SetOriginShape(description.GetShape());
    description.SetOriginFormat(description.GetFormat());
    description.SetRealDimCnt(std::ssize(tensor.shape));
    description.SetSize(static_cast<int64_t>(tensor.Bytes()));
    const auto* data = reinterpret_cast<const uint8_t*>(tensor.Data());
    const ge::Tensor result(description, std::vector<uint8_t>(data, data + tensor.Bytes()));
    Release(value);
    return result;
  }

 private:
  TensorArgument Input(const Slot& slot) const {
    TensorArgument tensor = values_[slot.value].tensor;
    tensor.format = FormatOf(slot.declared, tensor.format);
    return tensor;
  }

  // An output that is also an input. It takes that value's memory if nothing else will read it, and otherwise a copy.
  TensorArgument Overwrite(const Step& step, size_t parameter, size_t member, Call& call) {
    const size_t input = *step.overwrites[parameter];
    const Value& old = values_[step.slots[input][member].value];
    auto& memory = values_[step.slots[parameter][member].value].memory;
    memory = old.readsLeft == 1 ? old.memory : CopyToDevice(old.tensor.Data(), old.tensor.Bytes());
    call.tensors[input][member].storage = memory.get();
    return call.tensors[input][member];
  }

  void AllocateOutputs(const Step& step, Call& call) {
    for (size_t i = step.op->InputCount(); i < step.slots.size(); ++i) {
      for (size_t member = 0; !step.overwrites[i] && member < step.slots[i].size(); ++member) {
        auto& memory = values_[step.slots[i][member].value].memory;
        memory = AllocateOnDevice(call.tensors[i][member].Bytes());
        call.tensors[i][member].storage = memory.get();
      }
    }
  }

  static void Launch(Executor& executor) {
    Stream stream(nullptr);
    const uint64_t workspaceBytes = executor.TilingResult().workspaceBytes;
    executor.Run(AllocateOnDevice(workspaceBytes).get(), workspaceBytes, stream);
    stream.JoinHost();
    stream.ThrowFailure();
  }

  void KeepOutputs(const Step& step, const Call& finished) {
    for (size_t i = step.op->InputCount(); i < step.slots.size(); ++i) {
      for (size_t member = 0; member < step.slots[i].size(); ++member) {
        const Slot& slot = step.slots[i][member];
        Value& value = values_[slot.value];
        value.tensor = finished.tensors[i][member];
        if (!step.op->Parameters()[i].shapeFromKernel && !FitsShape(slot.declared, value.tensor.shape)) {
          Warn(fmt::format("{}: {} is declared as {}, but is inferred as {}", step.label, step.op->Label(i),
                           Describe(*slot.declared), Describe(value.tensor)));
        }
        if (value.readsLeft == 0) value = {};
      }
    }
  }

  static void Release(Value& value) {
    if (--value.readsLeft == 0) value = {};
  }

  std::vector<Value> values_;
};

}  // namespace

std::vector<ge::Tensor> RunPlan(const Plan& plan, const std::vector<ge::Tensor>& inputs) {
  if (inputs.size() != plan.feeds.size())
    throw Error("the graph takes {} inputs, one for each Data node, but got {}", plan.feeds.size(), inputs.size());
  Run run(plan);
  for (size_t i = 0; i < inputs.size(); ++i)
    About(fmt::format("input {}, for {}", i, plan.feeds[i].label), [&] { run.Load(plan.feeds[i].slot, inputs[i]); });
  for (const auto& constant : plan.constants)
    About(constant.first.label, [&] { run.Load(constant.first.slot, constant.second); });
  for (const Step& step : plan.steps) About(step.label, [&] { run.Execute(step); });
  std::vector<ge::Tensor> outputs;
  outputs.reserve(plan.results.size());
  for (const Slot& result : plan.results) outputs.push_back(run.Fetch(result));
  return outputs;
}

}  // namespace asctwin
