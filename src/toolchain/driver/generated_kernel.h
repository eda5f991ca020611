// Kernels that a program has written as text, such as those of the Python kernel language.
#pragma once

#include "toolchain/driver/compiler.h"

namespace asctwin {

struct GeneratedKernel {
  std::string source;  // Defines `extern "C" void asctwin_entry(void* arguments)`.
  const Architecture* architecture;
  bool checked = false;
  bool debug = false;
  fs::path cache = CacheFolder();
};

// Compiles it, or finds it in the cache, and returns its entry. That stays loaded.
auto Load(const GeneratedKernel& kernel) -> void (*)(void* arguments);

}  // namespace asctwin
