#pragma once

#include "asctwin/kernel/traits.h"
