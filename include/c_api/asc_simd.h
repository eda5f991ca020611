#pragma once

#include "asctwin/c_api/api.h"
