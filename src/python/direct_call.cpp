#include "python/direct_call.h"

#include "asctwin/acl/host_tasks.h"
#include "device/global_memory.h"
#include "framework/operator/executor.h"
#include "framework/operator/formats.h"
#include "runtime/api_call.h"
#include "runtime/memory/device_memory.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

// The tensors of a call, as views of device memory.
class Staging {
 public:
  Staging(const Operator& op, const DirectCall& direct) : call(direct.call) {
    for (size_t i = 0; i < call.tensors.size(); ++i) {
      for (size_t member = 0; member < call.tensors[i].size(); ++member) {
        TensorArgument& tensor = call.tensors[i][member];
        if (tensor.hostValues || tensor.Count() == 0) continue;
        const Contents contents = direct.contents[i][member];
        if (IsFractalNz(tensor.format) || !CurrentDevice().memory.IsReserved(tensor.Data()))
          tensor = CopyOf(tensor, contents, op.IsOutput(i)).onDevice;
        else if (contents == Contents::Unwritten && IsChecking())
          NoteUnwritten(tensor.Data(), tensor.Reach());
        else if (contents == Contents::Written)
          NoteWritten(tensor.Data(), tensor.Reach());
      }
    }
  }

  void WriteBack() const {
    for (const Copy& copy : copies_) {
      if (!copy.isOutput) continue;
      std::vector<std::byte> matrices(IsFractalNz(copy.onDevice.format) ? copy.original.Bytes() : 0);
      if (!matrices.empty()) UnpackFractals(copy.onDevice, matrices.data());
      copy.original.CopyFrom(matrices.empty() ? copy.memory.get() : matrices.data());
    }
  }

  Call call;

 private:
  struct Copy {
    TensorArgument original;  // As the caller holds it, which is never in FRACTAL_NZ.
    TensorArgument onDevice;
    DeviceBuffer memory;
    bool isOutput = false;
  };

  static void Fill(const Copy& copy) {
    if (!IsFractalNz(copy.onDevice.format)) return copy.original.CopyTo(copy.memory.get());
    std::vector<std::byte> matrices(copy.original.Bytes());
    copy.original.CopyTo(matrices.data());
    PackFractals(copy.onDevice, matrices.data());
  }

  // A view that is passed twice is still one tensor.
  const Copy& CopyOf(const TensorArgument& tensor, Contents contents, bool isOutput) {
    auto copy = std::find_if(copies_.begin(), copies_.end(), [&](const Copy& known) {
      const TensorArgument& other = known.original;
      return std::tie(other.storage, other.type, other.shape, other.strides, known.onDevice.format) ==
             std::tie(tensor.storage, tensor.type, tensor.shape, tensor.strides, tensor.format);
    });
    if (copy == copies_.end()) {
      copy = copies_.insert(
          copy, {tensor, TensorArgument::Dense(tensor.type, tensor.shape), AllocateOnDevice(tensor.Bytes())});
      SetFormat(copy->original, ge::FORMAT_ND);
      SetFormat(copy->onDevice, tensor.format);
      copy->onDevice.storage = copy->memory.get();
      if (contents != Contents::Unwritten) Fill(*copy);
    }
    copy->isOutput |= isOutput;
    return *copy;
  }

  std::vector<Copy> copies_;
};

}  // namespace

DirectResult RunDirectly(std::shared_ptr<const Operator> op, DirectCall& direct, CheckMode mode) {
  CurrentCall() = {"a call from Python"};
  // PyTorch's tensors may come from kernels on that stream.
  JoinCurrentStream();
  DirectResult result;
  CheckScope scope(mode);
  if (direct.isTraced) scope.trace.emplace();
  const Staging staging(*op, direct);
  Executor executor(op, staging.call);
  const uint64_t bytes = executor.TilingResult().workspaceBytes;
  static thread_local Stream stream(nullptr);
  result.completed = executor.Run(bytes != 0 ? AllocateOnDevice(bytes).get() : nullptr, bytes, stream).completed;
  stream.JoinHost();
  if (auto failure = stream.TakeFailure()) result.failure = failure->what();
  result.findings = scope.findings.All();
  if (scope.trace) result.trace = std::move(*scope.trace);
  if (result.completed) staging.WriteBack();
  for (size_t i = op->InputCount(); i < direct.call.tensors.size(); ++i) {
    if (op->Parameters()[i].shapeFromKernel) direct.call.tensors[i] = executor.Arguments().tensors[i];
  }
  return result;
}

}  // namespace asctwin
