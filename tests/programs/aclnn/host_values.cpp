// Calls both versions of Pick, and prints the count and then the values that each gives.
#include <cstdio>
#include <initializer_list>

#include "acl/acl.h"
#include "aclnn_pick.h"

static aclTensor* OnDevice(const void* values, int64_t count, aclDataType type, void** memory) {
  const size_t bytes = count * aclDataTypeSize(type);
  aclrtMalloc(memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  if (values != nullptr) aclrtMemcpy(*memory, bytes, values, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(&count, 1, type, nullptr, 0, ACL_FORMAT_ND, &count, 1, *memory);
}

int main() {
  const float values[] = {10, 20, 30, 40};
  const int64_t chosen[] = {3, 9, 0};
  int64_t factor = 2;
  aclrtSetDevice(0);
  for (const bool withOffset : {false, true}) {
    void* memory[3];
    aclTensor* x = OnDevice(values, 4, ACL_FLOAT, &memory[0]);
    aclTensor* y = OnDevice(nullptr, 3, ACL_FLOAT, &memory[1]);
    aclTensor* count = OnDevice(nullptr, 1, ACL_INT32, &memory[2]);
    const aclIntArray* indices = aclCreateIntArray(chosen, 3);
    const aclScalar* scale = aclCreateScalar(&factor, ACL_INT64);
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    const aclnnStatus status = withOffset
                                   ? aclnnPickV1GetWorkspaceSize(x, indices, scale, 0.5, y, count, &bytes, &executor)
                                   : aclnnPickGetWorkspaceSize(x, indices, scale, y, count, &bytes, &executor);
    if (status != 0 || (withOffset ? aclnnPickV1 : aclnnPick)(nullptr, bytes, executor, nullptr) != 0 ||
        aclrtSynchronizeStream(nullptr) != 0) {
      std::puts(aclGetRecentErrMsg());
      return 1;
    }
    int64_t* shape = nullptr;
    uint64_t rank = 0;
    int32_t total = 0;
    float results[3];
    aclGetViewShape(y, &shape, &rank);
    aclrtMemcpy(results, sizeof results, memory[1], shape[0] * sizeof(float), ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtMemcpy(&total, sizeof total, memory[2], sizeof total, ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%d:", total);
    for (int64_t i = 0; i < shape[0]; ++i) std::printf(" %g", results[i]);
    std::puts("");
    delete[] shape;
  }
}
