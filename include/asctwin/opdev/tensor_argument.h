// One tensor argument of an operator: a view of device memory, or values that the host gave.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "asctwin/host/ge_types.h"
#include "asctwin/numerics/element_type.h"

namespace asctwin {

using Dimensions = std::vector<int64_t>;

struct TensorArgument {
  static constexpr size_t kMaxRank = 25;

  // Contiguous, and with no memory yet.
  static TensorArgument Dense(ElementType type, Dimensions shape);
  static TensorArgument OnHost(ElementType type, Dimensions shape, const void* values);

  // An Error unless the description makes sense, and its bytes can be counted.
  void Validate() const;

  // What the kernel sees: the view, except in the blocked formats, where it is the storage.
  const Dimensions& KernelShape() const;
  uint64_t Count() const;
  uint64_t Bytes() const;
  std::byte* Data() const;
  bool IsContiguous() const;
  // The bytes from Data() to the end of the last element.
  uint64_t Reach() const;

  // Between this view and `dense`, which holds the same elements in order.
  void CopyTo(std::byte* dense) const;
  void CopyFrom(const std::byte* dense) const;
  // For values on the host.
  void ConvertTo(ElementType wanted);

  ElementType type = ElementType::Undefined;
  ge::Format format = ge::FORMAT_ND;
  Dimensions shape;
  Dimensions strides;
  Dimensions storageShape;
  int64_t offset = 0;
  void* storage = nullptr;
  std::optional<std::vector<std::byte>> hostValues;
};

// Formats that only name the axes of a plain row-major tensor.
bool IsPlain(ge::Format format);

// Such as "float32[2, 3]".
std::string Describe(const TensorArgument& tensor);

}  // namespace asctwin
