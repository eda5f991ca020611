#pragma once

#include "asctwin/host/fp16.h"
