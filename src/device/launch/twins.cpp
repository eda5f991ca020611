#include "device/launch/twins.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <string>

#include "base/modules.h"
#include "device/core/core.h"

namespace asctwin {
namespace {

// 0 if there is none. Local functions of different sources may share a name, but each twin follows its own.
uint64_t TwinIn(Elf* module, uint64_t address, const std::string& suffix) {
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
      if (wanted.empty() && symbol.st_value == address) wanted = std::string(name) + suffix;
      if (name == wanted) return symbol.st_value;
    }
  }
  return 0;
}

void* FindTwin(const void* function, const std::string& suffix) {
  const std::optional<Module> module = ModuleAt(function);
  if (!module) return nullptr;
  elf_version(EV_CURRENT);
  const int file = open(module->path, O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(file, ELF_C_READ_MMAP, nullptr);
  const uint64_t found = TwinIn(elf, reinterpret_cast<uintptr_t>(function) - module->bias, suffix);
  elf_end(elf);
  close(file);
  return found != 0 ? reinterpret_cast<void*>(found + module->bias) : nullptr;
}

// Null if the function has no such twin, or its module has lost its symbols.
void* TwinOf(const void* function, bool isAic, bool isChecked) {
  static std::mutex mutex;
  static auto& twins = *new std::map<std::tuple<const void*, bool, bool>, void*>;
  const std::lock_guard lock(mutex);
  const auto [known, isNew] = twins.try_emplace({function, isAic, isChecked});
  if (isNew) known->second = FindTwin(function, TwinSuffix(isAic, isChecked));
  return known->second;
}

}  // namespace

void* FunctionForThisCore(void* function, bool isChecked) {
  Core& core = Enter();
  void* twin = function != nullptr && core.role.isAic ? TwinOf(function, true, isChecked) : nullptr;
  if (twin == nullptr) twin = function != nullptr && isChecked ? TwinOf(function, false, true) : function;
  if (twin == nullptr && function != nullptr)
    core.Fail(
        FaultKind::BadArgument,
        "a function that this kernel is given has no checked build; compile it with asctwin cc, and keep its symbols");
  return twin;
}

}  // namespace asctwin
