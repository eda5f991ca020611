// NumPy's .npy files. A type that NumPy lacks, such as bfloat16, is stored as raw bytes, the way ml_dtypes saves it.
// So a 4-bit element takes a byte in a file, though tensors pack them in pairs.
#pragma once

#include <optional>

#include "asctwin/opdev/tensor_argument.h"
#include "base/output_files.h"

namespace asctwin {

extern const OutputKind kNpyFile;

// The values come row-major and little-endian. With `as`, the file's elements are taken as that type, of the same size.
// Raw bytes do not tell their type: they are float8_e4m3fn, unless `likely` has other such types only, and then
// it must have just one.
TensorArgument ReadNpy(const fs::path& path, std::optional<ElementType> as, TypeSet likely = types::kNone);
// The same, from a file's contents.
TensorArgument ParseNpy(std::string file, std::optional<ElementType> as, TypeSet likely = types::kNone);
void WriteNpy(const fs::path& path, const TensorArgument& tensor);

}  // namespace asctwin
