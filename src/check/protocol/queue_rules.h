// queue-misuse: a queue's tensor goes from AllocTensor through EnQue and DeQue to FreeTensor, and is not used after
// that.
#pragma once

#include <vector>

#include "check/context.h"

namespace asctwin {

class QueueRules {
 public:
  explicit QueueRules(CoreContext& context) : context_(context) {}

  void OnQueue(Site site, const QueueEvent& step);
  // An instruction, a scalar access or a register is about to use the tensor.
  void OnUse(Site site, const char* api, const Place& tensor) {
    if (IsFree(tensor)) ReportUseAfterFree(site, api, tensor);
  }
  bool IsFree(const Place& tensor) const {
    return tensor.space == Space::Local && tensor.buffer >= 0 && static_cast<size_t>(tensor.buffer) < buffers_.size() &&
           buffers_[tensor.buffer].state == State::Free && buffers_[tensor.buffer].origin == tensor.origin;
  }
  // When the kernel returns, and when its TPipe is reset.
  void RequireEmptyQueues();

 private:
  enum class State : uint8_t { Plain, Free, Held, Queued };
  struct Buffer {
    State state = State::Plain;
    const std::byte* origin = nullptr;
    Site lastChange = nullptr;
    FlagKind flag = {};
  };

  Buffer& BufferOf(const Place& tensor);
  void Move(Site site, const QueueEvent& step, State state);
  void RequireHeld(Site site, const QueueEvent& step, const char* api);
  void ReportUseAfterFree(Site site, const char* api, const Place& tensor);

  CoreContext& context_;
  const void* pipe_ = nullptr;
  const void* owner_ = nullptr;  // The TPipe that has handed out the buffers.
  std::vector<Buffer> buffers_;
};

}  // namespace asctwin
