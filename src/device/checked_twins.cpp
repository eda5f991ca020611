#include "device/checked_twins.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <string>

namespace asctwin {
namespace {

// 0 if there is none. Local functions of different sources may share a name, but each twin follows its own.
uint64_t TwinIn(Elf* module, uint64_t address) {
  std::string wanted;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(module, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    const size_t count = header.sh_size / header.sh_entsize;
    for (size_t i = 0; i < 2 * count; ++i) {
      GElf_Sym symbol;
      gelf_getsym(elf_getdata(section, nullptr), static_cast<int>(i % count), &symbol);
      if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
      const std::string_view name = elf_strptr(module, header.sh_link, symbol.st_name);
      if (wanted.empty() && symbol.st_value == address) wanted = std::string(name) + kTwinSuffix;
      if (name == wanted) return symbol.st_value;
    }
  }
  return 0;
}

void* FindTwin(const void* function) {
  Dl_info unused;
  link_map* module = nullptr;
  if (dladdr1(function, &unused, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return nullptr;
  elf_version(EV_CURRENT);
  const int file = open(*module->l_name != '\0' ? module->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  const uint64_t found = TwinIn(elf, reinterpret_cast<uintptr_t>(function) - module->l_addr);
  elf_end(elf);
  close(file);
  return found != 0 ? reinterpret_cast<void*>(found + module->l_addr) : nullptr;
}

}  // namespace

void* CheckedTwinOf(const void* function) {
  static std::mutex mutex;
  static auto& twins = *new std::map<const void*, void*>;
  const std::lock_guard lock(mutex);
  const auto [known, isNew] = twins.try_emplace(function);
  if (isNew) known->second = FindTwin(function);
  return known->second;
}

}  // namespace asctwin
