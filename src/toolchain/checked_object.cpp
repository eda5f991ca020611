#include "toolchain/checked_object.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

#include "asctwin/kernel/launch.h"
#include "device/checked_twins.h"
#include "device/error.h"

namespace asctwin {
namespace {

class ObjectFile {
 public:
  explicit ObjectFile(const fs::path& path) : bytes_(ReadFile(path)) {
    if (!bytes_.starts_with(ELFMAG) || bytes_[EI_CLASS] != ELFCLASS64)
      throw Error("the checked build needs 64-bit ELF objects, but the compiler wrote something else");
  }

  // A file with very many sections keeps their number, and that of their names, in the first one.
  std::span<Elf64_Shdr> Sections() {
    auto* first = At<Elf64_Shdr>(Header().e_shoff);
    return {first, Header().e_shnum != 0 ? Header().e_shnum : first->sh_size};
  }
  size_t SectionNames() { return Header().e_shstrndx != SHN_XINDEX ? Header().e_shstrndx : Sections()[0].sh_link; }
  std::span<Elf64_Sym> SymbolsIn(const Elf64_Shdr& table) {
    return {At<Elf64_Sym>(table.sh_offset), table.sh_size / sizeof(Elf64_Sym)};
  }

  std::string_view Name(size_t table, uint32_t offset) { return At<char>(Sections()[table].sh_offset + offset); }
  uint32_t AddName(size_t table, std::string_view name) {
    std::string& added = addedNames_[table];
    const uint32_t offset = Sections()[table].sh_size + added.size();
    added.append(name).push_back('\0');
    return offset;
  }

  // A table of names that has grown moves to the end.
  void Write(const fs::path& path) {
    for (const auto& [table, added] : addedNames_) {
      Elf64_Shdr& section = Sections()[table];
      const std::string names = bytes_.substr(section.sh_offset, section.sh_size) + added;
      section.sh_offset = bytes_.size();
      section.sh_size = names.size();
      bytes_ += names;
    }
    WriteFile(path, bytes_);
  }

 private:
  template <class T>
  T* At(size_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + offset);
  }
  Elf64_Ehdr& Header() { return *At<Elf64_Ehdr>(0); }

  std::string bytes_;
  std::map<size_t, std::string> addedNames_;
};

// Empty if the name is not that of a hook.
std::string HookFor(std::string_view name) {
  if (name.starts_with("__tsan_")) return fmt::format("__asctwin_{}", name.substr(std::strlen("__tsan_")));
  return name == "memcpy" || name == "memmove" || name == "memset" ? fmt::format("__asctwin_{}", name) : "";
}

void EditSymbols(ObjectFile& file, const Elf64_Shdr& table, bool isTwin) {
  const std::span<Elf64_Sym> symbols = file.SymbolsIn(table);
  // The linker keeps one section group of each name, and that name need not be a function's.
  std::vector<bool> namesGroup(symbols.size());
  for (const Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type == SHT_GROUP) namesGroup.at(section.sh_info) = true;
  }
  for (Elf64_Sym& symbol : symbols) {
    const std::string_view name = file.Name(table.sh_link, symbol.st_name);
    const int type = ELF64_ST_TYPE(symbol.st_info);
    const bool isDefined = symbol.st_shndx != SHN_UNDEF;
    std::string newName = isDefined ? "" : HookFor(name);
    if (isTwin && (type == STT_OBJECT || type == STT_TLS)) {
      if (isDefined && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL) symbol.st_info = ELF64_ST_INFO(STB_WEAK, type);
    } else if (isTwin && (isDefined ? type == STT_FUNC || namesGroup[&symbol - symbols.data()]
                                    : symbol.st_other == STV_PROTECTED)) {
      newName = std::string(name) + kTwinSuffix;
      if (symbol.st_other == STV_PROTECTED) symbol.st_other = STV_DEFAULT;
    }
    if (!newName.empty()) symbol.st_name = file.AddName(table.sh_link, newName);
  }
}

void DropConstructors(ObjectFile& file) {
  for (Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type != SHT_INIT_ARRAY && section.sh_type != SHT_FINI_ARRAY) continue;
    const std::string_view name = file.Name(file.SectionNames(), section.sh_name);
    if (std::atoi(name.data() + name.rfind('.') + 1) == ASCTWIN_REGISTRATION_PRIORITY) continue;
    section.sh_name = file.AddName(file.SectionNames(), ".asctwin.dropped");
    section.sh_type = SHT_PROGBITS;
    section.sh_flags |= SHF_EXCLUDE;
  }
}

}  // namespace

void FinishCheckedObject(const fs::path& object, bool isTwin) {
  ObjectFile file(object);
  for (const Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type == SHT_SYMTAB) EditSymbols(file, section, isTwin);
  }
  if (isTwin) DropConstructors(file);
  file.Write(object);
}

}  // namespace asctwin
