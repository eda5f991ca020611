#include "packages/package_builder.h"

#include "base/error.h"
#include "packages/package.h"
#include "packages/package_folder.h"
#include "packages/package_sources.h"
#include "packages/prebuilder.h"
#include "toolchain/build/aclnn_generator.h"
#include "toolchain/build/aclnn_layer.h"
#include "toolchain/driver/compiler.h"

namespace asctwin {
namespace {

constexpr const char* kSetEnv = R"(# Source this to make the package's operators visible.
package=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
unset package
)";

// Writes the headers and the library of op_api. Generated pairs give way to hand-written functions of their names.
Arguments WriteInterface(const Project& project, const std::vector<std::shared_ptr<const Operator>>& operators,
                         const AclnnLayer& layer, const fs::path& package, const fs::path& scratch) {
  Arguments functions;
  std::map<std::string, std::string> headers;
  std::string definitions = R"(#include "asctwin/acl/forwarding.h"
#include "asctwin/acl/package_entry.h"
static const char kAnchor = 0;
)";
  for (const std::string& function : layer.functions) {
    definitions += fmt::format("ASCTWIN_FORWARD({}, asctwinForwardV1, &kAnchor)\n", function);
    if (!function.ends_with("GetWorkspaceSize")) functions.push_back(function);
  }
  for (const auto& op : operators) {
    const AclnnSource aclnn = GenerateAclnn(*op);
    if (std::find_first_of(layer.functions.begin(), layer.functions.end(), aclnn.functions.begin(),
                           aclnn.functions.end()) != layer.functions.end())
      continue;
    for (const std::string& stem : HeaderStems(*op, project.folder)) {
      headers["aclnn_" + stem + ".h"] = aclnn.header;
      for (size_t version = 1; version < aclnn.functions.size(); ++version)
        headers.try_emplace(fmt::format("aclnn_{}_v{}.h", stem, version), aclnn.header);
    }
    definitions += aclnn.definitions;
    functions.push_back("aclnn" + op->name);
  }
  for (const auto& [name, file] : layer.headers)
    headers[name] = ReadFile(file) + (headers.contains(name) ? "\n" + headers[name] : "");
  fs::create_directories(package / "op_api/include/aclnnop");
  for (const auto& [name, text] : headers) {
    WriteFile(package / "op_api/include" / name, text);
    WriteFile(package / "op_api/include/aclnnop" / name, fmt::format("#include \"../{}\"\n", name));
  }

  WriteFile(scratch / "aclnn.cpp", definitions);
  const Compiler& compiler = Compiler::ForHost();
  compiler.Run(compiler.HostFlags() +
               Arguments{"-O1", "-shared", scratch / "aclnn.cpp", "-o", package / "op_api/lib/libcust_opapi.so"} +
               LinkFlags());
  return functions;
}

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
  const Arguments functions = WriteInterface(project, operators, layer, package, target.Scratch());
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
  return {functions, layer.missingFunctions};
}

}  // namespace asctwin
