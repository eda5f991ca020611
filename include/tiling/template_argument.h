#pragma once

#include "asctwin/host/template_key.h"
