#pragma once

#include "asctwin/graph/prototype.h"
