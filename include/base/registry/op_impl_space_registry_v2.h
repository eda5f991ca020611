#pragma once

#include "asctwin/host/space_registry.h"
