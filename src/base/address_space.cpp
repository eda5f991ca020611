#include "base/address_space.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace asctwin {

std::optional<AddressSpace> AddressSpace::Limited() {
  rlimit limits{};
  if (getrlimit(RLIMIT_AS, &limits) != 0 || limits.rlim_cur == RLIM_INFINITY) return std::nullopt;
  uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const uint64_t limit = limits.rlim_cur;
  return AddressSpace{limit, limit - std::min<uint64_t>(limit, pages * getpagesize())};
}

}  // namespace asctwin
