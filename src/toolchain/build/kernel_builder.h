// Compiles the variants of one operator's kernel.
#pragma once

#include "framework/operator/operator.h"
#include "toolchain/build/kernel_marks.h"
#include "toolchain/project/project.h"

namespace asctwin {

// What a library exports for each variant in it: a Kernel's entry.
std::string KernelSymbol(const Variant& variant);

class KernelBuilder {
 public:
  KernelBuilder(const Project& project, const Operator& op, bool debug);

  const fs::path& Source() const { return source_; }
  // The library, from the cache if it is there.
  fs::path Build(const Variant& variant) const;
  // Whether these only differ in their template arguments, so that the source need be compiled just once.
  bool CanBuildTogether(const std::vector<Variant>& variants) const;
  fs::path BuildTogether(const std::vector<Variant>& variants) const;
  // Whether the processor's instruction set matters to its speed.
  bool UsesRegisters() const;
  // The variants of one combination that the kernel has code for, up to `limit`.
  std::vector<Variant> VariantsOf(const Combination& combination, size_t limit) const;
  // The files that compiling the variant would read.
  std::set<fs::path> FilesReadFor(const Variant& variant) const;
  // For an editor: the flags of the variant, and the generated code that goes ahead of its source.
  std::pair<Arguments, std::string> FlagsAndPrelude(const Variant& variant) const;

 private:
  std::string Preprocessed(const Variant& variant) const;
  Arguments Flags(const Variant& variant) const;
  bool Mentions(std::initializer_list<std::string_view> prefixes) const;
  bool ReadsVariantMacros() const { return Mentions({"DTYPE_", "ORIG_DTYPE_", "FORMAT_", "TILING_KEY_"}); }
  KernelMarks Probe(const Variant& variant) const;
  const KernelMarks::Entry& EntryIn(const KernelMarks& marks) const;
  // The code that goes ahead of the kernel, and the code that calls it.
  std::pair<std::string, std::string> Generate(const Variant& variant, const KernelMarks& marks) const;

  const Project& project_;
  const Operator& op_;
  const bool debug_;
  const KernelSettings settings_;
  fs::path source_;
  mutable std::optional<KernelMarks> commonMarks_;
};

// Holds the links through which a kernel finds `../name/x.h`.
fs::path NeighbourLinksFolder();
Arguments KernelIncludeFlags(const Project& project);
std::string IncludeLine(const fs::path& file);
// The structs that the host code registers, for a kernel whose key is only known when it runs.
std::string CpuModeTilingStructs(const Operator& op);

// Such as "float16, float16, key 257".
std::string Describe(const Variant& variant);
// What the variants that are built together have in common.
Arguments BuildOf(const Operator& op, const Variant& variant);
// Tells all variants apart.
Arguments IdentityOf(const Operator& op, const Variant& variant);

}  // namespace asctwin
