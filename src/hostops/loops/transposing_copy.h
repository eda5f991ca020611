#pragma once

#include "asctwin/opdev/tensor_argument.h"

namespace asctwin::hostops {

// The quick way to copy between views whose elements are neighbours along different axes. Returns false, with nothing
// done, for any other pair.
bool CopyByTransposing(const TensorArgument& to, const TensorArgument& from);

}  // namespace asctwin::hostops
