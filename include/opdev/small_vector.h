#pragma once

#include "asctwin/opdev/types.h"
