#include "runtime/streams/stream.h"

#include "runtime/call_rules.h"
#include "runtime/handles.h"
#include "runtime/memory/pinned_memory.h"
#include "runtime/streams/capture.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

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
  aclrtStream& result = NotNull(stream, "the result");
  const auto context = Context::Current();
  Stream* created = Handles<Stream>::Instance().Create(context.get());
  context->Add(created->shared_from_this());
  result = created;
  // The default stream is one of them.
  if (constexpr size_t kMostStreams = 1984; Handles<Stream>::Instance().Count() == kMostStreams) {
    NoticeCall(FaultKind::BadArgument, Severity::Warning,
               fmt::format("a device has at most {} streams, so on the chip this call returns 207008", kMostStreams),
               "destroy the streams that are no longer needed");
  }
}

void DestroyStream(aclrtStream handle, bool waits) {
  if (handle == nullptr) throw Error("the stream must not be null");
  const auto stream = Stream::From(handle);
  if (stream->context != Context::Current().get()) {
    RefuseCall(ACL_ERROR_RT_STREAM_CONTEXT, "the stream must belong to the current context, but belongs to another",
               "call aclrtSetCurrentContext first");
  }
  waits ? stream->AwaitBacklog() : stream->Abandon();
  stream->NoteJoined();
  if (const auto context = Handles<Context>::Instance().Find(stream->context)) context->Remove(*stream);
  Handles<Stream>::Instance().Destroy(handle);
}

void Synchronize(aclrtStream handle, progress::Deadline deadline) {
  const auto stream = Stream::From(handle);
  stream->JoinHost(deadline);
  stream->ThrowFailure();
}

void SetFailureMode(Stream& stream, uint64_t mode) {
  if (mode > ACL_STOP_ON_FAILURE) throw Error("the mode must be 0 or 1, but is {}", mode);
  if (stream.hasFailureMode.exchange(true))
    RefuseCall(ACL_ERROR_RT_PARAM_INVALID, "a stream's failure mode is set once, and this one's has been set");
  if (mode == ACL_STOP_ON_FAILURE) Handles<Context>::Instance().Get(stream.context)->StopOnFailure();
}

}  // namespace

Stream::Stream(const void* context) : number(NextStreamNumber()), context(context) {}

std::shared_ptr<Stream> Stream::From(aclrtStream handle) {
  NoticeIfInCallback();
  return handle != nullptr ? Handles<Stream>::Instance().Get(handle) : Context::Current()->defaultStream;
}

void Stream::Fail(Error error) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::move(error);
}

void Stream::FailNextSynchronize(Error error) { HostFailures().Fail(std::move(error)); }

void Stream::ForgetHostFailure() { HostFailures().TakeFailure(); }

std::optional<Error> Stream::TakeFailure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void Stream::ThrowFailure() {
  if (ranOutOfMemory_.exchange(false)) throw std::bad_alloc();
  for (Stream* stream : {this, &HostFailures()}) {
    if (const auto failure = stream->TakeFailure()) throw Error(*failure);
  }
}

bool Stream::RunsTasks() const {
  const std::lock_guard lock(mutex_);
  return !isAbandoned_ && !(stopsOnFailure_ && failure_);
}

void Stream::Abandon() {
  progress::Change([this] { isAbandoned_ = true; });
}

std::shared_ptr<Model> Stream::Capture() const {
  if (!isCaptured_) return nullptr;
  const std::lock_guard lock(mutex_);
  return capture_;
}

void Stream::SetCapture(std::shared_ptr<Model> model) {
  const std::lock_guard lock(mutex_);
  isCaptured_ = model != nullptr;
  capture_.swap(model);
}

uint64_t Stream::Defer(std::function<void(Stream&)> task) {
  if (const auto model = Capture()) {
    model->Add(*this, std::move(task));
    return 0;
  }
  return backlog_->Push([stream = shared_from_this(), call = CurrentCall(), task = std::move(task)] {
    Context::MakeCurrent(stream->context);
    const int code = Guard(call, ACL_ERROR_RT_PARAM_INVALID, [&] { task(*stream); });
    if (code != ACL_SUCCESS) stream->FailWithRecentError(code);
  });
}

void Stream::FailWithRecentError(int code) noexcept try {
  Fail(Error("{} failed: {}", CurrentCall().name, RecentReason()).WithCode(code));
} catch (const std::bad_alloc&) {
  ranOutOfMemory_ = true;
}

void Stream::AwaitTicket(uint64_t ticket, progress::Deadline deadline) const {
  if (HasRun(ticket)) return;
  if (backlog_->IsServedByThisThread()) throw Error("a host function must not wait for its own stream");
  if (!progress::Await([&] { return HasRun(ticket); }, deadline))
    throw Error("a stream's tasks did not end within the timeout").WithCode(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
}

void Stream::AwaitBacklog(progress::Deadline deadline) const {
  if (isCaptured_) {
    throw Error("this waits for a stream that is being captured, whose tasks do not run until the graph is replayed")
        .WithCode(ACL_ERROR_RT_STREAM_CAPTURED);
  }
  AwaitTicket(backlog_->LastTicket(), deadline);
}

void Stream::JoinHost(progress::Deadline deadline) const {
  AwaitBacklog(deadline);
  NoteJoined();
}

// Whether or not this call is checked, earlier ones may have been.
void Stream::NoteJoined() const { NoteHostJoined(System::Instance().streamRaces.Record(number)); }

void NoteHostJoined(const StreamClock& clock) {
  System::Instance().streamRaces.Wait(StreamRaces::kHost, clock);
  CopiesInFlight::Instance().EndAwaited();
}

bool PollFromHost(const StreamClock& clock) {
  if (IsChecking() && !System::Instance().streamRaces.Poll(clock.own)) return false;
  NoteHostJoined(clock);
  return true;
}

}  // namespace asctwin

using namespace asctwin;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

// The priority and flags change speed only.
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t) {
  return Guard(__func__, [&] { CreateStream(stream); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Guard(__func__, [&] { DestroyStream(stream, true); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return Guard(__func__, [&] { DestroyStream(stream, false); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Guard(__func__, [&] { Synchronize(stream, {}); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) {
  return Guard(__func__, [&] { Synchronize(stream, progress::After(milliseconds)); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Guard(__func__, [&] {
    const auto asked = Stream::From(stream);
    aclrtStreamStatus& result = NotNull(status, "the result");
    const bool isComplete = !asked->IsBehind() && PollFromHost(System::Instance().streamRaces.Record(asked->number));
    result = isComplete ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return Guard(__func__, [&] { SetFailureMode(*Stream::From(stream), mode); });
}
