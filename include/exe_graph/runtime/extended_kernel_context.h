#pragma once

#include "asctwin/host/contexts.h"
