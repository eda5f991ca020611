// Conversions between element types, with PyTorch's results.
#pragma once

#include <cstddef>

#include "asctwin/numerics/element_type.h"
#include "simd/simd.h"

namespace asctwin {

// Floats round to nearest even, and are cut toward zero to become integers, which wrap. All but 0 is true.
class Conversion {
 public:
  static constexpr size_t kMostAtOnce = 2048;

  // An Error if there is none.
  Conversion(ElementType to, ElementType from);

  bool IsNeeded() const { return first_ != nullptr; }
  void operator()(void* to, const void* from, size_t count) const;

 private:
  simd::ConvertLoop first_ = nullptr;
  simd::ConvertLoop second_ = nullptr;  // For types that only convert by way of float.
};

}  // namespace asctwin
