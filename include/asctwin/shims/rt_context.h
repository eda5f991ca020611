#pragma once

#include "asctwin/acl/runtime.h"

typedef aclError rtError_t;
#define RT_ERROR_NONE ACL_SUCCESS
