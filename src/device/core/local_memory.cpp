#include "device/core/local_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "device/global_memory.h"

namespace asctwin {
namespace {

constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
// Unmapped addresses on both sides, where a stray pointer faults, and room to align.
constexpr size_t kSpareViews = 3;

std::byte* ReserveLowAddresses(size_t bytes) {
  void* mapping = MAP_FAILED;
#ifdef MAP_32BIT
  // UB addresses fit 32 bits on the chip, and some kernels rely on that.
  mapping = mmap(nullptr, bytes, PROT_NONE, kPrivate | MAP_32BIT, -1, 0);
#endif
  if (mapping == MAP_FAILED) mapping = mmap(nullptr, bytes, PROT_NONE, kPrivate, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(mapping);
}

}  // namespace

LocalMemory::LocalMemory() : reservation_(ReserveLowAddresses((kViews + kSpareViews) * kUbRoom)) {
  const auto address = reinterpret_cast<uintptr_t>(reservation_);
  start_ = reservation_ + (AlignUp(address + kUbRoom, kUbRoom) - address);
  // Only shared memory can be mapped again. Pages may be larger than the lead.
  constexpr size_t kLargestPage = 64 << 10;
  if (mmap(start_, kUbRoom, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED ||
      mprotect(start_ - kLargestPage, kLargestPage, PROT_READ) != 0) {
    munmap(reservation_, (kViews + kSpareViews) * kUbRoom);
    throw std::bad_alloc();
  }
}

LocalMemory::~LocalMemory() { munmap(reservation_, (kViews + kSpareViews) * kUbRoom); }

void LocalMemory::Clear() {
  tagged_.clear();
  leadBytes_ = kLeadBytes;
}

std::byte* LocalMemory::Tagged(const Place& place) {
  const auto known = std::find_if(tagged_.rbegin(), tagged_.rend(), [&](const Place& other) {
    return other.origin == place.origin && other.bufferBytes == place.bufferBytes && other.buffer == place.buffer;
  });
  const size_t number = known != tagged_.rend() ? tagged_.rend() - known - 1 : tagged_.size();
  if (number == tagged_.size()) tagged_.push_back(place);
  const size_t view = 1 + number % (kViews - 1);
  for (; mappedViews_ <= view; ++mappedViews_) {
    if (mremap(start_, 0, kUbRoom, MREMAP_MAYMOVE | MREMAP_FIXED, start_ + mappedViews_ * kUbRoom) == MAP_FAILED)
      throw std::bad_alloc();
  }
  return place.address + view * kUbRoom;
}

}  // namespace asctwin
