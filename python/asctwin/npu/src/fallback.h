// Runs the CPU's kernel of an operator on the device's memory, in place.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "copies.h"
#include "generator.h"

namespace asctwin::npu {

template <class Convert>
c10::IValue MapTensors(const c10::IValue& value, Convert convert) {
  if (value.isTensor()) return value.toTensor().defined() ? c10::IValue(convert(value.toTensor())) : value;
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& element : value.toListRef()) list.push_back(MapTensors(element, convert));
  return list;
}

inline bool IsWritten(const c10::Argument& argument) {
  // Batch normalisation updates its statistics without saying so in its schema.
  return (argument.alias_info() != nullptr && argument.alias_info()->isWrite()) || argument.name() == "running_mean" ||
         argument.name() == "running_var";
}

class HostCall {
 public:
  explicit HostCall(const c10::OperatorHandle& op) : op_(op) {}

  void Run(torch::jit::Stack& stack, Turn turn) {
    const c10::FunctionSchema& schema = op_.schema();
    const size_t first = stack.size() - schema.arguments().size();
    for (size_t i = first; i < stack.size(); ++i) stack[i] = ToHost(stack[i], schema.arguments()[i - first]);
    task_ = {op_.operator_name().name.c_str(), turn.site};
    {
      const c10::impl::ExcludeDispatchKeyGuard noCasts(c10::autocast_dispatch_keyset);
      op_.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &stack);
    }
    for (const Operand& operand : operands_) {
      if (operand.isWritten) Update(operand);
      AddAccesses(task_, operand.device, operand.isWritten);
    }
    for (size_t i = first; i < stack.size(); ++i) stack[i] = ToDevice(stack[i]);
    BeginTask(turn.stream, task_);
  }

 private:
  struct Operand {
    at::Tensor device, host;
    bool isWritten;
  };

  static bool MayBeOnHost(const at::Tensor& tensor, const c10::Argument& argument) {
    if (!tensor.is_cpu() || IsWritten(argument)) return false;
    const bool isIndex = argument.name() == "indices" && argument.type()->kind() == c10::TypeKind::ListType;
    return tensor.dim() == 0 || isIndex || argument.name() == "input_lengths" || argument.name() == "target_lengths";
  }

  static bool IsGenerator(const c10::Argument& argument) {
    const auto* optional = argument.type()->castRaw<c10::OptionalType>();
    return (optional != nullptr ? optional->getElementType() : argument.type())->kind() == c10::TypeKind::GeneratorType;
  }

  c10::IValue ToHost(const c10::IValue& value, const c10::Argument& argument) {
    if (value.isDevice() && value.toDevice().type() == kType) {
      RequireIndex(value.toDevice().index());
      return c10::Device(at::kCPU);
    }
    if (IsGenerator(argument)) return Generator::HostOf(value.isNone() ? Generator::Default() : value.toGenerator());
    return MapTensors(value, [&](const at::Tensor& tensor) {
      if (IsOnDevice(tensor)) return AliasOf(tensor, IsWritten(argument));
      TORCH_CHECK(MayBeOnHost(tensor, argument), "Expected all tensors to be on the same device, but argument '",
                  argument.name(), "' of ", op_.operator_name(), " is on ", tensor.device(), ", and others on npu:0");
      return tensor;
    });
  }

  // Kernels look at which operands are one tensor or share a storage, so the aliases keep both.
  at::Tensor AliasOf(const at::Tensor& tensor, bool isWritten) {
    c10::Storage storage;
    for (Operand& operand : operands_) {
      if (operand.device.is_same(tensor)) {
        operand.isWritten |= isWritten;
        return operand.host;
      }
      if (operand.device.is_alias_of(tensor)) storage = operand.host.storage();
    }
    operands_.push_back({tensor, HostAlias(tensor, storage ? storage : HostAlias(tensor.storage())), isWritten});
    return operands_.back().host;
  }

  // The kernel may have given an output another shape, and for that moved it to the host's memory.
  static void Update(const Operand& operand) {
    WriteBack(operand.device.storage(), operand.host.storage());
    const bool sameLayout = operand.device.sizes() == operand.host.sizes() &&
                            operand.device.strides() == operand.host.strides() &&
                            operand.device.storage_offset() == operand.host.storage_offset();
    if (!sameLayout) CopyLayout(operand.device, operand.host);
    NoteTensorWritten(operand.device);
  }

  c10::IValue ToDevice(const c10::IValue& value) {
    return MapTensors(value, [&](const at::Tensor& result) {
      for (const Operand& operand : operands_) {
        if (operand.host.is_same(result)) return operand.device;
      }
      TORCH_CHECK_NOT_IMPLEMENTED(result.layout() == at::kStrided && !result.is_quantized() && !result.is_nested(),
                                  op_.operator_name(), " makes a sparse, quantized or nested tensor, which npu lacks");
      at::Tensor copy = EmptyLike(result);
      CopyElements(copy, result);
      AddAccesses(task_, copy, true);
      return copy;
    });
  }

  const c10::OperatorHandle& op_;
  std::vector<Operand> operands_;
  HostTask task_ = {};
};

// For CPU kernels that suit any device: they change only a tensor's description, or only call other operators.
inline void RunAsItIs(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
}

// The CPU's kernels grow a storage through its own allocator, but move the contents behind the checker's back.
inline void RunAndGrow(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const auto arguments = torch::jit::last(*stack, op.schema().arguments().size());
  const c10::Storage storage = arguments[1].isStorage() ? arguments[1].toStorage() : arguments[0].toTensor().storage();
  TORCH_CHECK_NOT_IMPLEMENTED(arguments[1].isStorage() || !IsFractal(storage),
                              "a tensor in FRACTAL_NZ cannot be resized");
  const size_t bytes = storage.nbytes();
  RunAsItIs(op, stack);
  if (storage.nbytes() > bytes && bytes != 0) NoteWritten(storage.data(), bytes);
}

}  // namespace asctwin::npu
