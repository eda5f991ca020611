#include "base/coverage.h"

#include <atomic>

namespace asctwin {
namespace {

// A set without a lock, since a fault or a timeout may jump out of the hook. It is never more than half full.
constexpr size_t kBlockSlots = 1 << 18;
std::atomic<Site> blockSlots[kBlockSlots];
std::atomic<uint32_t> takenSlots[kBlockSlots];
std::atomic<size_t> takenSlotCount;
std::atomic<uint64_t> stepsTaken;

void NoteBlock(Site site) {
  stepsTaken.store(stepsTaken.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  // Two calls are at least four bytes apart, so the blocks of one library seldom meet.
  for (size_t slot = reinterpret_cast<uintptr_t>(site) / 4 % kBlockSlots;; slot = (slot + 1) % kBlockSlots) {
    Site known = blockSlots[slot].load(std::memory_order_relaxed);
    if (known == nullptr && takenSlotCount >= kBlockSlots / 2) return;
    if (known == nullptr && blockSlots[slot].compare_exchange_strong(known, site)) {
      takenSlots[takenSlotCount++] = slot;
      return;
    }
    if (known == site) return;
  }
}

}  // namespace

void CountObservedEvents(uint64_t count) {
  constexpr uint64_t kStepsOfAnEvent = 10;
  stepsTaken += kStepsOfAnEvent * count;
}

Coverage TakeCoverage() {
  Coverage coverage{{}, stepsTaken.exchange(0)};
  for (size_t count = takenSlotCount.exchange(0); count-- > 0;) {
    if (Site site = blockSlots[takenSlots[count]].exchange(nullptr)) coverage.blocks.push_back(site);
  }
  return coverage;
}

}  // namespace asctwin

// NOLINTNEXTLINE(bugprone-reserved-identifier): The compilers have chosen the name.
extern "C" void __sanitizer_cov_trace_pc() { asctwin::NoteBlock(__builtin_return_address(0)); }
