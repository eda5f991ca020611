// All of libtorch_npu. The rest of its API is inline, since it depends on the version of PyTorch.
#include "asctwin/acl/host_tasks.h"
#include "asctwin/acl/runtime.h"

extern "C" aclrtStream asctwinTorchStream() {
  if (aclrtContext context = nullptr; aclrtGetCurrentContext(&context) != ACL_SUCCESS) aclrtSetDevice(0);
  return asctwin::CurrentStream();
}
