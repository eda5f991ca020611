#pragma once

#include "asctwin/host/helpers.h"
#include "asctwin/host/log.h"
