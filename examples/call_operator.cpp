// Calls the operator that `asctwin new scale` writes through aclnn, and compares it with its formula.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

// As the package's aclnn_scale.h declares them.
extern "C" aclnnStatus aclnnScaleGetWorkspaceSize(const aclTensor* x, double alpha, const aclTensor* out,
                                                  uint64_t* workspaceSize, aclOpExecutor** executor);
extern "C" aclnnStatus aclnnScale(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

static void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

int main() {
  constexpr int64_t kCount = 1000003;
  constexpr size_t kBytes = kCount * sizeof(float);
  constexpr double kAlpha = 2.5;
  std::vector<float> x(kCount);
  std::vector<float> y(kCount);
  for (int64_t i = 0; i < kCount; ++i) x[i] = std::sin(static_cast<float>(i));

  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  void* xMemory = nullptr;
  void* yMemory = nullptr;
  Check(aclrtMalloc(&xMemory, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMalloc(&yMemory, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemcpy(xMemory, kBytes, x.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
  aclTensor* xTensor = aclCreateTensor(&kCount, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, xMemory);
  aclTensor* yTensor = aclCreateTensor(&kCount, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &kCount, 1, yMemory);

  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnScaleGetWorkspaceSize(xTensor, kAlpha, yTensor, &workspaceSize, &executor));
  Check(aclnnScale(nullptr, workspaceSize, executor, nullptr));
  Check(aclrtSynchronizeStream(nullptr));
  Check(aclrtMemcpy(y.data(), kBytes, yMemory, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));

  int64_t right = 0;
  for (int64_t i = 0; i < kCount; ++i) right += y[i] == static_cast<float>(kAlpha * x[i]) ? 1 : 0;
  std::printf("%ld of %ld elements match the float64 reference\n", right, kCount);

  Check(aclDestroyTensor(xTensor));
  Check(aclDestroyTensor(yTensor));
  Check(aclrtFree(xMemory));
  Check(aclrtFree(yMemory));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
  return right == kCount ? 0 : 1;
}
