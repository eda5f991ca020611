#include "toolchain/objects/core_inference.h"

#include <cstring>

#include "asctwin/abi/blocks.h"
#include "asctwin/abi/marks.h"

namespace asctwin {
namespace {

// The mangled names of the templates in kernel/language/launch.h, up to a kernel's key.
constexpr std::string_view kEntryPrefix = "_ZN7asctwin5EntryILm";
constexpr std::string_view kBuildsPrefix = "_ZN7asctwin12kernelBuildsILm";

// Empty if the name is another's.
std::string_view KeyAfter(std::string_view prefix, std::string_view name) {
  return name.starts_with(prefix) ? name.substr(prefix.size(), name.find('E', prefix.size()) - prefix.size()) : "";
}

struct Units {
  bool cube = false;
  bool vector = false;
};

// What a call of this function of the device, or this mark, shows.
Units UnitsOf(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (!name.starts_with("_ZN7asctwin")) return {name == ASCTWIN_NEEDS_AIC, name == ASCTWIN_NEEDS_AIV};
  if (has("MatrixProduct") || has("MatrixStore") || has("ImageToColumns") || has("MatmulState")) return {.cube = true};
  // Both kinds of core copy.
  return {.vector = (has("5IssueE") && !has("Copy")) || has("RunThreadLoop")};
}

class CallGraph {
 public:
  explicit CallGraph(ObjectFile& file) : file_(file), references_(file.Sections().size()) {
    for (const Elf64_Shdr& section : file.Sections()) {
      if (section.sh_type == SHT_RELA) references_.at(section.sh_info) = file.EntriesOf<Elf64_Rela>(section);
    }
    for (const Elf64_Sym& symbol : file.Symbols()) {
      const std::string_view name = file.NameOf(symbol);
      if (const auto key = KeyAfter(kEntryPrefix, name); !key.empty() && name.ends_with("3RunEPv"))
        entries_[key] = file.SectionOf(symbol);
    }
  }

  Units UnitsFrom(std::string_view key) const {
    Units units;
    std::vector<bool> isReached(references_.size());
    std::vector<size_t> pending;
    const auto reach = [&](size_t section) {
      if (!isReached[section]) pending.push_back(section);
      isReached[section] = true;
    };
    const auto reachKernel = [&](std::string_view other) {
      if (entries_.contains(other)) reach(entries_.at(other));
    };
    for (reachKernel(key); !pending.empty();) {
      const size_t section = pending.back();
      pending.pop_back();
      for (const Elf64_Rela& reference : references_[section]) {
        const Elf64_Sym& symbol = file_.Symbols()[ELF64_R_SYM(reference.r_info)];
        const Units used = symbol.st_shndx == SHN_UNDEF ? UnitsOf(file_.NameOf(symbol)) : Units{};
        units = {units.cube || used.cube, units.vector || used.vector};
        reach(file_.SectionOf(symbol));
        // A stub reaches its kernel's code through the runtime.
        reachKernel(KeyAfter(kBuildsPrefix, file_.NameOf(symbol)));
      }
    }
    return units;
  }

 private:
  ObjectFile& file_;
  std::vector<std::span<Elf64_Rela>> references_;  // By the section that makes them.
  std::map<std::string_view, size_t> entries_;
};

CoresPerBlock CoresFor(Units onAiv, Units onAic) {
  if (!onAic.cube) return {0, 1};
  // Code that keeps its cube work from the AIVs expects some, even if they have only scalar work.
  return {1, static_cast<uint8_t>(onAiv.vector || !onAiv.cube ? 2 : 0)};
}

}  // namespace

void InferCores(ObjectFile& forAiv, ObjectFile& forAic) {
  const CallGraph onAiv(forAiv);
  const CallGraph onAic(forAic);
  for (const Elf64_Sym& symbol : forAiv.Symbols()) {
    const std::string_view key = KeyAfter(kBuildsPrefix, forAiv.NameOf(symbol));
    if (key.empty() || ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
    const CoresPerBlock cores = CoresFor(onAiv.UnitsFrom(key), onAic.UnitsFrom(key));
    const auto contents = forAiv.EntriesOf<char>(forAiv.Sections()[forAiv.SectionOf(symbol)]);
    std::memcpy(&contents[symbol.st_value], &cores, sizeof cores);
  }
}

}  // namespace asctwin
