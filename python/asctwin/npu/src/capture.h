// While a graph is captured, an operator does not run. Its meta kernel gives the shapes of its results, and each replay
// fills those in.
#pragma once

#include "fallback.h"

namespace asctwin::npu {

class CapturedCall {
 public:
  // Replaces the arguments on the stack with the results.
  CapturedCall(const c10::OperatorHandle& op, torch::jit::Stack& stack) : op_(op), site_(PythonLine::Current()) {
    TORCH_CHECK_NOT_IMPLEMENTED(op.hasComputedKernelForDispatchKey(c10::DispatchKey::Meta), op.operator_name(),
                                " has no meta kernel, so it cannot be captured in a graph");
    const size_t first = stack.size() - op.schema().arguments().size();
    arguments_.assign(stack.begin() + static_cast<ptrdiff_t>(first), stack.end());
    std::vector<std::pair<at::Tensor, at::Tensor>> operands;
    for (size_t i = first; i < stack.size(); ++i) {
      if (stack[i].isDevice()) stack[i] = c10::Device(at::kMeta);
      if (stack[i].isGenerator()) stack[i] = c10::IValue();
      stack[i] = MapTensors(stack[i], [&](const at::Tensor& tensor) {
        if (!IsOnDevice(tensor)) return tensor;
        return operands
            .emplace_back(tensor,
                          at::detail::empty_strided_meta(tensor.sizes(), tensor.strides(), tensor.scalar_type()))
            .second;
      });
    }
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::Meta), &stack);
    for (const auto& [device, meta] : operands) {
      if (device.sizes() != meta.sizes()) device.resize_(meta.sizes());
    }
    for (size_t i = first; i < stack.size(); ++i) {
      stack[i] = MapTensors(stack[i], [&](const at::Tensor& result) {
        const auto same = std::ranges::find_if(operands, [&](const auto& pair) { return pair.second.is_same(result); });
        return same != operands.end() ? same->first : EmptyLike(result);
      });
      MapTensors(stack[i], [&](const at::Tensor& result) { return results_.emplace_back(Frozen(result)); });
    }
    for (c10::IValue& argument : arguments_) argument = MapTensors(argument, Frozen);
  }

  void operator()(Stream& stream) const {
    const c10::InferenceMode outsideAutograd;
    torch::jit::Stack stack = arguments_;
    HostCall(op_).Run(stack, {stream, site_});
    auto kept = results_.begin();
    for (const c10::IValue& value : stack) {
      MapTensors(value, [&](const at::Tensor& result) {
        if (kept != results_.end() && !kept++->is_alias_of(result)) CopyInTurn(kept[-1], result, {stream, site_});
        return result;
      });
    }
  }

 private:
  c10::OperatorHandle op_;
  const void* site_;
  torch::jit::Stack arguments_;
  std::vector<at::Tensor> results_;
};

inline void RunOnHost(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  TORCH_CHECK_NOT_IMPLEMENTED(op.hasComputedKernelForDispatchKey(c10::DispatchKey::CPU), op.operator_name(),
                              " has no kernel for npu, and none for the CPU to fall back to");
  IsBeingCaptured() ? CaptureTask(CurrentStream(), CapturedCall(op, *stack)) : HostCall(op).Run(*stack, Turn::Now());
}

}  // namespace asctwin::npu
