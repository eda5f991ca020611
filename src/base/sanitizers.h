// Tells the sanitizers of `make sanitize` what they cannot see. In any other build this is nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#elif defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
extern "C" void AnnotateBenignRaceSized(const char* file, int line, const void* start, size_t bytes, const char* why);
#endif

namespace asctwin {

// Races in device memory are the kernel's own, and the checker's to report.
inline void AllowRaces([[maybe_unused]] const void* start, [[maybe_unused]] size_t bytes) {
#if defined(__SANITIZE_THREAD__)
  AnnotateBenignRaceSized(__FILE__, __LINE__, start, bytes, "device memory");
#endif
}

// For frames that a jump out of a signal handler leaves behind.
inline void ForgetFrames([[maybe_unused]] uintptr_t begin, [[maybe_unused]] uintptr_t end) {
#if defined(__SANITIZE_ADDRESS__)
  if (begin < end) __asan_unpoison_memory_region(reinterpret_cast<void*>(begin), end - begin);
#endif
}

// Each jump to the stack stands between Entering and Entered, and each jump back between Leaving and Left.
#if defined(__SANITIZE_ADDRESS__)
class SanitizedStack {
 public:
  // Its addresses may be mapped again.
  ~SanitizedStack() { __asan_unpoison_memory_region(inside_.bottom, inside_.bytes); }
  // For a stack whose earlier frames, if any, have been dropped.
  void Reset(void* bottom, size_t bytes) {
    __asan_unpoison_memory_region(bottom, bytes);
    inside_ = {bottom, bytes};
  }
  void Entering() const {
    // A fault may drop the frames of this side too.
    __asan_handle_no_return();
    __sanitizer_start_switch_fiber(nullptr, inside_.bottom, inside_.bytes);
  }
  void Entered() { __sanitizer_finish_switch_fiber(nullptr, &outside_.bottom, &outside_.bytes); }
  void Leaving() const { __sanitizer_start_switch_fiber(nullptr, outside_.bottom, outside_.bytes); }
  void Left() const { __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr); }

 private:
  struct {
    const void* bottom = nullptr;
    size_t bytes = 0;
  } inside_, outside_;
};
#else
struct SanitizedStack {
  void Reset(void*, size_t) {}
  void Entering() const {}
  void Entered() {}
  void Leaving() const {}
  void Left() const {}
};
#endif

// ThreadSanitizer only follows a longjmp within one fiber, so SIMT threads count as part of their core's.
#if defined(__SANITIZE_THREAD__)
class SanitizedFiber : public SanitizedStack {
 public:
  SanitizedFiber() = default;
  SanitizedFiber(const SanitizedFiber&) = delete;
  ~SanitizedFiber() { __tsan_destroy_fiber(inside_); }

  // Inlined, since a call must return on the fiber that made it.
  [[gnu::always_inline]] void Entering() {
    outside_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(inside_, 0);
  }
  [[gnu::always_inline]] void Leaving() const { __tsan_switch_to_fiber(outside_, 0); }

 private:
  void* inside_ = __tsan_create_fiber(0);
  void* outside_ = nullptr;
};
#else
using SanitizedFiber = SanitizedStack;
#endif

}  // namespace asctwin
