// Calls that break a documented rule as Jittor's do. Without an argument, each is its valid twin.
#include "../tensors.h"
#include "aclnnop/aclnn_avgpool2d_backward.h"
#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_floor_divide.h"
#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_nonzero.h"
#include "aclnnop/aclnn_range.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_strided_slice_assign_v2.h"

#define CALL(name, ...)                                              \
  OK(aclnn##name##GetWorkspaceSize(__VA_ARGS__, &bytes, &executor)); \
  OK(aclnn##name(nullptr, bytes, executor, nullptr))

static uint64_t bytes;
static aclOpExecutor* executor;
static bool isFaulty;

// Every byte is `fill`.
static aclTensor* Tensor(const Dimensions& shape, aclDataType type = ACL_FLOAT, uint8_t fill = 0) {
  void* memory;
  OK(aclrtMalloc(&memory, 1024, ACL_MEM_MALLOC_HUGE_FIRST));
  OK(aclrtMemset(memory, 1024, fill, 1024));
  return aclCreateTensor(shape.data(), shape.size(), type, nullptr, 0, ACL_FORMAT_ND, shape.data(), shape.size(),
                         memory);
}

static aclTensor* Either(const Dimensions& faulty, const Dimensions& valid, aclDataType type = ACL_FLOAT) {
  return Tensor(isFaulty ? faulty : valid, type);
}

static aclIntArray* Ints(const Dimensions& values) { return aclCreateIntArray(values.data(), values.size()); }

static aclScalar* Number(int64_t value) { return aclCreateScalar(&value, ACL_INT64); }

static aclTensorList* ListOf(const aclTensor* tensor) { return aclCreateTensorList(&tensor, 1); }

int main(int argc, char**) {
  isFaulty = argc > 1;
  OK(aclrtSetDevice(0));
  const aclTensor* x = Tensor({2, 3}, ACL_FLOAT, 1);
  const aclTensor* mask = Tensor({2}, ACL_BOOL, 1);
  const aclTensor* image = Tensor({1, 1, 5, 5});
  const aclTensor* matrices = Either({1, 2, 3, 3}, {2, 3, 3});
  const aclIntArray *zero = Ints({0}), *one = Ints({1}), *two = Ints({2});
  const aclDataType floatOrInt = isFaulty ? ACL_INT32 : ACL_FLOAT;
  aclTensor* target = Tensor({2, 3});
  aclTensor* slope = Tensor({1, 1, 5, 5});

  CALL(Range, Number(0), Number(6), Number(2), Either({3}, {4}));                                     // range
  CALL(Index, x, ListOf(Tensor({1}, ACL_INT64)), Either({3}, {1, 3}));                                // index
  CALL(Index, x, ListOf(mask), Either({1, 2, 3}, {2, 3}));                                            // mask
  CALL(Nonzero, Tensor({2, 3}), Either({1, 2}, {6, 2}, ACL_INT64));                                   // nonzero
  CALL(Matmul, x, Tensor({3}), Either({2, 1}, {2}), 0);                                               // product
  CALL(BatchMatMul, matrices, Tensor({2, 3, 3}), Either({1, 2, 3, 3}, {2, 3, 3}), 0);                 // batches
  CALL(AvgPool2dBackward, Tensor({1, 1, 2, 2}), image, two, two, zero, isFaulty, true, 0, 0, slope);  // pool
  CALL(ReduceSum, x, Ints({0, 1}), true, ACL_FLOAT, Either({}, {1, 1}));                              // sum
  CALL(StridedSliceAssignV2, target, Either({3}, {1, 3}, floatOrInt), zero, one, one, zero);          // slice
  CALL(FloorDivide, x, x, Tensor({2, 3}, floatOrInt));                                                // quotient
  OK(aclrtSynchronizeDevice());
}
