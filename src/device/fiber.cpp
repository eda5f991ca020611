#include "device/fiber.h"

#include <sys/mman.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <cfenv>
#include <vector>

#include "device/global_memory.h"

namespace asctwin {
namespace {

constexpr size_t kStackBytes = 2 << 20;
// More than any chip has. The UB is aligned to this, so the low bits of an address are its offset.
constexpr size_t kLocalBytes = 256 << 10;
// Leaves unmapped addresses on both sides, where a stray pointer faults.
constexpr size_t kMappingBytes = 4 * kLocalBytes;

__thread CoreFiber* runningFiber;
thread_local std::vector<std::unique_ptr<CoreFiber>> spareFibers;

std::byte* ReserveLowAddresses() {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* mapping = MAP_FAILED;
#ifdef MAP_32BIT
  // UB addresses fit 32 bits on the chip, and some kernels rely on that.
  mapping = mmap(nullptr, kMappingBytes, PROT_NONE, kFlags | MAP_32BIT, -1, 0);
#endif
  if (mapping == MAP_FAILED) mapping = mmap(nullptr, kMappingBytes, PROT_NONE, kFlags, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(mapping);
}

std::byte* MapLocalMemory(std::byte* mapping) {
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  std::byte* local = mapping + (AlignUp(address + kLocalBytes, kLocalBytes) - address);
  if (mprotect(local, kLocalBytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return local;
}

}  // namespace

CoreFiber::CoreFiber() : mapping_(ReserveLowAddresses()), core_(MapLocalMemory(mapping_)) {
  namespace context = boost::context;
  inside_ = context::fiber(std::allocator_arg, context::protected_fixedsize_stack(kStackBytes),
                           [this](context::fiber&& outside) -> context::fiber {
                             outside_ = std::move(outside);
                             // Whatever rounding or flushing the host has chosen, it is not the kernel's.
                             std::fesetenv(FE_DFL_ENV);
                             for (;;) {
                               core_.Run(*scheduler_, block_);
                               scheduler_ = nullptr;
                               outside_ = std::move(outside_).resume();
                             }
                           });
}

CoreFiber::~CoreFiber() {
  inside_ = {};
  munmap(mapping_, kMappingBytes);
}

std::unique_ptr<CoreFiber> CoreFiber::Take() {
  if (spareFibers.empty()) return std::make_unique<CoreFiber>();
  auto fiber = std::move(spareFibers.back());
  spareFibers.pop_back();
  return fiber;
}

void CoreFiber::GiveBack(std::unique_ptr<CoreFiber> fiber) { spareFibers.push_back(std::move(fiber)); }

void CoreFiber::Start(Scheduler& scheduler, uint32_t block) {
  scheduler_ = &scheduler;
  block_ = block;
  Resume();
}

void CoreFiber::Resume() {
  runningFiber = this;
  inside_ = std::move(inside_).resume();
  runningFiber = nullptr;
  currentCore = nullptr;
  scalarWindows[0].size = scalarWindows[1].size = 0;
}

void CoreFiber::Suspend() {
  CoreFiber& self = *runningFiber;
  Trap* const trap = Trap::Exchange(nullptr);
  self.outside_ = std::move(self.outside_).resume();
  Trap::Exchange(trap);
  self.core_.MakeCurrent();
}

}  // namespace asctwin
