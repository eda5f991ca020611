#pragma once

#include "asctwin/kernel/builtins.h"
