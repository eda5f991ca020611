#pragma once

#include "asctwin/kernel/api.h"
