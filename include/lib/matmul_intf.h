#pragma once

#include "asctwin/cube/matmul.h"
