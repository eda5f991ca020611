#pragma once

#include <cstdint>
#include <functional>

namespace asctwin::hostops {

// Calls body(first, end) for pieces of [0, count) on the device's threads. `cost` is about how many elements one item
// touches, and decides how large a piece is; the number of threads does not. The first exception is passed on.
void ParallelFor(int64_t count, int64_t cost, const std::function<void(int64_t first, int64_t end)>& body);

}  // namespace asctwin::hostops
