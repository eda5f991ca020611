#pragma once

#include "asctwin/host/context_builders.h"
