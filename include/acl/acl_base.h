#pragma once

#include "asctwin/acl/base.h"
