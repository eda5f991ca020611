#include "toolchain/driver/generated_kernel.h"

#include <dlfcn.h>

#include "base/error.h"
#include "toolchain/driver/device_source.h"

namespace asctwin {

auto Load(const GeneratedKernel& kernel) -> void (*)(void*) {
  const Compiler& compiler = Compiler::ForDevice();
  const Arguments flags = compiler.KernelFlags(*kernel.architecture) + OptimizationFlags(kernel.debug) +
                          Arguments{"-std=c++17", "-w", "-fvisibility=hidden", "-DASCTWIN_OPERATOR"};
  const auto compile = [&](const fs::path& output) {
    const fs::path scratch = output.parent_path();
    WriteFile(scratch / "kernel.asctwin.cpp", kernel.source);
    DeviceSource prepared(scratch / "kernel.asctwin.cpp",
                          {flags,
                           {kernel.architecture},
                           kernel.checked ? Checking::Checked : Checking::Plain,
                           false,
                           {},
                           false,
                           {},
                           fs::absolute(kernel.cache)},
                          scratch);
    prepared.CompileTo(scratch / "kernel.o");
    compiler.Run(Arguments{scratch / "kernel.o", "-shared", "-Wl,-z,defs", "-o", output} + LinkFlags());
    // These are only named by #line, so an edit that leaves the kernel as it was costs no compile.
    std::erase_if(prepared.inputs.read, [](const fs::path& file) { return file.extension() == ".py"; });
    return prepared.inputs;
  };
  const Arguments recipe = {"generated", compiler.Identity(), kernel.checked ? "checked" : "plain", kernel.source};
  const fs::path path = Cached(recipe + flags, "kernel.so", compile, fs::absolute(kernel.cache));

  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "asctwin_entry") : nullptr;
  if (entry == nullptr) throw Error("cannot load a kernel: {}; the cache may be deleted at any time", dlerror());
  return reinterpret_cast<void (*)(void*)>(entry);
}

}  // namespace asctwin
