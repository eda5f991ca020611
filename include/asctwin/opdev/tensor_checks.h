// Checks that are functions with common names. They are kept apart, since a layer without their header may have its
// own.
#pragma once

#include "asctwin/opdev/checks.h"

inline bool IsNullptr(const void* handle, const char* name) {
  ASCTWIN_UNLESS(handle != nullptr, return true, "%s must not be null", name)
  return false;
}

inline bool CheckDims(const aclTensor* tensor) {
  for (const int64_t length : op::ToShapeVector(tensor->GetViewShape()))
    ASCTWIN_UNLESS(length <= INT32_MAX, return false, "a dimension must fit 32 bits, but is %ld", length)
  return true;
}

// A reduction's output may differ from the result by axes of length 1.
inline bool CheckReduceOutShape(const aclTensor* result, const aclTensor* out) {
  const auto squeezed = [](const aclTensor* tensor) {
    op::ShapeVector shape = op::ToShapeVector(tensor->GetViewShape());
    shape.erase(std::remove(shape.begin(), shape.end(), 1), shape.end());
    return shape;
  };
  ASCTWIN_UNLESS(squeezed(result) == squeezed(out), return false, "the shape of the output must be %s, but is %s",
                 ASCTWIN_TEXT(result->GetViewShape()), ASCTWIN_TEXT(out->GetViewShape()))
  return true;
}
