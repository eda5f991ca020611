// A model holds the tasks that were submitted to streams while they were captured, and runs them at each replay.
#pragma once

#include "runtime/api_call.h"
#include "runtime/streams/stream.h"

namespace asctwin {

class Model : public std::enable_shared_from_this<Model> {
 public:
  static constexpr const char* kHandleName = "model";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_PARAM_INVALID;

  // For each stream of the capture, how many of its tasks come before some point.
  using Progress = std::vector<size_t>;

  // The first stream to be added is the one on which the capture has begun. Others join by waiting for its events.
  void Add(Stream& stream, std::function<void(Stream&)> task);
  void AddWait(Stream& waiter, const Progress& awaited);
  Progress ProgressOf(Stream& stream);
  void End(const Stream& stream);
  bool HasEnded() const { return hasEnded_; }

  // Each other stream of the capture gets a new one, so that the checker sees which tasks may run side by side.
  void Replay(Stream& stream) const;

 private:
  struct Member {
    std::shared_ptr<Stream> stream;
    Progress progress;
  };
  struct Task {
    size_t member;
    ApiCall call;
    std::function<void(Stream&)> run;
  };

  size_t MemberOf(Stream& stream);

  std::mutex mutex_;
  std::vector<Member> members_;
  std::vector<Task> tasks_;
  std::atomic<bool> hasEnded_ = false;
};

}  // namespace asctwin
