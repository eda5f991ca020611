#pragma once

#include "asctwin/host/securec.h"
