/* Valid as C and as C++14. */
#include <stdio.h>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "aclnn/aclnn_base.h"

int main(void) {
  const int64_t values[] = {4, 5, 6};
  uint64_t count = 0;
  if (aclInit(NULL) != ACL_SUCCESS || aclGetIntArraySize(aclCreateIntArray(values, 3), &count) != 0) return 1;
  printf("%s %d\n", aclrtGetSocName(), (int)count);
  return aclFinalize();
}
