#pragma once

#include "asctwin/kernel/debug.h"
