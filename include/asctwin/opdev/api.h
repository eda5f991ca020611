// All that a hand-written aclnn layer is built on, since the vendor's headers include each other freely.
#pragma once

#include "asctwin/acl/runtime.h"
#include "asctwin/opdev/checks.h"
#include "asctwin/opdev/launcher.h"
