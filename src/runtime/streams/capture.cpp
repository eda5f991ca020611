#include "runtime/streams/capture.h"

#include "runtime/handles.h"

namespace asctwin {
namespace {

void BeginCapture(aclrtStream handle) {
  if (handle == nullptr) throw Error("the default stream cannot be captured").WithCode(ACL_ERROR_RT_PARAM_INVALID);
  const auto stream = Stream::From(handle);
  if (stream->Capture()) throw Error("the stream is already being captured").WithCode(ACL_ERROR_RT_STREAM_CAPTURED);
  Handles<Model>::Instance().Create()->AddWait(*stream, {});
}

std::shared_ptr<Model> FinishedModel(aclmdlRI handle) {
  auto model = Handles<Model>::Instance().Get(handle);
  if (!model->HasEnded()) throw Error("the model's capture has not ended").WithCode(ACL_ERROR_RT_MODEL_CAPTURED);
  return model;
}

}  // namespace

size_t Model::MemberOf(Stream& stream) {
  const auto found = std::ranges::find(members_, stream.shared_from_this(), &Member::stream);
  if (found != members_.end()) return found - members_.begin();
  if (stream.Capture()) throw Error("the stream belongs to another capture").WithCode(ACL_ERROR_RT_STREAM_CAPTURED);
  stream.SetCapture(shared_from_this());
  members_.push_back({stream.shared_from_this()});
  for (Member& member : members_) member.progress.resize(members_.size());
  return members_.size() - 1;
}

void Model::Add(Stream& stream, std::function<void(Stream&)> task) {
  const std::lock_guard lock(mutex_);
  const size_t member = MemberOf(stream);
  ++members_[member].progress[member];
  tasks_.push_back({member, CurrentCall(), std::move(task)});
}

void Model::AddWait(Stream& waiter, const Progress& awaited) {
  const std::lock_guard lock(mutex_);
  const size_t member = MemberOf(waiter);
  Progress& known = members_[member].progress;
  for (size_t other = 0; other < awaited.size(); ++other) known[other] = std::max(known[other], awaited[other]);
}

Model::Progress Model::ProgressOf(Stream& stream) {
  const std::lock_guard lock(mutex_);
  const size_t member = MemberOf(stream);
  return members_[member].progress;
}

void Model::End(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  if (&stream != members_[0].stream.get())
    throw Error("a capture must end on the stream where it began").WithCode(ACL_ERROR_RT_PARAM_INVALID);
  bool areJoined = true;
  for (size_t member = 0; member < members_.size(); ++member) {
    areJoined &= members_[0].progress[member] == members_[member].progress[member];
    members_[member].stream->SetCapture(nullptr);
  }
  hasEnded_ = true;
  if (areJoined) return;
  Handles<Model>::Instance().Destroy(this);
  throw Error("the stream must wait for each other stream of its capture before that ends, but has not")
      .WithCode(ACL_ERROR_RT_STREAM_UNJOINED);
}

void Model::Replay(Stream& stream) const {
  std::vector<std::shared_ptr<Stream>> streams = {stream.shared_from_this()};
  while (streams.size() < members_.size()) streams.push_back(std::make_shared<Stream>(stream.context));
  // A task may use itself up, so each replay runs a copy.
  for (Task task : tasks_) {
    const int code = Guard(task.call, ACL_ERROR_RT_PARAM_INVALID, [&] { task.run(*streams[task.member]); });
    if (code != ACL_SUCCESS) stream.FailWithRecentError(code);
    if (auto failure = streams[task.member]->TakeFailure()) stream.Fail(std::move(*failure));
  }
}

}  // namespace asctwin

using namespace asctwin;

// The mode says which other calls the vendor's runtime refuses meanwhile. Here only those that wait for the stream are.
aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode) {
  return Guard(__func__, [&] { BeginCapture(stream); });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  thread_local aclmdlRICaptureMode current = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  return Guard(__func__, [&] { std::swap(current, NotNull(mode, "the mode")); });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* model) {
  return Guard(__func__, [&] {
    const auto capture = Stream::From(stream)->Capture();
    if (status != nullptr) *status = capture ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (model != nullptr) *model = capture.get();
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model) {
  return Guard(__func__, [&] {
    aclmdlRI& result = NotNull(model, "the result");
    const auto own = Stream::From(stream);
    const auto capture = own->Capture();
    if (!capture) throw Error("the stream is not being captured").WithCode(ACL_ERROR_RT_STREAM_NOT_CAPTURED);
    capture->End(*own);
    result = capture.get();
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
  return Guard(__func__, [&] {
    const auto finished = FinishedModel(model);
    const auto on = Stream::From(stream);
    if (!on->IsBehind()) return finished->Replay(*on);
    on->Defer([finished](Stream& later) { finished->Replay(later); });
  });
}

aclError aclmdlRIDestroy(aclmdlRI model) {
  return Guard(__func__, [&] { Handles<Model>::Instance().Destroy(FinishedModel(model).get()); });
}
