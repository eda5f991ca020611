/* Frameworks include this without using it. asctwin has none of its aclop functions. */
#pragma once

#include "asctwin/acl/runtime.h"
