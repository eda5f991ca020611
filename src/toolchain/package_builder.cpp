#include "toolchain/package_builder.h"

#include "device/error.h"
#include "toolchain/aclnn_generator.h"
#include "toolchain/aclnn_layer.h"
#include "toolchain/compiler.h"
#include "toolchain/package.h"
#include "toolchain/package_folder.h"
#include "toolchain/package_sources.h"
#include "toolchain/prebuilder.h"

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
    // The folder's spelling settles where the underscores go.
    const std::string folderName = project.folder.filename();
    const bool isNamedAlike =
        ToLower(ToCamelCase(folderName, true)) == ToLower(op->name) &&
        folderName.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    for (const std::string& stem : {ToSnakeCase(op->name), isNamedAlike ? folderName : ToSnakeCase(op->name)}) {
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
  const Compiler& compiler = Compiler::Instance();
  compiler.Run(compiler.HostFlags() +
               Arguments{"-O1", "-shared", scratch / "aclnn.cpp", "-o", package / "op_api/lib/libcust_opapi.so"} +
               LinkFlags());
  return functions;
}

AclnnLayer BuildLayer(const OperatorSource& source, Prebuilder& prebuilder) try {
  const Project& project = source.TheProject();
  return project.LayerCode().empty() ? AclnnLayer() : ReadLayer(project, prebuilder.Keep(source.LayerBinary()));
} catch (const Error& error) {
  throw LayerFailure(error);
}

}  // namespace

BuiltPackage BuildPackage(const Project& project, const fs::path& folder, const PackageOptions& options) {
  const PackageFolder target(folder);
  OperatorSource source(project, options.debug);
  const Chip& chip = options.chips.empty() ? source.ChipToUse() : *options.chips[0];
  if (source.OperatorNames(chip).empty())
    throw Error("no operator of {} runs on {}", project.folder.string(), chip.name);

  const fs::path package = target.Draft();
  for (const char* part : {"op_api/lib", "bin", kPackagePrebuilt}) fs::create_directories(package / part);
  Prebuilder prebuilder(source, options, package / kPackagePrebuilt);
  const std::vector<const Chip*> chips = options.chips.empty() ? std::vector{&chip} : options.chips;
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
  WriteManifest(package, {names, &chip, options.debug, sources.CopyTo(package / kPackageSources), prebuilder.Kept()});
  target.Publish(sources.Files());
  return {functions, layer.missingFunctions};
}

}  // namespace asctwin
