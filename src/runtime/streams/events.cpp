// Events, through which the host and other streams wait for a stream's tasks.
#include <chrono>

#include "check/order/stream_races.h"
#include "runtime/call_rules.h"
#include "runtime/handles.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

// The place in a stream where an event was recorded. A wait may come first, and then has a mark without a stream.
struct Mark {
  bool IsReached() const { return isPlaced && stream->HasRun(ticket); }
  void Reach(const Stream& on) {
    time = std::chrono::steady_clock::now();
    clock = System::Instance().streamRaces.Record(on.number);
  }

  std::atomic<bool> isPlaced = false;
  std::shared_ptr<Stream> stream;
  uint64_t ticket = 0;  // In the stream's backlog. 0 if the stream was there at once.
  // These two have their values once it is reached.
  std::chrono::steady_clock::time_point time;
  StreamClock clock;
  // Of a mark in a capture, which each replay reaches anew.
  std::weak_ptr<Model> capture;
  Model::Progress progress;
};

class Event {
 public:
  static constexpr const char* kHandleName = "event";
  static constexpr int kBadHandleCode = ACL_ERROR_RT_PARAM_INVALID;

  // The kinds differ in what they are before they are recorded.
  enum class Kind {
    Plain,   // It is not ready, but holds up no stream.
    Ex,      // It has captured no tasks, so it is complete.
    Signal,  // It is not ready, and holds up each stream that waits for it. So it does again after a reset.
  };

  Event(Kind kind, uint32_t flags) : kind(kind), flags(flags) {
    if (kind == Kind::Signal) ++signals;
  }
  ~Event() {
    if (kind == Kind::Signal) --signals;
  }

  static std::shared_ptr<Event> From(aclrtEvent handle) {
    if (handle == nullptr) throw Error("the event must not be null");
    return Handles<Event>::Instance().Get(handle);
  }

  // Null if it is not recorded.
  std::shared_ptr<const Mark> Latest() const {
    const std::lock_guard lock(mutex_);
    return latest_;
  }

  void Record(const std::shared_ptr<Stream>& stream) {
    const std::lock_guard lock(mutex_);
    const auto [mark, isReset] = awaited_.empty() ? Awaited() : awaited_.front();
    mark->stream = stream;
    if (stream->IsBehind())
      mark->ticket = stream->Defer([mark = mark](const Stream& on) { mark->Reach(on); });
    else
      mark->Reach(*stream);
    if (const auto model = stream->Capture())
      std::tie(mark->capture, mark->progress) = std::pair(model, model->ProgressOf(*stream));
    mark->isPlaced = true;
    latest_ = isReset ? nullptr : mark;
    if (!awaited_.empty()) progress::Change([this] { awaited_.pop_front(); });
  }

  void Reset() {
    const std::lock_guard lock(mutex_);
    latest_ = nullptr;
    if (!awaited_.empty()) awaited_.back().isReset = true;
  }

  // Null if a stream has nothing to wait for.
  std::shared_ptr<const Mark> MarkToWaitFor() {
    const std::lock_guard lock(mutex_);
    if (latest_ || kind != Kind::Signal) return latest_;
    if (awaited_.empty() || awaited_.back().isReset) awaited_.emplace_back();
    return awaited_.back().mark;
  }

  const Kind kind;
  const uint32_t flags;
  // Only this kind holds one of the device's events for as long as it lives.
  static inline std::atomic<int> signals = 0;

 private:
  // A record that streams are already waiting for.
  struct Awaited {
    std::shared_ptr<Mark> mark = std::make_shared<Mark>();
    bool isReset = false;  // A reset follows the wait, so later waits need another record.
  };

  mutable std::mutex mutex_;
  std::shared_ptr<const Mark> latest_;
  std::list<Awaited> awaited_;
};

void CreateEvent(aclrtEvent* event, Event::Kind kind, uint32_t flags) {
  constexpr int kMostSignals = 65536;
  Context::Current();
  aclrtEvent& result = NotNull(event, "the result");
  if (kind == Event::Kind::Signal && Event::signals >= kMostSignals) {
    RefuseCall(ACL_ERROR_RT_NO_EVENT_RESOURCE,
               fmt::format("a device has at most {} events with ACL_EVENT_SYNC", kMostSignals),
               "destroy those that are no longer needed, or use aclrtCreateEventExWithFlag");
  }
  result = Handles<Event>::Instance().Create(kind, flags);
}

void CheckSyncFlag(const Event& event) {
  if ((event.flags & ACL_EVENT_SYNC) != 0) return;
  NoticeCall(FaultKind::BadArgument, Severity::Error,
             fmt::format("the event must have been created with ACL_EVENT_SYNC, but its flags are {:#x}", event.flags));
}

void ResetEvent(Event& event) {
  if (event.kind == Event::Kind::Ex) {
    RefuseCall(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "an event of aclrtCreateEventExWithFlag cannot be reset",
               "record it again, which needs no reset");
  }
  CheckSyncFlag(event);
  // The vendor's own sample resets one of these.
  if (event.kind == Event::Kind::Plain && (event.flags & ACL_EVENT_SYNC) != 0) {
    NoticeCall(FaultKind::BadArgument, Severity::Warning, "resetting an event of aclrtCreateEvent is undefined",
               "create it with aclrtCreateEventWithFlag and ACL_EVENT_SYNC");
  }
  event.Reset();
}

void WaitInStream(Stream& stream, std::shared_ptr<const Mark> mark) {
  if (const auto model = mark->capture.lock(); model && !model->HasEnded()) model->AddWait(stream, mark->progress);
  if (mark->IsReached() && !stream.IsBehind()) return System::Instance().streamRaces.Wait(stream.number, mark->clock);
  stream.Defer([mark = std::move(mark)](const Stream& waiter) {
    progress::Stall([&] { return mark->IsReached() || waiter.IsAbandoned(); }, CurrentCall().site,
                    mark->isPlaced ? "a stream waits here for an event of another stream"
                                   : "a stream waits here for an event that has not been recorded");
    if (!waiter.IsAbandoned()) System::Instance().streamRaces.Wait(waiter.number, mark->clock);
  });
}

bool IsComplete(const Event& event) {
  const auto mark = event.Latest();
  if (!mark) return event.kind == Event::Kind::Ex;
  return mark->IsReached() && PollFromHost(mark->clock);
}

std::chrono::steady_clock::time_point TimeOf(aclrtEvent handle, std::string_view name) {
  const auto event = Event::From(handle);
  const auto mark = event->Latest();
  if (!mark) throw Error("the {} event must have been recorded", name).WithCode(ACL_ERROR_RT_PARAM_INVALID);
  if (!mark->IsReached())
    throw Error("the {} event is not complete; synchronise its stream first", name)
        .WithCode(ACL_ERROR_RT_PARAM_INVALID);
  if ((event->flags & ACL_EVENT_TIME_LINE) == 0) {
    RefuseCall(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
               fmt::format("the {} event must have been created with ACL_EVENT_TIME_LINE, but its flags are {:#x}",
                           name, event->flags));
  }
  if (IsChecking() && !System::Instance().streamRaces.HostHasWaitedFor(mark->clock.own)) {
    NoticeCall(FaultKind::StreamRace, Severity::Error,
               fmt::format("the tasks before the {} event may still be running, and then it has no time yet", name),
               "call aclrtSynchronizeStream first");
  }
  return mark->time;
}

}  // namespace
}  // namespace asctwin

using namespace asctwin;

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Guard(__func__, [&] { CreateEvent(event, Event::Kind::Plain, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return Guard(__func__, [&] {
    CreateEvent(event, (flags & ACL_EVENT_SYNC) != 0 ? Event::Kind::Signal : Event::Kind::Plain, flags);
  });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return Guard(__func__, [&] { CreateEvent(event, Event::Kind::Ex, flags); });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Guard(__func__, [&] { Handles<Event>::Instance().Destroy(Event::From(event).get()); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    const auto on = Stream::From(stream);
    Event::From(event)->Record(on);
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Guard(__func__, [&] {
    Stream::From(stream);
    ResetEvent(*Event::From(event));
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Guard(__func__, [&] {
    const auto waiter = Stream::From(stream);
    const auto awaited = Event::From(event);
    CheckSyncFlag(*awaited);
    if (auto mark = awaited->MarkToWaitFor()) WaitInStream(*waiter, std::move(mark));
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Guard(__func__, [&] {
    NoticeIfInCallback();
    const auto mark = Event::From(event)->Latest();
    if (!mark) return;
    mark->stream->AwaitTicket(mark->ticket);
    NoteHostJoined(mark->clock);
    mark->stream->ThrowFailure();
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Guard(__func__, [&] {
    NotNull(status, "the result") =
        IsComplete(*Event::From(event)) ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  return Guard(__func__, [&] {
    const auto first = TimeOf(start, "start");
    NotNull(milliseconds, "the result") = std::chrono::duration<float, std::milli>(TimeOf(end, "end") - first).count();
  });
}
