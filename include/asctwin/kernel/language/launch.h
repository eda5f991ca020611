// What the rewriter turns kernels and `<<<>>>` into. abi/kernels.h explains the scheme.
#pragma once

#include <type_traits>

#include "asctwin/abi/architecture.h"
#include "asctwin/abi/kernels.h"

namespace asctwin {

// ---- The stub

// The builds of a source share their variables, and this is the only constructor that its twins keep.
#define ASCTWIN_REGISTRATION_PRIORITY 107

// It is the same in each build of a kernel, and differs between the instances of a template.
constexpr uint64_t KernelKey(uint64_t source, const char* function) {
  for (; *function != '\0'; ++function) source = (source ^ static_cast<uint8_t>(*function)) * 0x100000001B3;
  return source;
}

template <uint64_t kKey>
__attribute__((visibility("hidden"))) inline KernelBuilds kernelBuilds = {};

#ifdef __DAV_CUBE__
constexpr bool kAicBuild = true;
#else
constexpr bool kAicBuild = false;
#endif

#ifdef ASCTWIN_CHECKED_TWIN
constexpr bool kCheckedTwin = true;
#else
constexpr bool kCheckedTwin = false;
#endif

// The toolchain follows the calls from each Run, to see which cores its kernel needs.
template <uint64_t kKey, class Bound>
struct Entry {
  static void Run(void* bound) { (*static_cast<Bound*>(bound))(); }

  __attribute__((constructor(ASCTWIN_REGISTRATION_PRIORITY))) static void Register() {
    KernelEntry& known = kernelBuilds<kKey>.entries[kCheckedBuild][kAicBuild];
    kernelBuilds<kKey>.isAmbiguous |= known != nullptr && known != Run;
    known = Run;
  }
};

template <class Argument>
ASCTWIN_INLINE const volatile void* PointerIn(const Argument& argument) {
  if constexpr (std::is_convertible_v<Argument, const volatile void*>)
    return argument;
  else
    return nullptr;
}

// The host only has the address of a function's first build.
template <class Argument>
ASCTWIN_INLINE decltype(auto) ForThisBuild(Argument& argument) {
  if constexpr ((kAicBuild || kCheckedTwin) && std::is_function_v<std::remove_pointer_t<Argument>>)
    return reinterpret_cast<Argument>(FunctionForThisCore(reinterpret_cast<void*>(argument), kCheckedTwin));
  else
    return argument;
}

template <uint64_t kKey, auto kBody, bool kMayHaveThreads, class... Arguments>
ASCTWIN_INLINE void CallStub(CoresPerBlock stated, Arguments... arguments) {
  auto bound = [arguments...]() mutable {
    if constexpr (kMayHaveThreads) {
      [](auto... own) {
        const auto thread = [own...] { kBody(own...); };
        RunThreadsOfLaunch(LoopOver(thread));
      }(ForThisBuild(arguments)...);
    } else {
      kBody(ForThisBuild(arguments)...);
    }
  };
  static_cast<void>(&Entry<kKey, decltype(bound)>::Register);
  constexpr bool kMayBeCopied = (std::is_trivially_copy_constructible_v<Arguments> && ...);
  CallKernel(
      {&kernelBuilds<kKey>, stated, kMayHaveThreads, &bound, sizeof bound, kMayBeCopied, {PointerIn(arguments)...}});
}

// ---- The values between the angle brackets

struct AbsentValue {};

template <class Value>
ASCTWIN_INLINE uint64_t SizeIn(Value value) {
  if constexpr (std::is_integral_v<Value>)
    return value;
  else
    return 0;
}

template <int kArchitecture>
ASCTWIN_INLINE LaunchShape ShapeOf(Dim3 grid, Dim3 threads, uint64_t bytes, void* stream) {
  static_assert(ArchitectureNumbered(kArchitecture)->hasSimt,
                "only the 950 has SIMT kernels; choose it with --soc 950");
  return {0, 0, stream, LaunchShape::Threads::Yes, grid, threads, bytes};
}

// Without threads, the second is a null pointer or the size of the dynamic UB, and the third may be 0 or NULL.
template <int kArchitecture, class First, class Second = AbsentValue, class Third = AbsentValue>
ASCTWIN_INLINE LaunchShape ShapeOf(First first, Second second = {}, Third third = {}) {
  constexpr bool kThirdIsStream = !std::is_integral_v<Third> && !std::is_same_v<Third, AbsentValue>;
  if constexpr (std::is_same_v<Second, Dim3>) {
    static_assert(!kThirdIsStream, "a SIMT launch is <<<grid, threads, bytes of UB, stream>>>");
    return ShapeOf<kArchitecture>(first, second, SizeIn(third), nullptr);
  } else {
    LaunchShape shape;
    if constexpr (std::is_same_v<First, Dim3>)
      shape.blocks = int64_t{first.x} * first.y * first.z;
    else
      shape.blocks = first;
    shape.localBytes = SizeIn(second);
    if constexpr (kThirdIsStream) {
      shape.stream = third;
    } else if constexpr (std::is_convertible_v<Second, Dim3>) {
      shape.simt = LaunchShape::Threads::IfTheKernelMay;
      shape.grid = first;
      shape.threads = second;
      shape.localBytesWithThreads = SizeIn(third);
    }
    return shape;
  }
}

}  // namespace asctwin
