// Contexts and streams. A stream runs each task as it is submitted, and keeps only what a later synchronise must tell.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "asctwin/acl/runtime.h"
#include "device/error.h"

namespace asctwin {

class Stream {
 public:
  static constexpr const char* kHandleName = "stream";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_STREAM_CONTEXT;

  explicit Stream(const void* context);

  // The current context's default stream for a null handle.
  static std::shared_ptr<Stream> From(aclrtStream handle);

  // The first failure stands until it is thrown.
  void Fail(Error error);
  void ThrowFailure();
  // Only this stream's own.
  std::optional<Error> TakeFailure();
  // For a failure of the host's own, which any stream passes on.
  static void FailNextSynchronize(Error error);
  // False after a failure, if the stream has been told to stop at one.
  bool RunsTasks() const;
  void StopOnFailure(bool stops) { stopsOnFailure_ = stops; }
  // Waits for the stream's tasks, as far as the checker is concerned.
  void JoinHost() const;

  const uint64_t number;
  const void* const context;

 private:
  mutable std::mutex mutex_;
  std::optional<Error> failure_;
  std::atomic<bool> stopsOnFailure_ = false;
};

struct Context {
  static constexpr const char* kHandleName = "context";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_CONTEXT_NULL;

  // Throws if the thread has none.
  static std::shared_ptr<Context> Current();
  static bool Exists();
  // 0 if the thread has no context, since tiling does not need one.
  static int32_t CurrentDeterminism();

  const std::shared_ptr<Stream> defaultStream = std::make_shared<Stream>(this);
  std::atomic<int64_t> deterministic = 0;
};

}  // namespace asctwin
