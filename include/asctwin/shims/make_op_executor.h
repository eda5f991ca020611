#pragma once

#include "asctwin/opdev/api.h"

// Layers count on this, as the vendor's header has it.
using namespace std;
