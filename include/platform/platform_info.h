#pragma once

#include "asctwin/host/platform_manager.h"
