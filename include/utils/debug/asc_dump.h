#pragma once

#include "asctwin/kernel/dump.h"
