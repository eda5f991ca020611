#include "toolchain/objects/twin_object.h"

#include "asctwin/kernel/language/launch.h"

namespace asctwin {
namespace {

// Empty if the name is not that of a hook.
std::string HookFor(std::string_view name) {
  constexpr std::string_view kSanitizer = "__tsan_";
  if (name.starts_with(kSanitizer))
    name.remove_prefix(kSanitizer.size());
  else if (name == "__ubsan_handle_out_of_bounds")
    name = "handle_out_of_bounds";
  else if (name != "memcpy" && name != "memmove" && name != "memset")
    return "";
  return "__asctwin_" + std::string(name);
}

// A constant may differ between builds, or hold the addresses of one build's functions.
bool IsConstant(ObjectFile& file, const Elf64_Sym& symbol) {
  const Elf64_Shdr& section = file.Sections()[file.SectionOf(symbol)];
  return (section.sh_flags & SHF_WRITE) == 0 || file.NameOf(section).starts_with(".data.rel.ro");
}

void DropConstructors(ObjectFile& file, bool keepsKernels) {
  for (Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type != SHT_INIT_ARRAY && section.sh_type != SHT_FINI_ARRAY) continue;
    const std::string_view name = file.NameOf(section);
    if (keepsKernels && std::atoi(name.data() + name.rfind('.') + 1) == ASCTWIN_REGISTRATION_PRIORITY) continue;
    file.Rename(section, ".asctwin.dropped");
    section.sh_type = SHT_PROGBITS;
    section.sh_flags |= SHF_EXCLUDE;
  }
}

}  // namespace

void UseDeviceHooks(ObjectFile& file) {
  for (Elf64_Sym& symbol : file.Symbols()) {
    const std::string hook = symbol.st_shndx == SHN_UNDEF ? HookFor(file.NameOf(symbol)) : "";
    if (!hook.empty()) file.Rename(symbol, hook);
  }
}

void MakeTwin(ObjectFile& file, const std::string& suffix, bool keepsKernels) {
  const std::span<Elf64_Sym> symbols = file.Symbols();
  // The linker keeps one section group of each name, and that name need not be a function's.
  std::vector<bool> namesGroup(symbols.size());
  for (const Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type == SHT_GROUP) namesGroup.at(section.sh_info) = true;
  }
  for (Elf64_Sym& symbol : symbols) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    const bool isData = type == STT_OBJECT || type == STT_TLS;
    // The rewriter has made the device functions of other sources protected, so that they can be told from the rest.
    const bool isOwn = symbol.st_shndx == SHN_UNDEF ? symbol.st_other == STV_PROTECTED
                       : isData                     ? IsConstant(file, symbol)
                                                    : type == STT_FUNC || namesGroup[&symbol - symbols.data()];
    if (isOwn) {
      file.Rename(symbol, std::string(file.NameOf(symbol)) + suffix);
      if (symbol.st_other == STV_PROTECTED) symbol.st_other = STV_DEFAULT;
    } else if (isData && symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL) {
      symbol.st_info = ELF64_ST_INFO(STB_WEAK, type);
    }
  }
  DropConstructors(file, keepsKernels);
}

}  // namespace asctwin
