// Host functions in a stream. Like every task, one runs as it is submitted.
#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <map>

#include "runtime/api_call.h"
#include "runtime/stream.h"

namespace asctwin {
namespace {

// Which thread hears of each stream's callbacks, so that one that waits for a callback goes on once it has run.
class Subscriptions {
 public:
  static Subscriptions& Instance() {
    static Subscriptions& subscriptions = *new Subscriptions;
    return subscriptions;
  }

  void Add(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    if (!threadOf_.emplace(stream.number, thread).second)
      throw Error("a thread has already subscribed to this stream").WithCode(ACL_ERROR_RT_STREAM_SUBSCRIBE);
  }

  void Remove(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    const auto found = threadOf_.find(stream.number);
    if (found == threadOf_.end() || found->second != thread)
      throw Error("thread {} has not subscribed to this stream", thread).WithCode(ACL_ERROR_RT_STREAM_SUBSCRIBE);
    threadOf_.erase(found);
    changed_.notify_all();
  }

  void Report(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    if (const auto found = threadOf_.find(stream.number); found != threadOf_.end()) ++unheard_[found->second];
    changed_.notify_all();
  }

  void Hear(uint64_t thread, int32_t milliseconds) {
    std::unique_lock lock(mutex_);
    const auto isOver = [&] { return unheard_[thread] != 0 || !HasSubscribed(thread); };
    if (milliseconds == kForever)
      changed_.wait(lock, isOver);
    else if (!changed_.wait_for(lock, std::chrono::milliseconds(milliseconds), isOver))
      throw Error("no callback came within {} ms", milliseconds).WithCode(ACL_ERROR_RT_REPORT_TIMEOUT);
    if (unheard_[thread] == 0)
      throw Error("this thread has not subscribed to a stream").WithCode(ACL_ERROR_RT_THREAD_SUBSCRIBE);
    --unheard_[thread];
  }

  static constexpr int32_t kForever = -1;

 private:
  bool HasSubscribed(uint64_t thread) const {
    return std::any_of(threadOf_.begin(), threadOf_.end(), [&](const auto& entry) { return entry.second == thread; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint64_t, uint64_t> threadOf_;
  std::map<uint64_t, uint64_t> unheard_;
};

void RunOn(const Stream& stream, aclrtCallback function, void* userData) {
  if (function == nullptr) throw Error("the function must not be null");
  if (!stream.RunsTasks()) return;
  // The function may tell the host, in ways that the checker cannot see, that the tasks before it are done.
  stream.JoinHost();
  function(userData);
}

}  // namespace
}  // namespace asctwin

using namespace asctwin;

aclError aclrtLaunchCallback(aclrtCallback function, void* userData, aclrtCallbackBlockType, aclrtStream stream) {
  return Guard(__func__, [&] {
    const auto on = Stream::From(stream);
    RunOn(*on, function, userData);
    Subscriptions::Instance().Report(*on);
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* userData) {
  return Guard(__func__, [&] { RunOn(*Stream::From(stream), function, userData); });
}

aclError aclrtSubscribeReport(uint64_t thread, aclrtStream stream) {
  return Guard(__func__, [&] { Subscriptions::Instance().Add(*Stream::From(stream), thread); });
}

aclError aclrtUnSubscribeReport(uint64_t thread, aclrtStream stream) {
  return Guard(__func__, [&] { Subscriptions::Instance().Remove(*Stream::From(stream), thread); });
}

aclError aclrtProcessReport(int32_t milliseconds) {
  return Guard(__func__, [&] {
    if (milliseconds <= 0 && milliseconds != Subscriptions::kForever)
      throw Error("the timeout must be -1 or above 0, but is {}", milliseconds);
    Subscriptions::Instance().Hear(pthread_self(), milliseconds);
  });
}
