// Sources include this for the vendor's CPU mode. Launches need nothing more here than in any other mode.
#pragma once

#include "asctwin/kernel/launch.h"
