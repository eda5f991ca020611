#pragma once

#include "asctwin/acl/runtime.h"
