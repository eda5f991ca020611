// Calls Selu of the built-in library through aclnn. Try it with: asctwin run examples/call_library.cpp
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnnop/aclnn_selu.h"

static void Check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

int main() {
  const int64_t shape[] = {2, 3};
  float values[] = {-2, -1, 0, 1, 2, 3};
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));

  void* memory[2] = {};
  aclTensor* tensors[2] = {};
  for (int i = 0; i < 2; ++i) {
    Check(aclrtMalloc(&memory[i], sizeof values, ACL_MEM_MALLOC_HUGE_FIRST));
    tensors[i] = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, memory[i]);
  }
  Check(aclrtMemcpy(memory[0], sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE));

  // The first phase checks the arguments and plans the work, and the second submits it to a stream.
  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnSeluGetWorkspaceSize(tensors[0], tensors[1], &workspaceSize, &executor));
  void* workspace = nullptr;
  if (workspaceSize != 0) Check(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclnnSelu(workspace, workspaceSize, executor, nullptr));
  Check(aclrtSynchronizeStream(nullptr));

  Check(aclrtMemcpy(values, sizeof values, memory[1], sizeof values, ACL_MEMCPY_DEVICE_TO_HOST));
  for (const float value : values) std::printf("%.4f\n", value);

  for (int i = 0; i < 2; ++i) {
    Check(aclDestroyTensor(tensors[i]));
    Check(aclrtFree(memory[i]));
  }
  if (workspace != nullptr) Check(aclrtFree(workspace));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
