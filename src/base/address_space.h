// What the process may still map under the limit that `ulimit -v` sets.
#pragma once

#include <cstdint>
#include <optional>

namespace asctwin {

struct AddressSpace {
  // Empty if there is no limit.
  static std::optional<AddressSpace> Limited();

  uint64_t limit;
  uint64_t unused;
};

}  // namespace asctwin
