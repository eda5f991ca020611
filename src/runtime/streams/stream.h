// Contexts and streams. A stream runs each task as it is submitted, and keeps only what a later synchronise must tell.
// The exception is a task behind a host function or a wait, which goes into the stream's backlog.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "asctwin/acl/runtime.h"
#include "base/error.h"
#include "check/order/stream_races.h"
#include "device/device.h"
#include "runtime/streams/backlog.h"

namespace asctwin {

class Model;

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  static constexpr const char* kHandleName = "stream";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_STREAM_CONTEXT;

  explicit Stream(const void* context);

  // The current context's default stream for a null handle.
  static std::shared_ptr<Stream> From(aclrtStream handle);

  // The first failure stands until it is thrown.
  void Fail(Error error);
  // For a call that has just failed with `code`, and cannot tell its caller.
  void FailWithRecentError(int code) noexcept;
  void ThrowFailure();
  // Only this stream's own.
  std::optional<Error> TakeFailure();
  // For a failure of the host's own, which any stream passes on.
  static void FailNextSynchronize(Error error);
  static void ForgetHostFailure();
  // False after a failure, if the stream has been told to stop at one.
  bool RunsTasks() const;
  void StopOnFailure() { stopsOnFailure_ = true; }
  // The tasks that have not started never run.
  void Abandon();
  bool IsAbandoned() const { return isAbandoned_; }

  // If so, a new task must be deferred.
  bool IsBehind() const { return isCaptured_ || !backlog_->IsEmpty(); }
  // While there is one, deferred tasks go there and do not run, and nobody may wait for the stream.
  std::shared_ptr<Model> Capture() const;
  void SetCapture(std::shared_ptr<Model> model);
  // The task runs after all earlier ones, on another thread, as part of the current call. What it throws fails the
  // stream. Gives its ticket.
  uint64_t Defer(std::function<void(Stream&)> task);
  bool HasRun(uint64_t ticket) const { return backlog_->HasRun(ticket); }
  // These wait for the tasks up to a ticket, or for all so far. Only JoinHost tells the checker that the host did.
  void AwaitTicket(uint64_t ticket, progress::Deadline deadline = {}) const;
  void AwaitBacklog(progress::Deadline deadline = {}) const;
  void JoinHost(progress::Deadline deadline = {}) const;
  // Tells the checker that the host knows of the end of the tasks that have run.
  void NoteJoined() const;

  const uint64_t number;
  const void* const context;
  // What the rules of later calls depend on.
  std::atomic<bool> hasFailureMode = false;
  std::atomic<bool> hasHostFunctions = false;
  std::atomic<bool> hasCallbacks = false;

 private:
  mutable std::mutex mutex_;
  std::optional<Error> failure_;
  std::shared_ptr<Model> capture_;
  std::atomic<bool> isCaptured_ = false;
  std::atomic<bool> ranOutOfMemory_ = false;  // Even for the message of a failure.
  std::atomic<bool> stopsOnFailure_ = false;
  std::atomic<bool> isAbandoned_ = false;
  const std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
};

// Tells the checker that the host knows of the end of these tasks.
void NoteHostJoined(const StreamClock& clock);
// What a query answers for tasks that have run. If it is true, the host has joined them.
bool PollFromHost(const StreamClock& clock);

class Context {
 public:
  static constexpr const char* kHandleName = "context";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_CONTEXT_NULL;

  static constexpr int64_t kUnset = INT64_MIN;

  explicit Context(Device& own) : device(own) {}

  // Throws if the thread has none.
  static std::shared_ptr<Context> Current();
  // Null if the thread has none.
  static std::shared_ptr<Context> Find();
  static bool Exists() { return Find() != nullptr; }
  static void MakeCurrent(const void* handle);
  // That of the context that the thread had last, or else 0.
  static int CurrentDeviceIndex();
  // 0 if the thread has no context, since tiling does not need one.
  static int32_t CurrentDeterminism();

  void Add(std::shared_ptr<Stream> stream);
  void Remove(const Stream& stream);
  // For all its streams, and those that it gets later.
  void StopOnFailure();
  // The default one, and then the others in the order that they were made.
  std::vector<std::shared_ptr<Stream>> Streams() const;

  Device& device;
  const std::shared_ptr<Stream> defaultStream = std::make_shared<Stream>(this);
  std::atomic<int64_t> deterministic = kUnset;

 private:
  mutable std::mutex mutex_;
  std::map<uint64_t, std::shared_ptr<Stream>> streams_;
  bool stopsOnFailure_ = false;
};

}  // namespace asctwin
