#include "packages/package_builder.h"

#include <fmt/ranges.h>

#include "base/error.h"
#include "packages/aclnn_interface.h"
#include "packages/package.h"
#include "packages/package_folder.h"
#include "packages/package_sources.h"
#include "packages/prebuilder.h"
#include "toolchain/build/aclnn_layer.h"

namespace asctwin {
namespace {

constexpr const char* kSetEnv = R"(# Source this to make the package's operators visible.
package=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
unset package
)";

// One of each architecture among those named.
std::vector<const Chip*> ChipsToBuildFor(const OperatorSource& source, const Arguments& names) {
  if (names.empty()) return {&source.ChipToUse()};
  std::vector<const Chip*> chips;
  for (const std::string& name : names) {
    const Chip* chip = LookUpChip(name);
    const auto isAlike = [&](const Chip* other) { return other->architecture == chip->architecture; };
    if (chip != nullptr && source.Lists(*chip) && std::ranges::none_of(chips, isAlike)) chips.push_back(chip);
  }
  if (chips.empty()) {
    throw Error("ASCEND_COMPUTE_UNIT is [{}], but of the chips that asctwin has, the operators run on [{}]",
                fmt::join(names, ", "), fmt::join(source.Defined().chips, ", "));
  }
  return chips;
}

AclnnLayer BuildLayer(OperatorSource& source, Prebuilder& prebuilder) try {
  const Project& project = source.TheProject();
  return project.layerCode.empty() ? AclnnLayer() : ReadLayer(project, prebuilder.Keep(source.LayerBinary()));
} catch (const Error& error) {
  throw LayerFailure(error);
}

}  // namespace

BuiltPackage BuildPackage(const Project& project, const fs::path& folder, const PackageOptions& options) {
  const PackageFolder target(folder);
  OperatorSource source(project, options.debug);
  const std::vector<const Chip*> chips = ChipsToBuildFor(source, options.chips);
  const Chip& chip = *chips[0];
  if (source.OperatorNames(chip).empty())
    throw Error("no operator of {} runs on {}", project.folder.string(), chip.name);

  const fs::path package = target.Draft();
  for (const char* part : {"op_api/lib", "bin", kPackagePrebuilt}) fs::create_directories(package / part);
  Prebuilder prebuilder(source, options, package / kPackagePrebuilt);
  for (const Chip* each : options.portable ? LargestChips() : chips) prebuilder.BuildFor(*each);
  const AclnnLayer layer = BuildLayer(source, prebuilder);

  Arguments names;
  std::vector<std::shared_ptr<const Operator>> operators;
  for (const Chip* each : chips) {
    for (const std::string& name : source.OperatorNames(*each)) {
      if (std::count(names.begin(), names.end(), name) != 0) continue;
      names.push_back(name);
      operators.push_back(source.Find(name, *each));
    }
  }
  const AclnnInterface interface(project, operators, layer);
  interface.WriteHeaders(package / "op_api/include");
  interface.Link(package / "op_api/lib/libcust_opapi.so", target.Scratch());
  WriteFile(package / "bin/set_env.bash", kSetEnv);
  const PackageSources sources(project, prebuilder.FilesRead());
  Project copy = sources.CopyTo(package / kPackageSources);
  // A repository's list has settings for all of its operators.
  std::erase_if(copy.settings, [&](const KernelSettings& one) {
    return !one.operatorName.empty() && std::ranges::count(source.Defined().operators, one.operatorName) == 0;
  });
  WriteManifest(
      package,
      {{names, source.Defined().chips, source.Defined().lackedChips}, &chip, options.debug, copy, prebuilder.Kept()});
  target.Publish(sources.Files());
  return {interface.Functions(), layer.missingFunctions};
}

}  // namespace asctwin
