// The habits of frameworks, and a call of each kind for the call log.
#include "../gate.h"
#include "../tensors.h"
#include "acl/acl_op_compiler.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_index_put_impl.h"
#include "aclnnop/aclnn_prod.h"
#include "aclnnop/aclnn_random.h"
#include "aclnnop/aclnn_relu6.h"

static uint64_t bytes;
static aclOpExecutor* executor;

CASE(a_scalar_outlives_its_value) {
  const DeviceArray<float> x({1, 2}), y(Floats(2));
  __fp16 value = 3;
  const aclScalar* alpha = aclCreateScalar(&value, ACL_FLOAT16);
  value = 0;
  OK(aclnnAddGetWorkspaceSize(View(x, {2}), View(x, {}), alpha, View(y, {2}), &bytes, &executor));
  OK(aclDestroyScalar(alpha));
  OK(aclDestroyScalar(nullptr));
  OK(aclnnAdd(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{4, 5});
}

CASE(members_of_a_list_go_before_it) {
  const DeviceArray<float> x({1, 2}), y(Floats(3));
  const aclTensor* members[] = {View(x, {2}), View(x, {1})};
  const aclTensorList* list = aclCreateTensorList(members, 2);
  OK(aclnnCatGetWorkspaceSize(list, 0, View(y, {3}), &bytes, &executor));
  for (const aclTensor* member : members) OK(aclDestroyTensor(member));
  OK(aclnnCat(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{1, 2, 1});
  OK(aclDestroyTensorList(list));
}

CASE(a_layer_of_the_library) {
  const DeviceArray<float> x(Floats(3)), values({7});
  const DeviceArray<int64_t> places({1});
  const int64_t one = 1;
  const aclTensor* index = aclCreateTensor(&one, 1, ACL_INT64, &one, 0, ACL_FORMAT_ND, &one, 1, places.Address());
  OK(aclnnIndexPutImplGetWorkspaceSize(View(x, {3}), aclCreateTensorList(&index, 1), View(values, {1}), true, false,
                                       &bytes, &executor));
  const DeviceArray<uint8_t> workspace(std::vector<uint8_t>(bytes + 1));
  OK(aclnnIndexPutImpl(workspace.Address(), bytes, executor, nullptr));
  EXPECT(x.Read() == Floats{0, 7, 0});
}

CASE(calls_behind_a_host_function_keep_their_memory) {
  const DeviceArray<float> x({-1, 4}), sum(Floats(2)), clipped(Floats(2)), unused(Floats(2));
  aclTensor *in = View(x, {2}), *between = View(sum, {2}), *out = View(clipped, {2});
  float one = 1;
  Gate gate(nullptr);
  OK(aclnnAddGetWorkspaceSize(in, in, aclCreateScalar(&one, ACL_FLOAT), between, &bytes, &executor));
  OK(aclnnAdd(nullptr, bytes, executor, nullptr));
  OK(aclnnRelu6GetWorkspaceSize(between, out, &bytes, &executor));
  const DeviceArray<uint8_t> workspace(std::vector<uint8_t>(bytes + 1));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclnnRelu6(workspace.Address(), bytes, executor, nullptr));
  OK(aclSetInputTensorAddr(executor, 0, between, unused.Address()));
  OK(aclDestroyAclOpExecutor(executor));
  for (const aclTensor* tensor : {in, between, out}) OK(aclDestroyTensor(tensor));
  gate.Open();
  EXPECT(sum.Read() == Floats{-2, 8} && clipped.Read() == Floats{0, 6});
}

CASE(both_phases_after_a_refusal) {
  const DeviceArray<float> x(Floats(2));
  executor = reinterpret_cast<aclOpExecutor*>(&bytes);
  EXPECT(aclnnAddGetWorkspaceSize(View(x, {2}), nullptr, nullptr, View(x, {2}), &bytes, &executor) == 161001);
  EXPECT(aclnnAdd(nullptr, bytes, executor, nullptr) == 161001);
  EXPECT(aclnnRelu6GetWorkspaceSize(View(x, {2}), View(x, {1}), &bytes, &executor) == 161002);
}

CASE(frees_of_null_and_after_the_end) {
  void *memory = nullptr, *pinned = nullptr;
  // As documented, that is an error, but no finding.
  EXPECT(aclrtFree(memory) != 0);
  OK(aclrtMalloc(&memory, 1, ACL_MEM_MALLOC_HUGE_FIRST));
  OK(aclrtMallocHost(&pinned, 1));
  OK(aclrtResetDevice(0));
  OK(aclFinalize());
  OK(aclrtFree(memory));
  OK(aclrtFreeHost(pinned));
}

int main(int, char** arguments) { return RunCase(arguments[1]); }
