#include "toolchain/objects/covered_lines.h"

#include <optional>

#include "base/coverage.h"
#include "toolchain/objects/object_file.h"

namespace asctwin {
namespace {

// The return addresses of a library's calls.
struct Calls {
  explicit Calls(ObjectFile& file) {
    // On x86-64 and on aarch64 alike, a call's relocation covers the four bytes before its return address.
    constexpr uint64_t kRelocatedBytes = 4;
    const std::span<Elf64_Sym> symbols = file.Symbols();
    for (const Elf64_Shdr& section : file.Sections()) {
      if (section.sh_type != SHT_RELA || (section.sh_flags & SHF_ALLOC) != 0) continue;
      if ((file.Sections()[section.sh_info].sh_flags & SHF_EXECINSTR) == 0) continue;
      for (const Elf64_Rela& relocation : file.EntriesOf<Elf64_Rela>(section)) {
        const Elf64_Sym& callee = symbols[ELF64_R_SYM(relocation.r_info)];
        if (ELF64_ST_TYPE(callee.st_info) == STT_FUNC) all.insert(relocation.r_offset + kRelocatedBytes);
        if (file.NameOf(callee) == kCoverageHook) ofHook.insert(relocation.r_offset + kRelocatedBytes);
      }
    }
  }

  std::set<uint64_t> all;
  std::set<uint64_t> ofHook;
};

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
  ObjectFile file(library);
  const Calls calls(file);
  const std::map<uint64_t, uint64_t> functions = FunctionsIn(file);
  // Empty for code that is in no block.
  const auto isReached = [&](uint64_t address) -> std::optional<bool> {
    const auto function = functions.lower_bound(address);
    if (function == functions.end() || function->second >= address) return std::nullopt;
    auto block = calls.ofHook.upper_bound(address);
    // A function's prologue comes before its first call of the hook.
    if (block != calls.ofHook.begin() && *std::prev(block) > function->second) --block;
    if (block == calls.ofHook.end() || *block > function->first) return std::nullopt;
    return reached.contains(*block);
  };

  // The compiler moves arithmetic out of branches and loops, but never a call. So a line that calls goes by its calls.
  std::map<std::string, std::map<int, bool>> byCalls;
  std::map<std::string, std::map<int, bool>> lines;
  ForEachUserLine(library, [&](uint64_t begin, uint64_t end, const std::string& source, int line) {
    if (const auto result = begin < end ? isReached(end) : std::nullopt) lines[source][line] |= *result;
    for (auto call = calls.all.upper_bound(begin); call != calls.all.end() && *call <= end; ++call) {
      if (const auto result = isReached(*call)) byCalls[source][line] |= *result;
    }
  });
  for (auto& [source, own] : byCalls) {
    own.merge(lines[source]);
    lines[source] = own;
  }
  return lines;
}

}  // namespace asctwin
