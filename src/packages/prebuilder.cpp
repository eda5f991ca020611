#include "packages/prebuilder.h"

#include "base/error.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/cache/header_search.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/driver/refusals.h"

namespace asctwin {
namespace {

constexpr size_t kMostVariants = 4096;

std::vector<Variant> VariantsToBuild(const KernelBuilder& builder, const Operator& op, bool all) {
  std::set<Variant> variants;
  for (const Combination& combination : op.Combinations()) {
    for (const Variant& variant : builder.VariantsOf(combination, all ? kMostVariants + 1 : 1))
      variants.insert(variant);
    // A kernel is compiled without the macros of an absent parameter, so each optional one doubles the variants.
    for (size_t i = 0; all && i < op.Parameters().size() && variants.size() <= kMostVariants; ++i) {
      if (op.Parameters()[i].presence != ops::OPTIONAL) continue;
      for (Variant variant : std::set(variants)) {
        variant.present[i] = false;
        variants.insert(variant);
      }
    }
    if (variants.size() > kMostVariants)
      throw Error("--all-variants builds at most {} variants, but {} has more", kMostVariants, op.name);
    if (!all && !variants.empty()) break;
  }
  return {variants.begin(), variants.end()};
}

}  // namespace

fs::path Prebuilder::Keep(const OperatorSource::Binary& binary) {
  // The loader and the cache both know a library by its path, so other contents must have another name.
  const std::string name = Hash(ReadFile(binary.path)) + ".so";
  const std::lock_guard lock(mutex_);
  fs::copy_file(binary.path, folder_ / name, fs::copy_options::skip_existing);
  kept_[binary.key] = name;
  filesRead_.merge(InputsOf({binary.path}).read);
  return binary.path;
}

// Where a macro names a header, only the preprocessor can tell what the variants that are compiled later will read.
void Prebuilder::NoteComputedIncludes(const KernelBuilder& builder, const Operator& op) {
  const auto computes = [](const fs::path& file) { return HeaderNames(ReadFile(file)).hasComputed; };
  if (options_.allVariants || std::ranges::none_of(source_.TheProject().KernelFiles(), computes)) return;
  for (const Combination& combination : op.Combinations()) {
    for (const Variant& variant : builder.VariantsOf(combination, kMostVariants))
      filesRead_.merge(builder.FilesReadFor(variant));
  }
}

void Prebuilder::BuildFor(const Chip& chip) {
  if (options_.portable && !source_.Lists(chip)) return;
  Keep(source_.HostBinary(chip));
  for (const std::string& name : source_.OperatorNames(chip)) {
    if (!options_.portable || source_.RunsOn(name, chip)) BuildKernels(*source_.Find(name, chip));
  }
}

void Prebuilder::BuildKernels(const Operator& op) {
  const KernelBuilder builder(source_.TheProject(), op, options_.debug);
  const std::vector<Variant> variants = VariantsToBuild(builder, op, options_.allVariants);
  const bool together = options_.allVariants && builder.CanBuildTogether(variants);

  // Each job is one run of the compiler.
  std::vector<std::vector<Variant>> jobs;
  const auto add = [&](bool checked, bool portable) {
    if (together) jobs.emplace_back();
    for (Variant variant : variants) {
      variant.checked = checked;
      variant.portable = portable;
      (together ? jobs.back() : jobs.emplace_back()).push_back(variant);
    }
  };
  add(false, options_.portable);
  add(true, options_.portable);
  if (options_.portable && builder.UsesRegisters() && !ProcessorFlags(*op.chip.architecture).empty()) add(false, false);
  ForEachInParallel(jobs.size(), [&](size_t i) {
    const auto binary = together ? source_.KernelsBinary(op, jobs[i]) : source_.KernelBinary(op, jobs[i].front());
    RequireDeviceCode(binary.path);
    Keep(binary);
  });
  NoteComputedIncludes(builder, op);
}

}  // namespace asctwin
