#pragma once

#include "aclnn/acl_meta.h"
#include "expect.h"

using Dimensions = std::vector<int64_t>;

inline aclTensor* View(const DeviceArray<float>& memory, const Dimensions& shape, const Dimensions& strides = {},
                       int64_t offset = 0, aclDataType type = ACL_FLOAT) {
  const auto stored = static_cast<int64_t>(memory.Read().size());
  const bool isView = !strides.empty();
  return aclCreateTensor(shape.data(), shape.size(), type, isView ? strides.data() : nullptr, offset, ACL_FORMAT_ND,
                         isView ? &stored : shape.data(), isView ? 1 : shape.size(), memory.Address());
}
