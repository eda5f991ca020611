// A relocatable ELF file as the compiler wrote it, which can be read and changed in place.
#pragma once

#include <elf.h>

#include <map>
#include <set>
#include <span>

#include "base/files.h"
#include "base/process.h"

namespace asctwin {

class ObjectFile {
 public:
  explicit ObjectFile(const fs::path& path);

  std::span<Elf64_Shdr> Sections();
  std::span<Elf64_Sym> Symbols() { return EntriesOf<Elf64_Sym>(Sections()[symbolTable_]); }
  template <class Entry>
  std::span<Entry> EntriesOf(const Elf64_Shdr& section) {
    return {reinterpret_cast<Entry*>(bytes_.data() + section.sh_offset), section.sh_size / sizeof(Entry)};
  }

  std::string_view NameOf(const Elf64_Sym& symbol) { return Name(Sections()[symbolTable_].sh_link, symbol.st_name); }
  std::string_view NameOf(const Elf64_Shdr& section) { return Name(SectionNames(), section.sh_name); }
  // The index of the section that defines the symbol, or 0 if none does.
  size_t SectionOf(const Elf64_Sym& symbol);

  // New names only show once the file has been written.
  void Rename(Elf64_Sym& symbol, std::string_view name) {
    symbol.st_name = AddName(Sections()[symbolTable_].sh_link, name);
  }
  void Rename(Elf64_Shdr& section, std::string_view name) { section.sh_name = AddName(SectionNames(), name); }
  void Write(const fs::path& path);

 private:
  Elf64_Ehdr& Header() { return *reinterpret_cast<Elf64_Ehdr*>(bytes_.data()); }
  size_t SectionNames();
  std::string_view Name(size_t table, uint32_t offset) { return bytes_.data() + Sections()[table].sh_offset + offset; }
  uint32_t AddName(size_t table, std::string_view name);

  std::string bytes_;
  size_t symbolTable_ = 0;
  size_t largeIndices_ = 0;  // The table of the section indices that do not fit a symbol, if there is one.
  std::map<size_t, std::string> addedNames_;
};

// The symbols that these objects need, and that neither they nor the libraries which asctwin links define. Other words
// among them, such as a linker's flags, are passed over.
std::set<std::string> MissingSymbols(const Arguments& objects);

}  // namespace asctwin
