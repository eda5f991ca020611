#pragma once

#include "asctwin/host/registry.h"
