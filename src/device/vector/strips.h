// A fast path. A tile is larger than the processor's first cache, so an instruction that sweeps all of it pushes out
// what the next one needs. Instructions that work lane by lane therefore wait here, and then run together, a strip of
// lanes at a time. They only change the UB, and run before anything else can look at it. A debugger can look at any
// time, so nothing waits while one is attached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "device/vector/prefetcher.h"
#include "simd/simd.h"

namespace asctwin {

class Strips {
 public:
  // Lanes that lie side by side. With no bits, the step's scalar stands for each.
  struct Array {
    std::byte* start = nullptr;
    uint32_t laneBits = 0;
  };
  struct Step {
    std::variant<simd::Loop, simd::ConvertLoop, simd::SelectLoop> loop;
    Array dst;
    Array src[3];
    uint64_t scalar;
    uint64_t lanes;
  };

  // For a new block.
  void Clear();
  // False if the step has to run at once, after Run.
  bool Add(const Step& step);
  bool AreWaiting() const { return stepCount_ != 0; }
  void Run() {
    if (stepCount_ != 0) RunWith({});
  }
  // Runs the steps and a copy from the UB to GM that takes their results. False if they have none that it takes.
  bool RunAndStore(std::byte* dst, const std::byte* src, uint64_t bytes, bool bypassCache);
  // Runs the steps if they use any of these bytes of the UB.
  void RunIfUsing(const std::byte* start, uint64_t bytes);
  // The kernel has a raw pointer into the UB, so nothing may wait any more.
  void Stop();

  Prefetcher prefetcher;

 private:
  struct Region {
    Array array;
    const std::byte* end;
    bool written;
  };
  struct Store {
    std::byte* dst = nullptr;
    Array src;
    uint64_t bytes = 0;
    bool bypassCache = false;
  };

  bool Claim(const Step& step);
  bool Claim(const Array& array, uint64_t lanes, bool written);
  void RunWith(const Store& store);

  std::array<Step, 48> steps_;
  std::array<Region, 24> regions_;
  size_t stepCount_ = 0;
  size_t regionCount_ = 0;
  uint64_t mostLanes_ = 0;
  uintptr_t scalarWindowBytes_ = 0;
  bool stopped_ = false;
};

}  // namespace asctwin
