// NumPy's .npy files. A type that NumPy lacks, such as bfloat16, is stored as raw bytes, the way ml_dtypes saves it.
#pragma once

#include <optional>

#include "device/files.h"
#include "framework/tensor.h"

namespace asctwin {

// The values come row-major and little-endian. With `as`, the file's elements are taken as that type, of the same size.
TensorArgument ReadNpy(const fs::path& path, std::optional<ElementType> as);
void WriteNpy(const fs::path& path, const TensorArgument& tensor);

}  // namespace asctwin
