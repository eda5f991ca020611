#pragma once

#include <bitset>

#include "asctwin/opdev/api.h"

// Layers use it without `std::`.
using std::bitset;
