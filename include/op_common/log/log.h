#pragma once

#include "asctwin/host/log.h"
