// Running an executor, once or repeatedly.
#include "asctwin/acl/package_entry.h"
#include "framework/aclnn/descriptors.h"
#include "framework/aclnn/layer_call.h"
#include "framework/operator/executor.h"
#include "runtime/call_log.h"

using namespace asctwin;

namespace {

using Side = ExecutorTask::Position::Side;

void Rebind(aclOpExecutor* executor, const ExecutorTask::Position& position, const aclTensor* tensor, void* address) {
  const auto work = Resolve(executor)->work;
  NotNull(static_cast<char*>(address), "the address", ACLNN_ERR_PARAM_NULLPTR);
  work->Rebind(position, *Resolve(tensor), address);
}

void RebindMember(aclOpExecutor* executor, Side side, size_t parameter, size_t member, const aclTensorList* handle,
                  void* address) {
  const auto list = Resolve(handle);
  if (member >= list->values.size())
    throw Error("the list has {} tensors, but the index is {}", list->values.size(), member);
  Rebind(executor, {side, parameter, member}, list->values[member], address);
}

void RunOn(Stream& stream, const std::shared_ptr<ExecutorTask>& work, void* workspace, uint64_t workspaceBytes) {
  if (!stream.IsBehind()) return work->Run(workspace, workspaceBytes, stream);
  RequireWorkspace(workspace, workspaceBytes, work->WorkspaceBytes());
  // The original is kept too, since it owns what a hand-written layer has made.
  stream.Defer([=, original = work, copy = work->Snapshot()](Stream& on) { copy->Run(workspace, workspaceBytes, on); });
}

}  // namespace

aclnnStatus asctwinRunV1(const char* api, const void* caller, void* workspace, uint64_t workspaceSize,
                         aclOpExecutor* executor, aclrtStream stream) {
  return Guard({api, caller}, ACLNN_ERR_PARAM_INVALID, [&] {
    const auto prepared = Resolve(executor);
    if (!prepared->repeatable) Handles<aclOpExecutor>::Instance().Destroy(executor);
    if (LogsCalls()) LogCall(fmt::format("{}({})", api, prepared->work->Describe()));
    RunOn(*Stream::From(stream), prepared->work, workspace, workspaceSize);
  });
}

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  const ApiCall call =
      LayerCall::Current() != nullptr ? LayerCall::Current()->call : ApiCall{__func__, __builtin_return_address(0)};
  return asctwinRunV1(call.name, call.site, workspace, workspaceSize, executor, stream);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return GuardAclnn(__func__, [&] { Resolve(executor)->repeatable = true; });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return GuardAclnn(__func__, [&] { Handles<aclOpExecutor>::Instance().Destroy(Resolve(executor).get()); });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, {Side::Inputs, index}, tensor, address); });
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, {Side::Outputs, index}, tensor, address); });
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Rebind(executor, {Side::Both, index}, tensor, address); });
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                         void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Inputs, parameter, member, list, address); });
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                          void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Outputs, parameter, member, list, address); });
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t parameter, size_t member, aclTensorList* list,
                                    void* address) {
  return GuardAclnn(__func__, [&] { RebindMember(executor, Side::Both, parameter, member, list, address); });
}

// Adapters look these up, to give the vendor's descriptors a pool of the thread's own. Those here need none.
extern "C" {
int InitHugeMemThreadLocal(void*, bool) { return 0; }
void UnInitHugeMemThreadLocal(void*, bool) {}
void ReleaseHugeMem(void*, bool) {}
}
