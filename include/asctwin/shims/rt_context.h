#pragma once

#include "asctwin/acl/runtime.h"

typedef aclError rtError_t;
#define RT_ERROR_NONE ACL_SUCCESS

/* Reads the platform's tables, as tiling does with GetPlatformRes. It is in the library of aclnn. */
#ifdef __cplusplus
extern "C"
#endif
    rtError_t
    rtGetSocSpec(const char* section, const char* key, char* value, uint32_t room);
