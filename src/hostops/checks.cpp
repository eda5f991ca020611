#include "hostops/checks.h"

#include <fmt/ranges.h>

#include "asctwin/opdev/types.h"
#include "numerics/elements.h"

namespace asctwin::hostops {

std::string Shown(const Dimensions& dimensions) { return fmt::format("[{}]", fmt::join(dimensions, ", ")); }

void RequireType(const Tensor& tensor, TypeSet allowed) {
  if ((SetOf(tensor.type) & allowed) != 0) return;
  std::vector<std::string_view> names;
  for (int number = 0; number < kElementTypeLimit; ++number) {
    const auto type = static_cast<ElementType>(number);
    if ((SetOf(type) & allowed) != 0) names.push_back(NameOf(type));
  }
  throw Error("{} must be {}{}, but is {}", tensor.name, names.size() > 1 ? "one of " : "", fmt::join(names, ", "),
              NameOf(tensor.type));
}

void RequireSameType(const Tensor& tensor, const Tensor& model) {
  if (tensor.type != model.type)
    throw Error("{} must be {}, as {} is, but is {}", tensor.name, NameOf(model.type), model.name, NameOf(tensor.type));
}

void RequireHolds(const Output& out, ElementType result) {
  if (!op::CanCast(static_cast<op::DataType>(result), static_cast<op::DataType>(out.type)))
    throw Error("{} must be able to hold a result of {}, but is {}", out.name, NameOf(result), NameOf(out.type));
}

void RequireRank(const Tensor& tensor, int64_t lowest, int64_t highest) {
  if (tensor.Rank() >= lowest && tensor.Rank() <= highest) return;
  const std::string ranks = lowest == highest ? fmt::to_string(lowest) : fmt::format("{} to {}", lowest, highest);
  throw Error("{} must have {} dimensions, but its shape is {}", tensor.name, ranks, Shown(tensor.shape));
}

void RequireShape(const Tensor& tensor, const Dimensions& shape) {
  if (tensor.shape != shape)
    throw Error("{} must have the shape {}, but has {}", tensor.name, Shown(shape), Shown(tensor.shape));
}

int64_t AxisOf(int64_t dim, int64_t rank, std::string_view name) {
  const int64_t axes = std::max<int64_t>(rank, 1);
  if (dim < -axes || dim >= axes) throw Error("{} must be {} to {}, but is {}", name, -axes, axes - 1, dim);
  return dim < 0 ? dim + axes : dim;
}

Dimensions BroadcastShape(const Tensor& first, const Tensor& second) {
  Dimensions shape = first.Rank() > second.Rank() ? first.shape : second.shape;
  const Dimensions& shorter = first.Rank() > second.Rank() ? second.shape : first.shape;
  for (size_t back = 1; back <= shorter.size(); ++back) {
    int64_t& length = shape[shape.size() - back];
    const int64_t other = shorter[shorter.size() - back];
    if (length != other && length != 1 && other != 1) {
      throw Error("{} and {} must broadcast, but their shapes are {} and {}", first.name, second.name,
                  Shown(first.shape), Shown(second.shape));
    }
    if (length == 1) length = other;
  }
  return shape;
}

ElementType PromotedType(const Tensor& first, const Tensor& second) {
  const op::DataType type =
      op::PromoteType(static_cast<op::DataType>(first.type), static_cast<op::DataType>(second.type));
  if (type == ge::DT_UNDEFINED) {
    throw Error("{} and {} must have a common type, but are {} and {}", first.name, second.name, NameOf(first.type),
                NameOf(second.type));
  }
  return static_cast<ElementType>(type);
}

void RefuseOption(std::string_view what) { throw Error("{} is not supported yet", what); }

}  // namespace asctwin::hostops
