// The names of element types and formats in a program's kernels. An operator's kernel has macros in their place.
#pragma once

#if !defined(ASCTWIN_OPERATOR) && !defined(DT_FLOAT)
#include "asctwin/abi/type_numbers.h"

namespace AscendC {

enum { ASCTWIN_DATA_TYPES(ASCTWIN_DATA_TYPE) };
enum { ASCTWIN_FORMATS(ASCTWIN_FORMAT) };

}  // namespace AscendC
#endif
