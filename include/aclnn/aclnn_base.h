#pragma once

#include "asctwin/acl/descriptors.h"
