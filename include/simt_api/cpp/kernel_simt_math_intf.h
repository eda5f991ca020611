#pragma once

#include "asctwin/simt/api.h"
