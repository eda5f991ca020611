#pragma once

#include "asctwin/graph/session.h"
