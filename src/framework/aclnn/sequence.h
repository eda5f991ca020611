// The steps of a hand-written aclnn function: kernels, and work that is done natively.
#pragma once

#include <functional>
#include <span>

#include "framework/aclnn/descriptors.h"
#include "framework/operator/executor.h"

namespace asctwin {

class Sequence final : public ExecutorTask {
 public:
  // Gets the step's output and then its inputs, each with its memory.
  using HostAction = std::function<void(std::span<const TensorArgument> tensors)>;

  static Sequence& Of(const aclOpExecutor* executor);
  explicit Sequence(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {}
  ~Sequence() override;

  // A handle that lives as long as this.
  template <class T>
  T* Keep(T object) {
    return Adopt(Publish(std::move(object)));
  }
  template <class T>
  T* Adopt(T* handle) {
    if (handle != nullptr) releases_.push_back([handle] { Handles<T>::Instance().TryDestroy(handle); });
    return handle;
  }
  aclTensor* NewScratch(TensorArgument view);

  // `tensors` are those of the executor's call, by parameter.
  void AddKernel(Executor executor, const std::vector<std::vector<const aclTensor*>>& tensors);
  void AddHostStep(const aclTensor* output, const std::vector<const aclTensor*>& inputs, HostAction action);
  // Is left out of a run in which `from` can live in the memory of `to` all along.
  void AddCopy(const aclTensor* to, const aclTensor* from, HostAction action);

  uint64_t WorkspaceBytes() const override;
  void Run(void* workspace, uint64_t workspaceBytes, Stream& stream) override;
  std::shared_ptr<ExecutorTask> Snapshot() const override;
  void Rebind(const Position& position, const aclTensor& tensor, void* address) override;
  std::string Describe() const override;

 private:
  // A tensor as it was when its step was added.
  struct Operand {
    TensorArgument Bound() const;
    Range Extent() const;

    TensorArgument view;
    std::shared_ptr<TensorMemory> memory;
    bool isWritten;
  };
  struct Step {
    std::vector<Operand> operands;
    std::optional<Executor> kernel;
    HostAction action;
    bool isCopy = false;
    // By parameter, the outputs whose shapes the kernel decides.
    std::map<size_t, std::shared_ptr<aclTensor>> reshaped;
  };

  static Operand OperandOf(const aclTensor* tensor, bool isWritten);
  bool CanLeaveOut(const Step& copy) const;
  bool RunStep(Step& step, void* workspace, uint64_t workspaceBytes, Stream& stream);

  std::vector<std::string> arguments_;  // As LayerCall has them.
  std::vector<Step> steps_;
  // How much of each scratch memory the steps reach.
  std::map<TensorMemory*, uint64_t> scratchBytes_;
  std::vector<std::function<void()>> releases_;
};

}  // namespace asctwin
