// What convolutions and pools ask of their arguments.
#pragma once

#include <algorithm>

#include "hostops/checks.h"

namespace asctwin::hostops {

// The upper bound is what keeps a WindowAxis from overflowing.
inline void RequireEachFrom(int64_t lowest, const Dimensions& values, std::string_view name) {
  if (std::ranges::any_of(values, [&](int64_t value) { return value < lowest || value > INT32_MAX; }))
    throw Error("{} must be {} to {} on each axis, but is {}", name, lowest, INT32_MAX, Shown(values));
}

inline void RequireLength(const Dimensions& values, std::string_view name, int64_t usual, int64_t other) {
  if (std::ssize(values) == usual || std::ssize(values) == other) return;
  const std::string lengths = usual == other ? fmt::format("{}", usual) : fmt::format("{} or {}", usual, other);
  throw Error("{} must have a length of {}, but is {}", name, lengths, Shown(values));
}

inline void RequireChannelsFirst(const Tensor& tensor) {
  if (tensor.format == ge::FORMAT_NHWC || tensor.format == ge::FORMAT_NDHWC || tensor.format == ge::FORMAT_HWCN)
    RefuseOption(fmt::format("{} in a format with the channels last", tensor.name));
}

}  // namespace asctwin::hostops
