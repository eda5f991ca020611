#pragma once

#include "asctwin/host/platform.h"
