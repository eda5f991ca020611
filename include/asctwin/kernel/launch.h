// What `kernel<<<blocks, control, stream>>>(arguments)` is rewritten into, and its SIMT form
// `kernel<<<grid, threads, bytes, stream>>>(arguments)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "asctwin/device/threads.h"

namespace asctwin {

struct LaunchShape {
  int architecture;
  bool autoSync;
  int64_t blocks;
  uint64_t dynamicLocalBytes;
  void* stream;
  const Dim3* grid = nullptr;
};

using KernelEntry = void (*)(void* arguments);

struct BoundArguments {
  void* address;
  size_t bytes;
  bool mayBeCopied;  // If not, a launch behind a host function has to wait for it.
};

// Runs the kernel on each core: its checked build if the checker is on. Errors surface at the stream's next
// synchronise. `pointers` has one entry for each of the kernel's arguments, which is null unless that is a pointer.
void LaunchKernel(const LaunchShape& shape, KernelEntry plain, KernelEntry checked, const BoundArguments& arguments,
                  std::initializer_list<const volatile void*> pointers) noexcept;
// The function itself, or while the checker is on its checked build. Null if there is none.
void* FunctionToRun(void* function) noexcept;
void NoteProgramArchitecture(int number) noexcept;

// ---- From the plain build of a launch to the checked one

// The same in both builds, and different for each launch in each instance of a template.
constexpr uint64_t LaunchKey(uint64_t launch, const char* function) {
  for (; *function != '\0'; ++function) launch = (launch ^ static_cast<uint8_t>(*function)) * 0x100000001B3;
  return launch;
}

// The two builds of a source share their variables, and this is the only constructor that the checked one keeps.
#define ASCTWIN_REGISTRATION_PRIORITY 107

struct CheckedEntry {
  KernelEntry entry;
  bool taken;
};
template <uint64_t kKey>
__attribute__((visibility("hidden"))) inline CheckedEntry checkedEntry = {};

struct Registration {
  // Two launches with one key get no checked build, and never each other's.
  Registration(CheckedEntry& known, KernelEntry entry) {
    known = {known.taken && known.entry != entry ? nullptr : entry, true};
  }
};

// In a template, each compiler only keeps the priority of one kind of constructor.
template <uint64_t kKey, class Bound>
struct Entry {
  static void Run(void* bound) { (*static_cast<Bound*>(bound))(); }
#ifdef __clang__
  __attribute__((constructor(ASCTWIN_REGISTRATION_PRIORITY))) static void Registered() {
    Registration(checkedEntry<kKey>, Run);
  }
#else
  __attribute__((init_priority(ASCTWIN_REGISTRATION_PRIORITY))) static inline const Registration Registered{
      checkedEntry<kKey>, Run};
#endif
};

// ---- Binding the arguments

template <class... Parameters>
struct Signature {};

struct TakeSignature {
  template <class... Parameters>
  Signature<Parameters...> operator()(void (*)(Parameters...)) const;
};

template <class Argument>
ASCTWIN_INLINE const volatile void* PointerIn(const Argument& argument) {
  if constexpr (std::is_convertible_v<Argument, const volatile void*>)
    return argument;
  else
    return nullptr;
}

// A function that the kernel is given must be of the build that runs. False if it has no such build.
template <class Argument>
ASCTWIN_INLINE bool ChooseBuild(Argument& argument) {
  if constexpr (std::is_function_v<std::remove_pointer_t<Argument>> && !kCheckedBuild) {
    if (argument == nullptr) return true;
    argument = reinterpret_cast<Argument>(FunctionToRun(reinterpret_cast<void*>(argument)));
    return argument != nullptr;
  }
  return true;
}

// Takes any arguments, for a kernel that is chosen by them or has defaults.
template <uint64_t kKey, bool kHasThreads, class Call, class KnownSignature = void>
struct Launcher {
  Call call;
  LaunchShape shape;
  Dim3 grid;
  Dim3 threads;

  template <class... Arguments>
  ASCTWIN_INLINE void operator()(Arguments... arguments) const {
    const KernelEntry checked = (ChooseBuild(arguments) && ...) ? checkedEntry<kKey>.entry : nullptr;
    auto bound = [call = call, threads = threads, arguments...]() mutable {
      if constexpr (kHasThreads)
        RunThreads(threads, [call = call, arguments...] { call(arguments...); });
      else
        call(arguments...);
    };
    using Bound = Entry<kKey, decltype(bound)>;
    if constexpr (kCheckedBuild) static_cast<void>(&Bound::Registered);
    LaunchShape whole = shape;
    if (kHasThreads) whole.grid = &grid;
    // A call that is not empty refers to the caller's variables, which may be gone later.
    constexpr bool kMayBeCopied = std::is_empty_v<Call> && (std::is_trivially_copy_constructible_v<Arguments> && ...);
    LaunchKernel(whole, Bound::Run, checked, {&bound, sizeof bound, kMayBeCopied}, {PointerIn(arguments)...});
  }
};

// Converts the arguments as a plain call would, so that NULL and braces work.
template <uint64_t kKey, bool kHasThreads, class Call, class... Parameters>
struct Launcher<kKey, kHasThreads, Call, Signature<Parameters...>> : Launcher<kKey, kHasThreads, Call> {
  using Base = Launcher<kKey, kHasThreads, Call>;
  ASCTWIN_INLINE void operator()(Parameters... arguments) const { Base::operator()(arguments...); }

  template <class... Arguments, std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters), int> = 0>
  ASCTWIN_INLINE void operator()(Arguments... arguments) const {
    Base::operator()(arguments...);
  }
};

// ---- Reading the values between the angle brackets

// `kMayHaveThreads` is for a kernel that is only __global__, as SIMT kernels are.
template <int kArchitecture, bool kAutoSync, bool kMayHaveThreads, uint64_t kKey>
struct LaunchSite {
  struct Absent {};

  template <bool kHasThreads, class Probe, class Call>
  static auto Make(Call call, int64_t blocks, uint64_t bytes, void* stream, Dim3 grid = {}, Dim3 threads = {}) {
    const Launcher<kKey, kHasThreads, Call> launcher{
        call, {kArchitecture, kAutoSync, blocks, bytes, stream}, grid, threads};
    if constexpr (std::is_invocable_v<Probe, TakeSignature>)
      return Launcher<kKey, kHasThreads, Call, std::invoke_result_t<Probe, TakeSignature>>{launcher};
    else
      return launcher;
  }

  template <class Probe, class Call>
  static auto With(Probe, Call call, Dim3 grid, Dim3 threads, uint64_t bytes, void* stream) {
    static_assert(kArchitecture == 3510 || sizeof(Call) == 0,
                  "only the 950 has SIMT kernels; choose it with --soc 950");
    return Make<true, Probe>(call, 0, bytes, stream, grid, threads);
  }

  // Without threads, the second is a null pointer or the size of the dynamic UB, and the third may be 0 or NULL.
  template <class Probe, class Call, class First, class Second = Absent, class Third = Absent>
  static auto With(Probe probe, Call call, First first, Second second = {}, Third third = {}) {
    constexpr bool kThirdIsStream = !std::is_integral_v<Third> && !std::is_same_v<Third, Absent>;
    constexpr bool kSecondIsShape = std::is_same_v<Second, Dim3>;
    static_assert(!kSecondIsShape || !kThirdIsStream, "a SIMT launch is <<<grid, threads, bytes of UB, stream>>>");
    if constexpr (kSecondIsShape || (kMayHaveThreads && std::is_convertible_v<Second, Dim3> && !kThirdIsStream)) {
      return With(probe, call, first, second, SizeIn(third), nullptr);
    } else {
      void* stream = nullptr;
      if constexpr (kThirdIsStream) stream = third;
      if constexpr (std::is_same_v<First, Dim3>)
        return Make<false, Probe>(call, int64_t{first.x} * first.y * first.z, SizeIn(second), stream);
      else
        return Make<false, Probe>(call, first, SizeIn(second), stream);
    }
  }

  template <class Value>
  static uint64_t SizeIn(Value value) {
    if constexpr (std::is_integral_v<Value>)
      return value;
    else
      return 0;
  }
};

}  // namespace asctwin
