// `asctwin-ast LIBCLANG ARGUMENTS...` is a program of its own, since libclang takes over signals and brings an LLVM,
// which a process that runs kernels or PyTorch cannot share. It links no libclang, so that it suits any user's clang.
#include <dlfcn.h>

#include <cstdio>
#include <filesystem>

int main(int count, char** arguments) {
  // A sanitizer makes the call of dlopen its own, so this program's search path would not count.
  const auto library = std::filesystem::canonical("/proc/self/exe").parent_path() / "../lib64/libasctwin_ast.so";
  void* const tool = count > 1 && dlopen(arguments[1], RTLD_LAZY | RTLD_GLOBAL) != nullptr
                         ? dlopen(library.c_str(), RTLD_NOW)
                         : nullptr;
  if (tool == nullptr) {
    std::fputs(count > 1 ? dlerror() : "usage: asctwin-ast LIBCLANG ARGUMENTS...", stderr);
    return 2;
  }
  return reinterpret_cast<int (*)(int, char**)>(dlsym(tool, "AscTwinRunSyntaxTool"))(count - 1, arguments + 1);
}
