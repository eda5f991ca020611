#pragma once

#include "asctwin/host/prototype.h"
