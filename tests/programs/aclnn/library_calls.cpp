// Calls the built-in library, with the handles, streams and executors that C programs have.
#include "../tensors.h"
#include "aclnn_relu6.h"
#include "aclnnop/aclnn_selu.h"

static uint64_t bytes;
static aclOpExecutor* executor;

CASE(a_repeatable_executor_follows_its_tensors) {
  const DeviceArray<float> x({-1, 0, 3, 0, 9, 0}), other({1, 0, 2, 0, 7, 0}), y(Floats(3)), z(Floats(6));
  aclTensor* input = View(x, {3}, {2});
  aclTensor* output = View(y, {3});
  OK(aclnnRelu6GetWorkspaceSize(input, output, &bytes, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclnnRelu6(nullptr, bytes, executor, nullptr));
  OK(aclSetInputTensorAddr(executor, 0, input, other.Address()));
  OK(aclSetOutputTensorAddr(executor, 0, output, z.Address() + sizeof(float)));
  OK(aclnnRelu6(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{0, 3, 6});
  EXPECT(z.Read() == Floats{0, 1, 2, 6, 0, 0});
  OK(aclDestroyAclOpExecutor(executor));
}

CASE(descriptors_may_go_between_the_phases) {
  const DeviceArray<float> x({-1, 7}), y(Floats(4));
  const aclTensor* input = View(x, {2});
  const aclTensor* output = View(y, {2}, {2});
  OK(aclnnRelu6GetWorkspaceSize(input, output, &bytes, &executor));
  OK(aclDestroyTensor(input));
  OK(aclDestroyTensor(output));
  OK(aclnnRelu6(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{0, 0, 6, 0});
}

CASE(stale_handles_are_refused) {
  const DeviceArray<float> x(Floats(2));
  aclTensor* tensor = View(x, {2});
  OK(aclnnInplaceSeluGetWorkspaceSize(tensor, &bytes, &executor));
  OK(aclnnInplaceSelu(nullptr, bytes, executor, nullptr));
  EXPECT(aclnnInplaceSelu(nullptr, bytes, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(RecentErrorHas("aclnnInplaceSelu: this aclOpExecutor has already been destroyed"));
  OK(aclDestroyTensor(tensor));
  EXPECT(aclnnInplaceSeluGetWorkspaceSize(tensor, &bytes, &executor) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(RecentErrorHas("this aclTensor has already been destroyed"));
  OK(aclrtSynchronizeDevice());
}

CASE(null_results_and_a_refused_call) {
  const DeviceArray<float> x(Floats(2));
  EXPECT(aclnnRelu6GetWorkspaceSize(View(x, {2}), View(x, {2}), nullptr, &executor) == ACLNN_ERR_PARAM_NULLPTR);
  EXPECT(aclnnRelu6GetWorkspaceSize(View(x, {2}), View(x, {2}), &bytes, nullptr) == ACLNN_ERR_PARAM_NULLPTR);
  EXPECT(aclnnRelu6(nullptr, 0, nullptr, nullptr) == ACLNN_ERR_PARAM_NULLPTR);
  executor = reinterpret_cast<aclOpExecutor*>(&bytes);
  EXPECT(aclnnRelu6GetWorkspaceSize(View(x, {2}), View(x, {1}), &bytes, &executor) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(executor == nullptr);
}

CASE(host_memory_is_refused) {
  const DeviceArray<float> y(Floats(2, 5));
  float values[4] = {};
  const int64_t two = 2;
  const aclTensor* onHost = aclCreateTensor(&two, 1, ACL_FLOAT, &two, 0, ACL_FORMAT_ND, &two, 1, values);
  OK(aclnnRelu6GetWorkspaceSize(onHost, View(y, {2}), &bytes, &executor));
  EXPECT(aclnnRelu6(nullptr, bytes, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);
  EXPECT(RecentErrorHas("must be in memory from aclrtMalloc"));
  EXPECT(y.Read() == Floats{5, 5});
}

int main(int, char** arguments) { return RunCase(arguments[1]); }
