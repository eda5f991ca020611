#pragma once

#include "asctwin/opdev/api.h"
#include "asctwin/opdev/tensor_checks.h"
