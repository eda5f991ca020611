/* What a package's generated aclnn functions call. Built packages depend on these two, so they never change. */
#pragma once

#include "asctwin/acl/descriptors.h"

/* One argument of the first phase. A handle or string is in `pointer`, an integer or bool in `whole`. */
typedef struct {
  const void* pointer;
  int64_t whole;
  double real;
} AscTwinArgument;

#ifdef __cplusplus
extern "C" {
#endif

/* `anchor` is any address within the package's library, or null for the package whose hand-written layer is calling.
   `caller` is the aclnn function's return address. */
aclnnStatus asctwinPrepareV1(const void* anchor, const char* api, const void* caller, const char* operatorName,
                             uint32_t version, const AscTwinArgument* arguments, size_t count, uint64_t* workspaceSize,
                             aclOpExecutor** executor);
aclnnStatus asctwinRunV1(const char* api, const void* caller, void* workspace, uint64_t workspaceSize,
                         aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
