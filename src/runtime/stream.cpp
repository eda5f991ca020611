// Streams and events.
#include "runtime/stream.h"

#include <chrono>

#include "check/stream_races.h"
#include "runtime/handles.h"

namespace asctwin {
namespace {

struct Event {
  static constexpr const char* kHandleName = "event";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_PARAM_INVALID;

  struct Record {
    std::chrono::steady_clock::time_point time;
    StreamClock clock;
    std::shared_ptr<Stream> stream;
  };

  std::optional<Record> Load() {
    const std::lock_guard lock(mutex);
    return record;
  }
  void Store(std::optional<Record> latest) {
    const std::lock_guard lock(mutex);
    record = std::move(latest);
  }

  std::mutex mutex;
  std::optional<Record> record;
};

std::shared_ptr<Event> EventOf(aclrtEvent handle) {
  if (handle == nullptr) throw Error("the event must not be null");
  return Handles<Event>::Instance().Get(handle);
}

std::optional<Event::Record> WaitForEvent(uint64_t waiter, aclrtEvent handle) {
  auto record = EventOf(handle)->Load();
  if (record && IsChecking()) StreamRaces::Instance().Wait(waiter, record->clock);
  return record;
}

uint64_t NextStreamNumber() {
  static std::atomic<uint64_t> last = StreamRaces::kHost;
  return ++last;
}

// Runs no tasks, and only holds a failure that belongs to no stream.
Stream& HostFailures() {
  static Stream& stream = *new Stream(nullptr);
  return stream;
}

void CreateStream(aclrtStream* stream) {
  NotNull(stream, "the result") = Handles<Stream>::Instance().Create(Context::Current().get());
}

void DestroyStream(aclrtStream stream) {
  if (stream == nullptr) throw Error("the stream must not be null");
  Stream::From(stream)->JoinHost();
  Handles<Stream>::Instance().Destroy(stream);
}

void Synchronize(aclrtStream handle) {
  const auto stream = Stream::From(handle);
  stream->JoinHost();
  stream->ThrowFailure();
}

void CreateEvent(aclrtEvent* event) {
  Context::Current();
  NotNull(event, "the result") = Handles<Event>::Instance().Create();
}

}  // namespace

Stream::Stream(const void* context) : number(NextStreamNumber()), context(context) {}

std::shared_ptr<Stream> Stream::From(aclrtStream handle) {
  return handle != nullptr ? Handles<Stream>::Instance().Get(handle) : Context::Current()->defaultStream;
}

void Stream::Fail(Error error) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::move(error);
}

void Stream::FailNextSynchronize(Error error) { HostFailures().Fail(std::move(error)); }

std::optional<Error> Stream::TakeFailure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void Stream::ThrowFailure() {
  for (Stream* stream : {this, &HostFailures()}) {
    if (const auto failure = stream->TakeFailure()) throw Error(*failure);
  }
}

bool Stream::RunsTasks() const {
  const std::lock_guard lock(mutex_);
  return !(stopsOnFailure_ && failure_);
}

void Stream::JoinHost() const {
  if (IsChecking()) StreamRaces::Instance().Wait(StreamRaces::kHost, StreamRaces::Instance().Record(number));
}

}  // namespace asctwin

using namespace asctwin;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

// The priority and flags change speed only, as do the events' flags and every timeout here.
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Guard(__func__, [&] { DestroyStream(stream); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Guard(__func__, [&] { DestroyStream(stream); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Guard(__func__, [&] { Synchronize(stream); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
  return Guard(__func__, [&] { Synchronize(stream); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Guard(__func__, [&] {
    Stream::From(stream)->JoinHost();
    NotNull(status, "the result") = ACL_STREAM_STATUS_COMPLETE;
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return Guard(__func__, [&] {
    if (mode > ACL_STOP_ON_FAILURE) throw Error("the mode must be 0 or 1, but is {}", mode);
    Stream::From(stream)->StopOnFailure(mode == ACL_STOP_ON_FAILURE);
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Guard(__func__, [&] { WaitForEvent(Stream::From(stream)->number, event); });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) {
  return Guard(__func__, [&] { CreateEvent(event); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Guard(__func__, [&] { Handles<Event>::Instance().Destroy(EventOf(event).get()); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    const auto on = Stream::From(stream);
    EventOf(event)->Store({{std::chrono::steady_clock::now(),
                            IsChecking() ? StreamRaces::Instance().Record(on->number) : StreamClock(), on}});
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    Stream::From(stream);
    EventOf(event)->Store(std::nullopt);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Guard(__func__, [&] {
    if (const auto record = WaitForEvent(StreamRaces::kHost, event)) record->stream->ThrowFailure();
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Guard(__func__, [&] {
    NotNull(status, "the result") = WaitForEvent(StreamRaces::kHost, event) ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                                                            : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return Guard(__func__, [&] {
    const auto first = EventOf(start)->Load();
    const auto second = EventOf(end)->Load();
    if (!first || !second) throw Error("both events must have been recorded").WithCode(ACL_ERROR_RT_PARAM_INVALID);
    NotNull(milliseconds, "the result") = std::chrono::duration<float, std::milli>(second->time - first->time).count();
  });
}
