#include "framework/operator/formats.h"

#include <cstring>

#include "asctwin/abi/instructions.h"
#include "base/error.h"
#include "numerics/elements.h"
#include "runtime/memory/device_memory.h"

namespace asctwin {
namespace {

constexpr int64_t kFractalRowBits = 256;

int64_t ColumnsOfFractal(const TensorArgument& tensor) {
  switch (tensor.format) {
    case ge::FORMAT_FRACTAL_NZ_C0_2: return 2;
    case ge::FORMAT_FRACTAL_NZ_C0_4: return 4;
    case ge::FORMAT_FRACTAL_NZ_C0_8: return 8;
    case ge::FORMAT_FRACTAL_NZ_C0_16: return 16;
    case ge::FORMAT_FRACTAL_NZ_C0_32: return 32;
    default: return kFractalRowBits / BitsOf(tensor.type);
  }
}

// Calls visit(offset in the storage, offset in the matrices, bytes) for each row of each fractal.
template <class Visit>
void ForEachFractalRow(const TensorArgument& tensor, Visit visit) {
  if (tensor.Count() == 0) return;
  const int64_t columns = tensor.shape.back();
  const int64_t rows = tensor.shape.end()[-2];
  const int64_t c0 = tensor.storageShape.back();
  const int64_t paddedRows = tensor.storageShape.end()[-3] * kFractalRows;
  const int64_t strips = tensor.storageShape.end()[-4];
  for (int64_t strip = 0; strip < static_cast<int64_t>(tensor.Count()) / (paddedRows * c0); ++strip) {
    const int64_t column = strip % strips * c0;
    for (int64_t row = 0; row < rows; ++row) {
      visit(BytesOf(tensor.type, (strip * paddedRows + row) * c0),
            BytesOf(tensor.type, (strip / strips * rows + row) * columns + column),
            BytesOf(tensor.type, std::min(c0, columns - column)));
    }
  }
}

}  // namespace

ge::Format FormatNamed(std::string_view name) {
  for (int number = 0; number < ge::FORMAT_END; ++number) {
    if (const auto format = static_cast<ge::Format>(number); name == ge::GetFormatName(format)) return format;
  }
  throw Error("a format must be a name such as ND, NHWC or FRACTAL_NZ, but is '{}'", name);
}

bool IsFractalNz(ge::Format format) {
  return format == ge::FORMAT_FRACTAL_NZ ||
         (format >= ge::FORMAT_FRACTAL_NZ_C0_16 && format <= ge::FORMAT_FRACTAL_NZ_C0_8);
}

void SetFormat(TensorArgument& tensor, ge::Format format) {
  tensor.format = format;
  tensor.storageShape = tensor.shape;
  if (!IsFractalNz(format) || tensor.type == ElementType::Undefined) return;
  if (tensor.shape.size() < 2)
    throw Error("a tensor in {} needs two dimensions or more, but is {}", ge::GetFormatName(format), Describe(tensor));
  const int64_t columns = tensor.shape.back();
  if (columns * BitsOf(tensor.type) % 8 != 0)
    throw Error("each row of a tensor in {} must fill whole bytes, but it is {}", ge::GetFormatName(format),
                Describe(tensor));
  const int64_t c0 = ColumnsOfFractal(tensor);
  tensor.storageShape.resize(tensor.shape.size() - 2);
  tensor.storageShape.insert(
      tensor.storageShape.end(),
      {(columns + c0 - 1) / c0, (tensor.shape.end()[-2] + kFractalRows - 1) / kFractalRows, int64_t{kFractalRows}, c0});
  tensor.Validate();
}

void PackFractals(const TensorArgument& tensor, const std::byte* matrices) {
  std::fill_n(tensor.Data(), tensor.Bytes(), std::byte{0});
  ForEachFractalRow(tensor, [&](uint64_t stored, uint64_t plain, uint64_t bytes) {
    std::memcpy(tensor.Data() + stored, matrices + plain, bytes);
  });
  NoteWritten(tensor.Data(), tensor.Bytes());
}

void UnpackFractals(const TensorArgument& tensor, std::byte* matrices) {
  ForEachFractalRow(tensor, [&](uint64_t stored, uint64_t plain, uint64_t bytes) {
    std::memcpy(matrices + plain, tensor.Data() + stored, bytes);
  });
}

}  // namespace asctwin
