#include "toolchain/objects/object_file.h"

#include <dlfcn.h>

#include <algorithm>

#include "base/error.h"
#include "toolchain/cache/cache.h"

namespace asctwin {

ObjectFile::ObjectFile(const fs::path& path) : bytes_(ReadFile(path)) {
  if (!bytes_.starts_with(ELFMAG) || bytes_[EI_CLASS] != ELFCLASS64)
    throw Error("asctwin needs 64-bit ELF objects, but the compiler wrote something else to {}", path.string());
  for (size_t index = 0; index < Sections().size(); ++index) {
    if (Sections()[index].sh_type == SHT_SYMTAB) symbolTable_ = index;
    if (Sections()[index].sh_type == SHT_SYMTAB_SHNDX) largeIndices_ = index;
  }
}

// A file with very many sections keeps their number, and the index of their names, in the first one.
std::span<Elf64_Shdr> ObjectFile::Sections() {
  auto* first = reinterpret_cast<Elf64_Shdr*>(bytes_.data() + Header().e_shoff);
  return {first, Header().e_shnum != 0 ? Header().e_shnum : first->sh_size};
}

size_t ObjectFile::SectionNames() {
  return Header().e_shstrndx != SHN_XINDEX ? Header().e_shstrndx : Sections()[0].sh_link;
}

size_t ObjectFile::SectionOf(const Elf64_Sym& symbol) {
  if (symbol.st_shndx == SHN_XINDEX)
    return EntriesOf<Elf64_Word>(Sections()[largeIndices_])[&symbol - Symbols().data()];
  return symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
}

uint32_t ObjectFile::AddName(size_t table, std::string_view name) {
  std::string& added = addedNames_[table];
  const uint32_t offset = Sections()[table].sh_size + added.size();
  added.append(name).push_back('\0');
  return offset;
}

// A table of names that has grown moves to the end.
void ObjectFile::Write(const fs::path& path) {
  for (const auto& [table, added] : std::exchange(addedNames_, {})) {
    Elf64_Shdr& section = Sections()[table];
    const std::string names = bytes_.substr(section.sh_offset, section.sh_size) + added;
    section.sh_offset = bytes_.size();
    section.sh_size = names.size();
    bytes_ += names;
  }
  WriteFile(path, bytes_);
}

std::set<std::string> MissingSymbols(const Arguments& objects) {
  std::set<std::string> missing;
  // The linker supplies these itself.
  std::set<std::string> defined = {"_GLOBAL_OFFSET_TABLE_", "__dso_handle"};
  for (const std::string& path : objects) {
    if (!path.ends_with(".o")) continue;
    ObjectFile file(path);
    for (const Elf64_Sym& symbol : file.Symbols()) {
      const int binding = ELF64_ST_BIND(symbol.st_info);
      if (symbol.st_shndx == SHN_UNDEF ? binding == STB_GLOBAL : binding != STB_LOCAL)
        (symbol.st_shndx == SHN_UNDEF ? missing : defined).emplace(file.NameOf(symbol));
    }
  }
  // Between them, these two depend on all the others, and on the C and C++ libraries.
  static void* const libraries[] = {dlopen((ToolkitHome() / "lib64/libopapi.so").c_str(), RTLD_LAZY),
                                    dlopen((ToolkitHome() / "lib64/libge_runner.so").c_str(), RTLD_LAZY)};
  std::erase_if(missing, [&](const std::string& name) {
    return defined.contains(name) ||
           std::ranges::any_of(libraries, [&](void* library) { return dlsym(library, name.c_str()) != nullptr; });
  });
  return missing;
}

}  // namespace asctwin
