#pragma once

#include "asctwin/graph/graph.h"
