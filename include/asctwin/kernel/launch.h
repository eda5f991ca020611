// What `kernel<<<blocks, control, stream>>>(arguments)` is rewritten into.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "asctwin/device/instructions.h"

namespace asctwin {

struct LaunchShape {
  int64_t blocks;
  void* stream;
  int architecture;
  bool autoSync;
};

// Runs `kernel(arguments)` on each core. Errors surface at the stream's next synchronise.
void LaunchKernel(const LaunchShape& shape, void (*kernel)(void*), void* arguments) noexcept;
void NoteProgramArchitecture(int number) noexcept;

template <class... Parameters>
struct Signature {};

struct TakeSignature {
  template <class... Parameters>
  Signature<Parameters...> operator()(void (*)(Parameters...)) const;
};

// Takes any arguments, for a kernel that is chosen by them or has defaults.
template <class Call, class KnownSignature = void>
struct Launcher {
  Call call;
  LaunchShape shape;

  template <class... Arguments>
  ASCTWIN_INLINE void operator()(Arguments... arguments) const {
    auto bound = [&] { call(arguments...); };
    LaunchKernel(
        shape, [](void* self) { (*static_cast<decltype(bound)*>(self))(); }, &bound);
  }
};

// Converts the arguments as a plain call would, so that NULL and braces work.
template <class Call, class... Parameters>
struct Launcher<Call, Signature<Parameters...>> : Launcher<Call> {
  ASCTWIN_INLINE void operator()(Parameters... arguments) const { Launcher<Call>::operator()(arguments...); }

  template <class... Arguments, std::enable_if_t<sizeof...(Arguments) != sizeof...(Parameters), int> = 0>
  ASCTWIN_INLINE void operator()(Arguments... arguments) const {
    Launcher<Call>::operator()(arguments...);
  }
};

// The second value between the angle brackets: a null pointer, or a size of dynamic UB that SIMD kernels do not use.
struct LaunchControl {
  template <class Any>
  LaunchControl(Any) {}
};

// Accepts 0, NULL and nullptr for the default stream.
using StreamHandle = void*;

template <int kArchitecture, bool kAutoSync, class Probe, class Call>
auto MakeLauncher(Probe, Call call, int64_t blocks, LaunchControl = 0, StreamHandle stream = nullptr) {
  const Launcher<Call> launcher{call, {blocks, stream, kArchitecture, kAutoSync}};
  if constexpr (std::is_invocable_v<Probe, TakeSignature>) {
    return Launcher<Call, std::invoke_result_t<Probe, TakeSignature>>{launcher};
  } else {
    return launcher;
  }
}

}  // namespace asctwin
