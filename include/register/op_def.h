#pragma once

#include "asctwin/host/op_def.h"
