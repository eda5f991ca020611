#pragma once

// In a kernel, the names of the types are macros.
#ifndef ASCTWIN_OPERATOR
#include "asctwin/host/ge_types.h"
#endif
#include "asctwin/host/template_key.h"
