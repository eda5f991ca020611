// Calls the operators of ../features through their generated aclnn functions.
#include "../gate.h"
#include "../tensors.h"
#include "aclnn_double_each.h"
#include "aclnn_echo.h"
#include "aclnn_increment.h"
#include "aclnn_shift.h"
#include "aclnn_total.h"

static uint64_t bytes;
static aclOpExecutor* executor;

static void Shift(const aclTensor* x, const aclTensor* bias, const aclTensor* y) {
  OK(aclnnShiftGetWorkspaceSize(x, bias, y, &bytes, &executor));
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
}

static aclTensorList* List(const std::vector<const aclTensor*>& tensors) {
  return aclCreateTensorList(tensors.data(), tensors.size());
}

CASE(transposed_and_broadcast_inputs) {
  const DeviceArray<float> x({0, 1, 2, 3, 4, 5}), bias({100, 200}), y(Floats(6));
  Shift(View(x, {3, 2}, {1, 3}), View(bias, {3, 2}, {0, 1}), View(y, {3, 2}));
  EXPECT(y.Read() == Floats{110, 213, 111, 214, 112, 215});
}

CASE(offset_input) {
  const DeviceArray<float> x({0, 1, 2, 3, 4, 5}), y(Floats(3));
  Shift(View(x, {3}, {1}, 2), nullptr, View(y, {3}));
  EXPECT(y.Read() == Floats{12, 13, 14});
}

CASE(strided_output_keeps_its_gaps) {
  const DeviceArray<float> x({1, 2, 3}), y(Floats(7, -1));
  Shift(View(x, {3}), nullptr, View(y, {3}, {2}, 1));
  EXPECT(y.Read() == Floats{-1, 11, -1, 12, -1, 13, -1});
}

CASE(strided_in_place) {
  const DeviceArray<float> x(Floats(8));
  OK(aclnnIncrementGetWorkspaceSize(View(x, {4}, {2}), &bytes, &executor));
  OK(aclnnIncrement(nullptr, bytes, executor, nullptr));
  EXPECT(x.Read() == Floats{1, 0, 1, 0, 0, 0, 0, 0});
}

CASE(empty_tensors) {
  const int64_t shape[] = {0, 3};
  const aclTensor* empty = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, nullptr);
  Shift(empty, nullptr, empty);
  OK(aclrtSynchronizeDevice());
}

CASE(lists) {
  const DeviceArray<float> a({1, 2}), b({3, 4, 5}), c(Floats(2)), d(Floats(2)), e(Floats(2));
  aclTensor* member = View(a, {2});
  aclTensorList* inputs = List({member, View(b, {2}, {2})});
  aclTensorList* outputs = List({View(c, {2}), View(d, {2})});
  OK(aclnnDoubleEachGetWorkspaceSize(inputs, outputs, &bytes, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclnnDoubleEach(nullptr, bytes, executor, nullptr));
  EXPECT(c.Read() == Floats{2, 4} && d.Read() == Floats{6, 10});
  OK(aclSetDynamicOutputTensorAddr(executor, 0, 1, outputs, e.Address()));
  OK(aclnnDoubleEach(nullptr, bytes, executor, nullptr));
  EXPECT(e.Read() == Floats{6, 10});
  OK(aclDestroyTensorList(inputs));
  EXPECT(aclDestroyTensor(member) != 0 && aclDestroyTensorList(inputs) != 0);
}

CASE(attributes) {
  const DeviceArray<float> x({0}), y(Floats(15));
  const int64_t ints[] = {-4, 5, 6};
  const float floats[] = {0.25F, 8};
  const bool bools[] = {false, true, true};
  OK(aclnnEchoGetWorkspaceSize(View(x, {1}), -9, true, 1.5, "z", aclCreateIntArray(ints, 3),
                               aclCreateFloatArray(floats, 2), aclCreateBoolArray(bools, 3), View(y, {15}), &bytes,
                               &executor));
  OK(aclnnEcho(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{-1, 1, -9, 1.5, 'z', -4, 5, 6, 0.25, 8, 0, 1, 1, 6, 7});
  OK(aclnnEchoGetWorkspaceSize(View(x, {1}), 3, false, 0, nullptr, nullptr, nullptr, nullptr, View(y, {15}), &bytes,
                               &executor));
  OK(aclnnEcho(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{7, 0, 3, 0, 'A', 1, 2, 3, 4, 5, 1, 0, 1, 6, 7});
}

CASE(a_strict_operator_sees_the_given_format) {
  const DeviceArray<float> x({0}), y(Floats(15));
  const int64_t shape[] = {1, 1, 1, 1};
  const aclTensor* image = aclCreateTensor(shape, 4, ACL_FLOAT, nullptr, 0, ACL_FORMAT_NCHW, shape, 4, x.Address());
  OK(aclnnEchoGetWorkspaceSize(image, 3, false, 0, nullptr, nullptr, nullptr, nullptr, View(y, {15}), &bytes,
                               &executor));
  OK(aclnnEcho(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read()[4] == 'F');
}

CASE(workspace_and_absent_output) {
  const DeviceArray<float> x({1, 2, 3, 4, 5, 6}), sum({0});
  OK(aclnnTotalGetWorkspaceSize(View(x, {3, 2}), View(sum, {}), nullptr, &bytes, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  void* workspace = nullptr;
  OK(aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  EXPECT(aclnnTotal(nullptr, bytes, executor, nullptr) == 161001);
  EXPECT(aclnnTotal(workspace, bytes - 1, executor, nullptr) == 161002);
  OK(aclnnTotal(workspace, bytes, executor, nullptr));
  EXPECT(sum.Read() == Floats{21});
}

CASE(repeatable_executor) {
  const DeviceArray<float> a({1}), b({2}), c({0}), d({0});
  aclTensor* x = View(a, {1});
  aclTensor* y = View(c, {1});
  OK(aclnnShiftGetWorkspaceSize(x, x, y, &bytes, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
  OK(aclSetTensorAddr(executor, 0, x, b.Address()));
  OK(aclSetInputTensorAddr(executor, 1, x, b.Address()));
  OK(aclSetTensorAddr(executor, 2, y, d.Address()));
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
  EXPECT(c.Read() == Floats{12} && d.Read() == Floats{14});
  OK(aclSetOutputTensorAddr(executor, 0, y, a.Address()));
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
  EXPECT(a.Read() == Floats{14});
  EXPECT(aclSetTensorAddr(executor, 3, y, d.Address()) == 161002);
  OK(aclDestroyAclOpExecutor(executor));
  EXPECT(aclDestroyAclOpExecutor(executor) != 0 && aclnnShift(nullptr, bytes, executor, nullptr) != 0);
}

CASE(repeated_behind_a_host_function) {
  const DeviceArray<float> a({1}), b({0}), c({0});
  aclTensor* x = View(a, {1});
  aclTensor* y = View(b, {1});
  OK(aclnnShiftGetWorkspaceSize(x, nullptr, y, &bytes, &executor));
  OK(aclSetAclOpExecutorRepeatable(executor));
  Gate gate(nullptr);
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
  OK(aclSetTensorAddr(executor, 0, x, b.Address()));
  // The absent bias keeps its index.
  OK(aclSetTensorAddr(executor, 2, y, c.Address()));
  OK(aclnnShift(nullptr, bytes, executor, nullptr));
  OK(aclDestroyAclOpExecutor(executor));
  gate.Open();
  EXPECT(b.Read() == Floats{11} && c.Read() == Floats{21});
}

CASE(an_executor_runs_once) {
  const DeviceArray<float> x({0, 0});
  OK(aclnnIncrementGetWorkspaceSize(View(x, {2}), &bytes, &executor));
  OK(aclnnIncrement(nullptr, bytes, executor, nullptr));
  EXPECT(aclnnIncrement(nullptr, bytes, executor, nullptr) == 161002 && RecentErrorHas("already been destroyed"));
  EXPECT(x.Read() == Floats{1, 0});
}

CASE(null_arguments) {
  const DeviceArray<float> memory({0});
  const aclTensor* x = View(memory, {1});
  EXPECT(aclnnShiftGetWorkspaceSize(nullptr, x, x, &bytes, &executor) == 161001 && RecentErrorHas("input x"));
  EXPECT(aclnnShiftGetWorkspaceSize(x, x, nullptr, &bytes, &executor) == 161001 && RecentErrorHas("output y"));
  EXPECT(aclnnShiftGetWorkspaceSize(x, x, x, nullptr, &executor) == 161001);
  EXPECT(aclnnShiftGetWorkspaceSize(x, x, x, &bytes, nullptr) == 161001);
  EXPECT(aclnnShift(nullptr, 0, nullptr, nullptr) == 161001);
}

CASE(invalid_arguments) {
  const DeviceArray<float> memory({0});
  const aclTensor* x = View(memory, {1});
  EXPECT(aclnnShiftGetWorkspaceSize(x, nullptr, View(memory, {1}, {}, 0, ACL_INT32), &bytes, &executor) == 161002);
  EXPECT(RecentErrorHas("int32"));
  EXPECT(View(memory, {-1}) == nullptr && View(memory, {2}, {-1}) == nullptr);
  OK(aclDestroyTensor(x));
  EXPECT(aclnnShiftGetWorkspaceSize(x, nullptr, x, &bytes, &executor) == 161002 && aclDestroyTensor(x) != 0);
}

CASE(host_memory_is_refused) {
  float onHost = 0;
  const aclTensor* x = aclCreateTensor(nullptr, 0, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, &onHost);
  OK(aclnnShiftGetWorkspaceSize(x, nullptr, x, &bytes, &executor));
  EXPECT(aclnnShift(nullptr, bytes, executor, nullptr) == 161002 && RecentErrorHas("aclrtMalloc"));
}

int main(int, char** argv) { return RunCase(argv[1]); }
