#include "base/modules.h"

#include <link.h>

#include <fstream>
#include <sstream>

namespace asctwin {

std::optional<Module> ModuleAt(const void* address) {
  struct Search {
    uintptr_t address;
    std::optional<Module> found;
  } search{reinterpret_cast<uintptr_t>(address)};
  const auto tryModule = [](dl_phdr_info* module, size_t, void* context) {
    auto& [address, found] = *static_cast<Search*>(context);
    const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type != PT_LOAD || address - module->dlpi_addr - segment.p_vaddr >= segment.p_memsz) continue;
      found = {*module->dlpi_name != '\0' ? module->dlpi_name : "/proc/self/exe", module->dlpi_addr, segments,
               &segment};
    }
    return found ? 1 : 0;
  };
  dl_iterate_phdr(tryModule, &search);
  return search.found;
}

fs::path FileMappedAt(const void* address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t begin = 0;
    uintptr_t end = 0;
    char dash = 0;
    std::istringstream(line) >> std::hex >> begin >> dash >> end;
    if (reinterpret_cast<uintptr_t>(address) - begin < end - begin)
      return line.substr(std::min(line.find('/'), line.size()));
  }
  return {};
}

}  // namespace asctwin
