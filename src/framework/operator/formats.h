// Tensors in FRACTAL_NZ, for callers who hold them as plain matrices.
#pragma once

#include <string_view>

#include "asctwin/opdev/tensor_argument.h"

namespace asctwin {

// An Error unless it is a name such as ND or FRACTAL_NZ.
ge::Format FormatNamed(std::string_view name);

// Also true of the forms that name their C0, such as FRACTAL_NZ_C0_16.
bool IsFractalNz(ge::Format format);

// In FRACTAL_NZ, the shape [..., M, N] is stored as [..., N / C0, M / 16, 16, C0], rounded up. In any other format it
// is stored as it is. A tensor without a type gets its storage shape when this is called again.
void SetFormat(TensorArgument& tensor, ge::Format format);

// `matrices` has the shape of `tensor`, in row-major order. The padding becomes zero.
void PackFractals(const TensorArgument& tensor, const std::byte* matrices);
void UnpackFractals(const TensorArgument& tensor, std::byte* matrices);

}  // namespace asctwin
