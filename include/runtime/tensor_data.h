#pragma once

#include "asctwin/host/tensors.h"
