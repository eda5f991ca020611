#include "graph/descriptions.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

bool HasElements(ge::DataType type) {
  return type >= 0 && type < kElementTypeLimit && BitsOf(static_cast<ElementType>(type)) != 0;
}

ge::TensorDesc::ShapeRange RangesOf(const ge::TensorDesc& description) {
  ge::TensorDesc::ShapeRange ranges;
  description.GetShapeRange(ranges);
  return ranges;
}

}  // namespace

ElementType ElementTypeFor(ge::DataType type) {
  if (!HasElements(type))
    throw Error("tensors of type {} are not supported", ge::TypeUtils::DataTypeToSerialString(type));
  return static_cast<ElementType>(type);
}

TensorArgument LayoutOf(const ge::Tensor& tensor) {
  TensorArgument layout =
      TensorArgument::Dense(ElementTypeFor(tensor.GetDataType()), tensor.GetTensorDesc().GetShape().GetDims());
  layout.format = tensor.GetFormat();
  if (tensor.GetSize() != layout.Bytes())
    throw Error("a {} takes {} bytes, but the tensor's data has {}", Describe(layout), layout.Bytes(),
                tensor.GetSize());
  return layout;
}

bool FitsShape(const Declared& declared, const Dimensions& shape) {
  const Dimensions wanted = declared ? declared->GetShape().GetDims() : Dimensions();
  if (wanted.empty() || wanted == ge::UNKNOWN_RANK) return true;
  if (wanted.size() != shape.size()) return false;
  const auto ranges = RangesOf(*declared);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (wanted[axis] != ge::UNKNOWN_DIM) {
      if (wanted[axis] != shape[axis]) return false;
    } else if (axis < ranges.size()) {
      const auto [least, greatest] = ranges[axis];
      if (shape[axis] < least || (greatest >= 0 && shape[axis] > greatest)) return false;
    }
  }
  return true;
}

bool FitsType(const Declared& declared, ElementType type) {
  return !declared || !declared->StatesType() || declared->GetDataType() == static_cast<ge::DataType>(type);
}

std::string Describe(const ge::TensorDesc& description) {
  const auto ranges = RangesOf(description);
  std::vector<std::string> axes;
  for (const int64_t dimension : description.GetShape().GetDims()) {
    const size_t axis = axes.size();
    axes.push_back(dimension == ge::UNKNOWN_DIM && axis < ranges.size()
                       ? fmt::format("-1 ({} to {})", ranges[axis].first, ranges[axis].second)
                       : std::to_string(dimension));
  }
  const ge::DataType type = description.GetDataType();
  return fmt::format(
      "{}[{}]",
      HasElements(type) ? std::string(NameOf(ElementTypeFor(type))) : ge::TypeUtils::DataTypeToSerialString(type),
      fmt::join(axes, ", "));
}

}  // namespace asctwin
