#pragma once

#include "asctwin/kernel/helpers.h"
