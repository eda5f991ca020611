#pragma once

#include "asctwin/host/atvoss.h"
