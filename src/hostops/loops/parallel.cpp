#include "hostops/loops/parallel.h"

#include <algorithm>
#include <atomic>

#include "base/thread_pool.h"

namespace asctwin::hostops {

void ParallelFor(int64_t count, int64_t cost, const std::function<void(int64_t, int64_t)>& body) {
  constexpr int64_t kElementsInPiece = 1 << 16;
  const int64_t piece = std::max<int64_t>(kElementsInPiece / std::max<int64_t>(cost, 1), 1);
  std::atomic<int64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&] {
    try {
      for (int64_t first = 0; !failed && (first = next.fetch_add(piece)) < count;)
        body(first, std::min(first + piece, count));
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  count <= piece ? work() : RunOnPool(work);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace asctwin::hostops
