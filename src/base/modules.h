// The program and the shared libraries that are loaded in this process.
#pragma once

#include <elf.h>

#include <optional>
#include <span>

#include "base/files.h"

namespace asctwin {

struct Module {
  const char* path;  // The loader's name for it, which lasts while it is loaded.
  uintptr_t bias;    // What the loader has added to the addresses in the file.
  std::span<const Elf64_Phdr> segments;
  const Elf64_Phdr* segment;  // The one that holds the address that was looked up.
};

std::optional<Module> ModuleAt(const void* address);

// Unlike the loader's name for a module, this is absolute, and follows a file that is moved while it is loaded.
fs::path FileMappedAt(const void* address);

}  // namespace asctwin
