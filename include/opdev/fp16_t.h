#pragma once

#include "asctwin/opdev/api.h"
