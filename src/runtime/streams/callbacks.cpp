// Functions of the program's that run in a stream's order: on the stream's own thread, or on one that has subscribed.
#include <pthread.h>

#include <condition_variable>
#include <deque>
#include <map>

#include "runtime/api_call.h"
#include "runtime/call_rules.h"
#include "runtime/streams/stream.h"

namespace asctwin {
namespace {

struct Callback {
  Callback(aclrtCallback function, void* userData) : function(function), userData(userData) {
    if (function == nullptr) throw Error("the function must not be null");
  }

  const aclrtCallback function;
  void* const userData;
  std::atomic<bool> hasRun = false;
};

// Which thread runs each stream's callbacks, and those that are on their way to it.
class Subscriptions {
 public:
  static constexpr int32_t kForever = -1;
  // No thread has this id. Some frameworks subscribe with it, having started none.
  static constexpr uint64_t kNobody = 0;

  static Subscriptions& Instance() {
    static Subscriptions& subscriptions = *new Subscriptions;
    return subscriptions;
  }

  void Add(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    if (inboxes_[thread].senders == 0 && SubscribedThreads() >= kMostThreads)
      throw Error("at most {} threads may subscribe", kMostThreads).WithCode(ACL_ERROR_RT_THREAD_SUBSCRIBE);
    if (!threadOf_.emplace(stream.number, thread).second)
      throw Error("a thread has already subscribed to this stream").WithCode(ACL_ERROR_RT_STREAM_SUBSCRIBE);
    ++inboxes_[thread].senders;
  }

  void Remove(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    const auto found = threadOf_.find(stream.number);
    if (found == threadOf_.end() || found->second != thread)
      throw Error("thread {} has not subscribed to this stream", thread).WithCode(ACL_ERROR_RT_STREAM_SUBSCRIBE);
    threadOf_.erase(found);
    --inboxes_[thread].senders;
    changed_.notify_all();
  }

  bool Has(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    return threadOf_.contains(stream.number);
  }

  // Gives the stream's thread, which then expects a delivery even if it unsubscribes first.
  uint64_t Announce(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    const auto found = threadOf_.find(stream.number);
    if (found == threadOf_.end() || found->second == kNobody) return kNobody;
    ++inboxes_[found->second].senders;
    return found->second;
  }

  // `callback` is null if the stream has dropped it.
  void Deliver(uint64_t thread, std::shared_ptr<Callback> callback) {
    const std::lock_guard lock(mutex_);
    Inbox& inbox = inboxes_[thread];
    --inbox.senders;
    changed_.notify_all();
    if (callback) inbox.callbacks.push_back(std::move(callback));
  }

  std::shared_ptr<Callback> Receive(uint64_t thread, int32_t milliseconds) {
    std::unique_lock lock(mutex_);
    Inbox& inbox = inboxes_[thread];
    const auto isOver = [&] { return !inbox.callbacks.empty() || inbox.senders == 0; };
    if (milliseconds == kForever)
      changed_.wait(lock, isOver);
    else if (!changed_.wait_for(lock, std::chrono::milliseconds(milliseconds), isOver))
      throw Error("no callback came within {} ms", milliseconds).WithCode(ACL_ERROR_RT_REPORT_TIMEOUT);
    if (inbox.callbacks.empty())
      throw Error("this thread has not subscribed to a stream").WithCode(ACL_ERROR_RT_THREAD_SUBSCRIBE);
    auto callback = std::move(inbox.callbacks.front());
    inbox.callbacks.pop_front();
    return callback;
  }

 private:
  static constexpr int64_t kMostThreads = 1024;

  struct Inbox {
    int senders = 0;  // The thread's streams, and the callbacks that have been announced but not delivered.
    std::deque<std::shared_ptr<Callback>> callbacks;
  };

  int64_t SubscribedThreads() const {
    return std::ranges::count_if(inboxes_, [](const auto& entry) { return entry.second.senders != 0; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint64_t, uint64_t> threadOf_;
  std::map<uint64_t, Inbox> inboxes_;
};

// False if the stream drops the callback.
bool Reach(const Stream& stream) {
  // The function may tell the host, in ways that the checker cannot see, that the tasks before it are done.
  stream.NoteJoined();
  return stream.RunsTasks();
}

void RunHere(const Stream& stream, const Callback& callback) {
  if (Reach(stream)) progress::RunCallback(callback.function, callback.userData);
}

void HandOver(const Stream& stream, uint64_t thread, const std::shared_ptr<Callback>& callback, bool blocks) {
  const bool runs = Reach(stream);
  Subscriptions::Instance().Deliver(thread, runs ? callback : nullptr);
  if (!runs || !blocks) return;
  progress::Stall([&] { return callback->hasRun || stream.IsAbandoned(); }, CurrentCall().site,
                  "a stream waits for this callback, which its subscribed thread must run with aclrtProcessReport");
}

// The vendor's own sample mixes them.
void CheckOneKindOfCallback(const Stream& stream) {
  if (!stream.hasCallbacks || !stream.hasHostFunctions) return;
  NoticeCall(FaultKind::BadArgument, Severity::Warning,
             "a stream takes either aclrtLaunchCallback or aclrtLaunchHostFunc, but this one has had both");
}

void LaunchCallback(Stream& stream, const std::shared_ptr<Callback>& callback, bool blocks) {
  if (stream.Capture())
    throw Error("it cannot be captured yet; use aclrtLaunchHostFunc").WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  stream.hasCallbacks = true;
  CheckOneKindOfCallback(stream);
  // Jittor does this, and leaks memory unless the callback runs.
  if (!Subscriptions::Instance().Has(stream)) {
    NoticeCall(FaultKind::BadArgument, Severity::Warning,
               "no thread has subscribed to the stream, so on the chip this returns 107015 and the callback never runs",
               "call aclrtSubscribeReport first, or use aclrtLaunchHostFunc");
  }
  const uint64_t thread = Subscriptions::Instance().Announce(stream);
  const auto task = [=](const Stream& on) {
    thread == Subscriptions::kNobody ? RunHere(on, *callback) : HandOver(on, thread, callback, blocks);
  };
  if (!blocks && !stream.IsBehind()) return task(stream);
  try {
    stream.Defer(task);
  } catch (...) {
    if (thread != Subscriptions::kNobody) Subscriptions::Instance().Deliver(thread, nullptr);
    throw;
  }
}

}  // namespace
}  // namespace asctwin

using namespace asctwin;

aclError aclrtLaunchCallback(aclrtCallback function, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return Guard(__func__, [&] {
    const auto on = Stream::From(stream);
    LaunchCallback(*on, std::make_shared<Callback>(function, userData), blockType != ACL_CALLBACK_NO_BLOCK);
  });
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* userData) {
  return Guard(__func__, [&] {
    const auto on = Stream::From(stream);
    on->hasHostFunctions = true;
    CheckOneKindOfCallback(*on);
    on->Defer(
        [callback = std::make_shared<Callback>(function, userData)](const Stream& at) { RunHere(at, *callback); });
  });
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
    const auto callback = Subscriptions::Instance().Receive(pthread_self(), milliseconds);
    progress::RunCallback(callback->function, callback->userData);
    progress::Change([&] { callback->hasRun = true; });
  });
}
