// Compiles the variants of one operator's kernel.
#pragma once

#include "framework/operator.h"
#include "toolchain/kernel_marks.h"
#include "toolchain/project.h"

namespace asctwin {

// What a variant's library exports: a Kernel's entry.
constexpr const char* kKernelSymbol = "asctwinKernel";

class KernelBuilder {
 public:
  KernelBuilder(const Project& project, const Operator& op, bool debug);

  // The library, from the cache if it is there.
  fs::path Build(const Variant& variant) const;
  // The variants of one combination that the kernel has code for, up to `limit`.
  std::vector<Variant> VariantsOf(const Combination& combination, size_t limit) const;

 private:
  Arguments Flags(const Variant& variant) const;
  KernelMarks Probe(const Variant& variant, const fs::path& scratch) const;
  const KernelMarks::Entry& EntryIn(const KernelMarks& marks) const;
  // The code that goes ahead of the kernel, and the code that calls it.
  std::pair<std::string, std::string> Generate(const Variant& variant, const KernelMarks& marks) const;

  const Project& project_;
  const Operator& op_;
  const bool debug_;
  const KernelSettings settings_;
  fs::path source_;
};

// Such as "float16, float16, key 257".
std::string Describe(const Variant& variant);
// Tells all variants apart.
Arguments IdentityOf(const Operator& op, const Variant& variant);

}  // namespace asctwin
