#include "toolchain/driver/covered_lines.h"

#include "base/coverage.h"
#include "toolchain/driver/object_file.h"

namespace asctwin {
namespace {

std::set<uint64_t> BlocksIn(ObjectFile& file) {
  // On x86-64 and on aarch64 alike, a call's relocation covers the four bytes before its return address.
  constexpr uint64_t kRelocatedBytes = 4;
  const std::span<Elf64_Sym> symbols = file.Symbols();
  std::set<uint64_t> blocks;
  for (const Elf64_Shdr& section : file.Sections()) {
    if (section.sh_type != SHT_RELA || (section.sh_flags & SHF_ALLOC) != 0) continue;
    if ((file.Sections()[section.sh_info].sh_flags & SHF_EXECINSTR) == 0) continue;
    for (const Elf64_Rela& relocation : file.EntriesOf<Elf64_Rela>(section)) {
      if (file.NameOf(symbols[ELF64_R_SYM(relocation.r_info)]) == kCoverageHook)
        blocks.insert(relocation.r_offset + kRelocatedBytes);
    }
  }
  return blocks;
}

// The start of each function, by its end. The stubs around kernels have the user's lines, but are not their code.
std::map<uint64_t, uint64_t> FunctionsIn(ObjectFile& file) {
  std::map<uint64_t, uint64_t> functions;
  for (const Elf64_Sym& symbol : file.Symbols()) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0 &&
        file.NameOf(file.Sections()[file.SectionOf(symbol)]) != "asctwin_kernels")
      functions[symbol.st_value + symbol.st_size] = symbol.st_value;
  }
  return functions;
}

}  // namespace

std::map<std::string, std::map<int, bool>> CoveredLines(const fs::path& library, const std::set<uint64_t>& reached) {
  // A block starts with its call of the hook, which is at most this long.
  constexpr uint64_t kCallBytes = 5;
  ObjectFile file(library);
  const std::set<uint64_t> blocks = BlocksIn(file);
  const std::map<uint64_t, uint64_t> functions = FunctionsIn(file);
  std::map<std::string, std::map<int, bool>> lines;
  ForEachUserLine(library, [&](uint64_t address, const std::string& source, int line) {
    const auto function = functions.upper_bound(address);
    if (function == functions.end() || function->second > address) return;
    auto block = blocks.upper_bound(std::min(address + kCallBytes, function->first));
    // A function's prologue comes before its first call of the hook.
    if (block != blocks.begin() && *std::prev(block) > function->second) --block;
    if (block != blocks.end() && *block <= function->first) lines[source][line] |= reached.contains(*block);
  });
  return lines;
}

}  // namespace asctwin
