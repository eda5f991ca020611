#include "framework/aclnn/sequence.h"

#include <fmt/ranges.h>

#include "device/global_memory.h"
#include "framework/aclnn/descriptions.h"
#include "numerics/elements.h"
#include "runtime/memory/device_memory.h"

namespace asctwin {
namespace {

uint64_t BytesReached(const TensorArgument& view) { return BytesOf(view.type, view.offset) + view.Reach(); }

}  // namespace

TensorArgument Sequence::Operand::Bound() const {
  TensorArgument bound = view;
  bound.storage = memory->address;
  return bound;
}

Range Sequence::Operand::Extent() const {
  return view.hostValues || memory->address == nullptr ? Range{} : RangeOf(Bound().Data(), view.Reach());
}

Sequence& Sequence::Of(const aclOpExecutor* executor) {
  auto* sequence = dynamic_cast<Sequence*>(Resolve(executor)->work.get());
  if (sequence == nullptr) throw Error("steps can only be added to an executor from CREATE_EXECUTOR");
  return *sequence;
}

Sequence::~Sequence() {
  for (const auto& release : releases_) release();
}

aclTensor* Sequence::NewScratch(TensorArgument view) {
  return Keep(aclTensor(std::move(view), std::make_shared<TensorMemory>(TensorMemory{nullptr, true})));
}

Sequence::Operand Sequence::OperandOf(const aclTensor* handle, bool isWritten) {
  const auto tensor = Resolve(handle);
  Operand operand{tensor->Value(), tensor->Memory(), isWritten};
  operand.view.Validate();
  if (isWritten && operand.view.hostValues) throw Error("a tensor on the host cannot be an output");
  return operand;
}

void Sequence::AddKernel(Executor executor, const std::vector<std::vector<const aclTensor*>>& tensors) {
  Step step;
  for (size_t i = 0; i < tensors.size(); ++i) {
    for (const aclTensor* tensor : tensors[i]) step.operands.push_back(OperandOf(tensor, executor.Op().IsOutput(i)));
    if (executor.Op().Parameters()[i].shapeFromKernel && !tensors[i].empty()) step.reshaped[i] = Resolve(tensors[i][0]);
  }
  step.kernel = std::move(executor);
  steps_.push_back(std::move(step));
}

void Sequence::AddHostStep(const aclTensor* output, const std::vector<const aclTensor*>& inputs, HostAction action) {
  Step step{{OperandOf(output, true)}, {}, std::move(action)};
  for (const aclTensor* input : inputs) step.operands.push_back(OperandOf(input, false));
  steps_.push_back(std::move(step));
}

void Sequence::AddCopy(const aclTensor* to, const aclTensor* from, HostAction action) {
  AddHostStep(to, {from}, std::move(action));
  steps_.back().isCopy = true;
}

uint64_t Sequence::WorkspaceBytes() const {
  uint64_t most = 0;
  for (const Step& step : steps_) most = std::max(most, step.kernel ? step.kernel->TilingResult().workspaceBytes : 0);
  return most;
}

// From the first use of the source on, nothing else may touch the destination, and after the copy nothing the source.
bool Sequence::CanLeaveOut(const Step& copy) const {
  const Operand& to = copy.operands[0];
  const Operand& from = copy.operands[1];
  if (!from.memory->isScratch || from.memory->address != nullptr || to.memory->isScratch || !to.view.IsContiguous() ||
      !from.view.IsContiguous() || from.view.Bytes() != scratchBytes_.at(from.memory.get()))
    return false;
  bool isInUse = false;
  for (const Step& step : steps_) {
    for (const Operand& operand : step.operands) isInUse |= operand.memory == from.memory;
    for (const Operand& operand : step.operands) {
      const bool clashes = operand.memory == from.memory
                               ? operand.isWritten && &step > &copy
                               : isInUse && &operand != &to && !operand.Extent().Within(to.Extent()).Empty();
      if (clashes) return false;
    }
  }
  return true;
}

bool Sequence::RunStep(Step& step, void* workspace, uint64_t workspaceBytes, Stream& stream) {
  if (step.kernel) {
    auto operand = step.operands.begin();
    for (auto& tensors : step.kernel->Arguments().tensors) {
      for (TensorArgument& tensor : tensors) tensor.storage = operand++->memory->address;
    }
    if (step.reshaped.empty()) return step.kernel->Run(workspace, workspaceBytes, stream).completed;
    // The step itself keeps the full shapes, for another run.
    Executor running = *step.kernel;
    if (!running.Run(workspace, workspaceBytes, stream).completed) return false;
    for (const auto& [parameter, tensor] : step.reshaped)
      *tensor = aclTensor(running.Arguments().tensors[parameter].front(), tensor->Memory());
    return true;
  }
  std::vector<TensorArgument> tensors;
  std::vector<TaskAccess> accesses;
  for (const Operand& operand : step.operands) {
    tensors.push_back(operand.Bound());
    accesses.push_back({operand.Extent(), operand.isWritten});
  }
  if (IsChecking()) NoteTask(stream.number, accesses);
  step.action(tensors);
  NoteWritten(tensors[0].Data(), tensors[0].Reach());
  return true;
}

void Sequence::Run(void* workspace, uint64_t workspaceBytes, Stream& stream) {
  if (!stream.RunsTasks()) return;
  // All that can be refused is refused before the first step writes anything.
  RequireWorkspace(workspace, workspaceBytes, WorkspaceBytes());
  for (const Step& step : steps_) {
    for (const Operand& operand : step.operands) {
      if (!operand.memory->isScratch) {
        if (!operand.view.hostValues)
          RequireDeviceMemory(operand.Bound(), "a tensor of " + asctwin::Describe(operand.view));
        continue;
      }
      operand.memory->address = nullptr;
      uint64_t& bytes = scratchBytes_[operand.memory.get()];
      bytes = std::max(bytes, BytesReached(operand.view));
    }
  }

  std::vector<Step*> needed;
  for (Step& step : steps_) {
    if (step.isCopy && CanLeaveOut(step))
      step.operands[1].memory->address = step.operands[0].Bound().Data();
    else
      needed.push_back(&step);
  }
  std::vector<DeviceBuffer> scratch;
  for (const auto& [memory, bytes] : scratchBytes_) {
    if (memory->address == nullptr) memory->address = scratch.emplace_back(AllocateOnDevice(bytes)).get();
  }
  for (Step* step : needed) {
    if (!RunStep(*step, workspace, workspaceBytes, stream)) return;
  }
}

std::shared_ptr<ExecutorTask> Sequence::Snapshot() const {
  auto copy = std::make_shared<Sequence>(arguments_);
  copy->steps_ = steps_;
  std::map<const TensorMemory*, std::shared_ptr<TensorMemory>> copies;
  for (Step& step : copy->steps_) {
    for (Operand& operand : step.operands) {
      auto& memory = copies[operand.memory.get()];
      if (!memory) memory = std::make_shared<TensorMemory>(*operand.memory);
      operand.memory = memory;
    }
  }
  return copy;
}

// The steps know tensors by their memory, and not by their places among the function's parameters.
void Sequence::Rebind(const Position&, const aclTensor& tensor, void* address) { tensor.SetStorageAddr(address); }

std::string Sequence::Describe() const {
  std::vector<std::string> parts = arguments_;
  // A layer need not name its arguments, and then those of its kernels stand in.
  for (const Step& step : steps_) {
    if (!arguments_.empty() || !step.kernel) continue;
    const Operator& op = step.kernel->Op();
    parts.push_back(fmt::format("{}({})", op.name, DescribeArguments(op, step.kernel->Arguments())));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace asctwin
