#include "toolchain/package.h"

#include <nlohmann/json.hpp>

#include "device/error.h"
#include "toolchain/aclnn_generator.h"
#include "toolchain/aclnn_layer.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/prebuilder.h"
#include "toolchain/program.h"

namespace asctwin {
namespace {

using Json = nlohmann::json;

constexpr int kPackageFormat = 1;
constexpr const char* kManifest = "op_impl/asctwin/package.json";
constexpr const char* kSources = "op_impl/asctwin/src";
constexpr const char* kPrebuilt = "op_impl/asctwin/prebuilt";

constexpr const char* kSetEnv = R"(# Source this to make the package's operators visible.
package=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export ASCEND_CUSTOM_OPP_PATH="$package${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}"
export LD_LIBRARY_PATH="$package/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
unset package
)";

// Copies the sources, keeping their places relative to each other, and describes the project in terms of the copy.
Json Stage(const Project& project, const fs::path& sources) {
  const std::set<fs::path> files = project.ReachableFiles();
  // The copy keeps the project folder's name, which may be that of its kernel.
  fs::path root = project.folder.parent_path();
  const auto isBelowRoot = [&](const fs::path& path) { return *path.lexically_relative(root).begin() != ".."; };
  const auto widen = [&](const fs::path& path) {
    while (!isBelowRoot(path)) root = root.parent_path();
  };
  for (const auto& paths : {std::vector(files.begin(), files.end()), project.hostIncludes, project.kernelIncludes})
    std::for_each(paths.begin(), paths.end(), widen);
  for (const auto& [name, folder] : project.neighbours) widen(folder);
  for (const OperatorFolder& dependency : project.dependencies) widen(dependency.folder);

  for (const fs::path& file : files) {
    fs::create_directories((sources / file.lexically_relative(root)).parent_path());
    WriteFile(sources / file.lexically_relative(root), ReadFile(file));
  }
  const auto staged = [&](const fs::path& folder) {
    fs::create_directories(sources / folder.lexically_relative(root));
    return folder.lexically_relative(root).string();
  };
  Json json = {{"folder", staged(project.folder)},
               {"tiling_folders", project.tilingFolders},
               {"chips", project.chips},
               {"neighbours", Json::object()},
               {"settings", Json::array()}};
  for (const fs::path& folder : project.hostIncludes) json["host_includes"].push_back(staged(folder));
  for (const fs::path& folder : project.kernelIncludes) json["kernel_includes"].push_back(staged(folder));
  for (const auto& [name, folder] : project.neighbours) json["neighbours"][name] = staged(folder);
  for (const OperatorFolder& dependency : project.dependencies)
    json["dependencies"].push_back(
        {{"folder", staged(dependency.folder)}, {"tiling_folders", dependency.tilingFolders}});
  if (!project.missingDependencies.empty()) json["missing_dependencies"] = project.missingDependencies;
  if (project.listed) {
    const auto relative = [&](const std::vector<fs::path>& paths) {
      Json list = Json::array();
      for (const fs::path& path : paths) list.push_back(path.lexically_relative(root).string());
      return list;
    };
    json["listed"] = {{"host", relative(project.listed->host)},
                      {"layer", relative(project.listed->layer)},
                      {"kernel_folders", relative(project.listed->kernelFolders)},
                      {"host_flags", project.listed->hostFlags}};
  }
  for (const KernelSettings& one : project.settings) {
    json["settings"].push_back({{"operator", one.operatorName},
                                {"chips", one.chips},
                                {"source", one.source},
                                {"defines", one.defines},
                                {"auto_sync", one.autoSync ? Json(*one.autoSync) : Json()}});
  }
  return json;
}

Project ReadProject(const Json& json, const fs::path& sources) {
  const auto staged = [&](const Json& path) { return (sources / path.get<std::string>()).lexically_normal(); };
  const auto operatorFolder = [&](const Json& one) {
    return OperatorFolder{staged(one.at("folder")), one.at("tiling_folders")};
  };
  Project project{operatorFolder(json)};
  for (const Json& dependency : json.value("dependencies", Json()))
    project.dependencies.push_back(operatorFolder(dependency));
  project.missingDependencies = json.value("missing_dependencies", std::set<std::string>());
  for (const Json& folder : json.at("host_includes")) project.hostIncludes.push_back(staged(folder));
  for (const Json& folder : json.at("kernel_includes")) project.kernelIncludes.push_back(staged(folder));
  for (const auto& neighbour : json.at("neighbours").items())
    project.neighbours[neighbour.key()] = staged(neighbour.value());
  if (json.contains("listed")) {
    const auto paths = [&](const char* key) {
      std::vector<fs::path> all;
      for (const Json& path : json.at("listed").at(key)) all.push_back(staged(path));
      return all;
    };
    project.listed = {paths("host"), paths("layer"), paths("kernel_folders"), json.at("listed").at("host_flags")};
  }
  json.at("chips").get_to(project.chips);
  for (const Json& one : json.at("settings")) {
    project.settings.push_back(
        {one.at("operator"), one.at("chips"), one.at("source"),
         one.at("auto_sync").is_null() ? std::nullopt : std::optional(one.at("auto_sync").get<bool>()),
         one.at("defines")});
  }
  return project;
}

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

}  // namespace

fs::path BuiltInFolder() { return ToolkitHome() / "opp/built-in"; }

bool IsPackage(const fs::path& folder) { return fs::exists(folder / kManifest); }

std::unique_ptr<OperatorSource> OpenPackage(const fs::path& folder, bool debug) try {
  const Json manifest = Json::parse(ReadFile(folder / kManifest));
  if (manifest.at("format") != kPackageFormat) {
    throw Error("the package {} has format {}, but this asctwin reads format {}; upgrade asctwin", folder.string(),
                manifest.at("format").dump(), kPackageFormat);
  }
  const fs::path root = fs::canonical(folder);
  return std::make_unique<OperatorSource>(ReadProject(manifest.at("project"), root / kSources),
                                          debug || manifest.at("debug").get<bool>(), root / kPrebuilt,
                                          &FindChip(manifest.at("chip").get<std::string>()));
} catch (const Json::exception& error) {
  throw Error("{} is damaged: {}", (folder / kManifest).string(), error.what());
}

fs::path FindPackageWith(const std::string& operatorName, bool onlyBuiltIn) {
  std::vector<fs::path> packages = onlyBuiltIn ? std::vector<fs::path>() : CustomPackages();
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(BuiltInFolder(), ignored)) packages.push_back(entry.path());
  for (const fs::path& package : packages) {
    const Json manifest = Json::parse(IsPackage(package) ? ReadFile(package / kManifest) : "", nullptr, false);
    for (const Json& name : manifest.is_object() ? manifest.value("operators", Json()) : Json()) {
      if (name == operatorName) return package;
    }
  }
  return {};
}

NamedSource OpenNamed(const std::string& word, const std::vector<fs::path>& includes, bool debug) {
  if (const fs::path package = fs::exists(word) ? fs::path() : FindPackageWith(word); !package.empty())
    return {OpenPackage(package, debug), word};
  if (IsPackage(word)) return {OpenPackage(word, debug)};
  if (!fs::exists(word) && word.find('/') == std::string::npos)
    throw Error("there is no folder {}, and no operator of that name in the library or ASCEND_CUSTOM_OPP_PATH", word);
  return {std::make_unique<OperatorSource>(Project::Discover(word, includes), debug)};
}

BuiltPackage BuildPackage(const Project& project, const fs::path& folder, const PackageOptions& options) {
  fs::path target = fs::weakly_canonical(fs::absolute(folder));
  if (!target.has_filename()) target = target.parent_path();
  if (fs::exists(target) && !IsPackage(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    throw Error("{} is not a package, so it is not replaced; choose a new or empty folder", folder.string());
  }
  OperatorSource source(project, options.debug);
  const Chip& chip = options.chips.empty() ? source.ChipToUse() : *options.chips[0];
  if (source.OperatorNames(chip).empty())
    throw Error("no operator of {} runs on {}", project.folder.string(), chip.name);

  const ScratchFolder scratch(target);
  const fs::path package = scratch.Path() / "new";
  for (const char* part : {"op_api/lib", "bin", kPrebuilt}) fs::create_directories(package / part);
  const Prebuilder prebuilder(source, options, package / kPrebuilt);
  const std::vector<const Chip*> chips = options.chips.empty() ? std::vector{&chip} : options.chips;
  for (const Chip* each : options.portable ? LargestChips() : chips) prebuilder.BuildFor(*each);

  BuiltPackage built;
  AclnnLayer layer;
  try {
    if (!project.LayerCode().empty()) layer = ReadLayer(project, prebuilder.Keep(source.LayerBinary()));
  } catch (const Error& error) {
    if (options.portable || !NeedsMoreThanAsctwinHas(project, error.what())) throw;
    built.layerLeftOut = FirstError(error.what());
  }
  built.missingFunctions = layer.missingFunctions;
  Arguments names;
  std::vector<std::shared_ptr<const Operator>> operators;
  for (const Chip* each : chips) {
    for (const std::string& name : source.OperatorNames(*each)) {
      if (std::count(names.begin(), names.end(), name) != 0) continue;
      names.push_back(name);
      operators.push_back(source.Find(name, *each));
    }
  }
  built.functions = WriteInterface(project, operators, layer, package, scratch.Path());
  WriteFile(package / "bin/set_env.bash", kSetEnv);
  const Json manifest = {{"format", kPackageFormat},
                         {"operators", names},
                         {"chip", chip.name},
                         {"debug", options.debug},
                         {"project", Stage(project, package / kSources)}};
  WriteFile(package / kManifest, manifest.dump(2) + "\n");

  if (fs::exists(target)) fs::rename(target, scratch.Path() / "old");
  fs::rename(package, target);
  return built;
}

}  // namespace asctwin
