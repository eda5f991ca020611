#include "check/protocol/queue_rules.h"

#include <fmt/format.h>

namespace asctwin {

QueueRules::Buffer& QueueRules::BufferOf(const Place& tensor) {
  const auto index = static_cast<uint8_t>(tensor.buffer);
  if (index >= buffers_.size()) buffers_.resize(index + 1);
  return buffers_[index];
}

void QueueRules::Move(Site site, const QueueEvent& step, State state) {
  Buffer& buffer = BufferOf(step.tensor);
  buffer = {state, buffer.origin, site, step.flag};
}

void QueueRules::OnQueue(Site site, const QueueEvent& step) {
  using Action = QueueEvent::Action;
  switch (step.action) {
    case Action::OpenPipe:
      // Kernels often have a second TPipe only to assign the first to it, which is harmless.
      if (owner_ == nullptr || pipe_ == step.pipe) return;
      return context_.Report(
          {FaultKind::QueueMisuse, site,
           "a second TPipe starts while the first is live, and hands out the same memory; Destroy the first"});
    case Action::UsePipe:
      if (const void* other = std::exchange(owner_, step.pipe); other == nullptr || other == step.pipe) return;
      return context_.Report(
          {FaultKind::QueueMisuse, site, "two live TPipes hand out the same memory; take all buffers from one"});
    case Action::ResetPipe:
      RequireEmptyQueues();
      buffers_.clear();
      owner_ = nullptr;
      pipe_ = step.pipe;
      return;
    case Action::AddBuffer:
    case Action::AddQueueBuffer:
      BufferOf(step.tensor) = {step.action == Action::AddBuffer ? State::Plain : State::Free, step.tensor.origin, site};
      return;
    case Action::Alloc:
    case Action::DeQue: return Move(site, step, State::Held);
    case Action::EnQue:
      RequireHeld(site, step, "EnQue");
      if (const Queue& queue = *step.queue; queue.depth != 0 && queue.waitingCount >= queue.depth) {
        context_.Report({FaultKind::QueueMisuse, site,
                         fmt::format("EnQue: the queue's depth is {}, and it already holds {} tensors", queue.depth,
                                     queue.waitingCount)});
      }
      return Move(site, step, State::Queued);
    case Action::Free: RequireHeld(site, step, "FreeTensor"); return Move(site, step, State::Free);
  }
}

void QueueRules::RequireHeld(Site site, const QueueEvent& step, const char* api) {
  const Buffer& buffer = BufferOf(step.tensor);
  const int index = step.tensor.buffer - step.queue->firstBuffer;
  if (index < 0 || index >= step.queue->bufferCount) {
    context_.Report({FaultKind::QueueMisuse,
                     site,
                     fmt::format("{}: the tensor does not belong to this queue", api),
                     {{buffer.lastChange, "it comes from here"}}});
  } else if (buffer.state != State::Held) {
    const char* state = buffer.state == State::Free ? "freed" : "queued";
    context_.Report({FaultKind::QueueMisuse,
                     site,
                     fmt::format("{}: the tensor is already {}", api, state),
                     {{buffer.lastChange, fmt::format("it was {} here", state)}}});
  }
}

void QueueRules::ReportUseAfterFree(Site site, const char* api, const Place& tensor) {
  context_.Report({FaultKind::QueueMisuse,
                   site,
                   fmt::format("{} uses a tensor after FreeTensor has given it back", api),
                   {{BufferOf(tensor).lastChange, "it was freed here"}},
                   "move the FreeTensor after the tensor's last use"});
}

void QueueRules::RequireEmptyQueues() {
  for (const Buffer& buffer : buffers_) {
    if (buffer.state == State::Held) {
      context_.Report({FaultKind::Leak,
                       buffer.lastChange,
                       "this tensor is never given back to its queue",
                       {},
                       "call FreeTensor after its last use",
                       Severity::Warning});
    }
    if (buffer.state != State::Queued) continue;
    context_.Report(
        {FaultKind::QueueMisuse,
         buffer.lastChange,
         fmt::format("this tensor is never taken out of its queue, which leaves flag {} set", NameOf(buffer.flag)),
         {},
         "give each EnQue a DeQue"});
  }
}

}  // namespace asctwin
