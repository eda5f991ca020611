// Tiling code uses these without `std::`, since the vendor's headers bring them.
#pragma once

#include "asctwin/host/ge_types.h"

using std::make_shared, std::map, std::pair, std::string, std::to_string, std::unique_ptr;
