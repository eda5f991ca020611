// aclnn's handles, and what an executor does when it runs.
#pragma once

#include "asctwin/opdev/executor.h"
#include "runtime/handles.h"
#include "runtime/streams/stream.h"

namespace asctwin {

// A generated function's one operator, or a hand-written function's steps.
class ExecutorTask {
 public:
  // Which tensor the caller means. `member` is empty where `index` counts tensors, and not parameters.
  struct Position {
    enum class Side { Inputs, Outputs, Both };
    Side side;
    size_t index;
    std::optional<size_t> member;
  };

  virtual ~ExecutorTask() = default;
  virtual uint64_t WorkspaceBytes() const = 0;
  virtual void Run(void* workspace, uint64_t workspaceBytes, Stream& stream) = 0;
  // A copy to run later. Giving the caller's tensors other memory meanwhile does not reach it.
  virtual std::shared_ptr<ExecutorTask> Snapshot() const = 0;
  // Points a tensor at other memory, for the next run.
  virtual void Rebind(const Position& position, const aclTensor& tensor, void* address) = 0;
  // The arguments, for the call log.
  virtual std::string Describe() const = 0;
};

template <class T>
std::shared_ptr<T> Resolve(const T* handle) {
  if (handle == nullptr) throw Error("the {} must not be null", T::kHandleName).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  return Handles<T>::Instance().Get(handle);
}

template <class T>
T* Publish(T object) {
  return Handles<T>::Instance().Create(std::move(object));
}

template <class Body>
ASCTWIN_INLINE aclnnStatus GuardAclnn(const char* name, Body body) noexcept {
  return Guard({name, __builtin_return_address(0)}, ACLNN_ERR_PARAM_INVALID, body);
}

gert::Shape ToShape(const Dimensions& dimensions);

}  // namespace asctwin
