#include "packages/package.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "toolchain/cache/cache.h"
#include "toolchain/driver/program.h"

namespace asctwin {
namespace {

using Json = nlohmann::json;

// Format 1 named only the folders of a project that was laid out in the usual way. Format 2 lists every source.
constexpr int kPackageFormat = 2;

Json DescribeFolder(const OperatorFolder& owner) {
  return {{"folder", owner.folder},
          {"tiling_folders", owner.tilingFolders},
          {"host_sources", owner.hostSources},
          {"layer_code", owner.layerCode}};
}

Json DescribeProject(const Project& project) {
  Json json = DescribeFolder(project);
  json.update({{"kernel_folders", project.kernelFolders},
               {"host_flags", project.hostFlags},
               {"host_preludes", project.hostPreludes},
               {"host_includes", project.hostIncludes},
               {"kernel_includes", project.kernelIncludes},
               {"layer_flags", project.layerFlags},
               {"layer_includes", project.layerIncludes},
               {"fallback_includes", project.fallbackIncludes},
               {"neighbours", project.neighbours},
               {"settings", Json::array()}});
  for (const OperatorFolder& dependency : project.dependencies)
    json["dependencies"].push_back(DescribeFolder(dependency));
  if (!project.opbase.empty()) json["opbase"] = project.opbase;
  if (!project.repository.empty()) json["repository"] = project.repository;
  if (!project.missingDependencies.empty()) json["missing_dependencies"] = project.missingDependencies;
  for (const KernelSettings& one : project.settings) {
    json["settings"].push_back({{"operator", one.operatorName},
                                {"chips", one.chips},
                                {"source", one.source},
                                {"defines", one.defines},
                                {"auto_sync", one.autoSync ? Json(*one.autoSync) : Json()}});
  }
  return json;
}

// Gives the manifest as format 2 would have it.
Json MigrateFormat1(Json manifest, const fs::path& sources) {
  Json& project = manifest.at("project");
  const auto findSources = [&](Json& described) {
    OperatorFolder found{sources / described.at("folder").get<std::string>()};
    found.FindSources();
    described.update({{"host_sources", found.hostSources}, {"layer_code", found.layerCode}});
  };
  if (project.contains("dependencies")) std::ranges::for_each(project["dependencies"], findSources);
  if (const Json listed = project.value("listed", Json()); listed.is_null()) {
    findSources(project);
    project["kernel_folders"] = {fs::path(project.at("folder")) / "op_kernel"};
  } else {
    for (const Json& source : listed.at("host")) project["host_sources"][source.get<std::string>()] = "";
    project["layer_code"] = listed.at("layer");
    project.update(listed);
  }
  for (const fs::path include : project.value("host_includes", Arguments()))
    project["fallback_includes"].push_back(include / "common/stub/op_api");
  manifest["chips"] = project.at("chips");
  return manifest;
}

Project ReadProject(const Json& json, const fs::path& sources) {
  const auto staged = [&](const std::string& path) { return (sources / path).lexically_normal(); };
  const auto pathsAt = [&](const Json& object, const char* key) {
    std::vector<fs::path> all;
    for (const std::string& path : object.value(key, Arguments())) all.push_back(staged(path));
    return all;
  };
  const auto operatorFolder = [&](const Json& one) {
    OperatorFolder owner{staged(one.at("folder")), one.at("tiling_folders")};
    for (const auto& source : one.at("host_sources").items()) owner.hostSources[staged(source.key())] = source.value();
    for (const fs::path& file : pathsAt(one, "layer_code")) owner.layerCode.insert(file);
    return owner;
  };
  Project project{
      operatorFolder(json),           pathsAt(json, "kernel_folders"), json.value("host_flags", Arguments()),
      pathsAt(json, "host_preludes"), pathsAt(json, "host_includes"),  pathsAt(json, "kernel_includes")};
  for (const Json& dependency : json.value("dependencies", Json()))
    project.dependencies.push_back(operatorFolder(dependency));
  project.layerFlags = json.value("layer_flags", Arguments());
  project.layerIncludes = pathsAt(json, "layer_includes");
  project.fallbackIncludes = pathsAt(json, "fallback_includes");
  if (json.contains("opbase")) project.opbase = staged(json["opbase"]);
  if (json.contains("repository")) project.repository = staged(json["repository"]);
  project.missingDependencies = json.value("missing_dependencies", std::set<std::string>());
  for (const auto& neighbour : json.at("neighbours").items())
    project.neighbours[neighbour.key()] = staged(neighbour.value());
  for (const Json& one : json.at("settings")) {
    project.settings.push_back(
        {one.at("operator"), one.at("chips"), one.at("source"),
         one.at("auto_sync").is_null() ? std::nullopt : std::optional(one.at("auto_sync").get<bool>()),
         one.at("defines")});
  }
  return project;
}

}  // namespace

fs::path BuiltInFolder() { return ToolkitHome() / "opp/built-in"; }

bool IsPackage(const fs::path& folder) { return fs::exists(folder / kPackageManifest); }

void WriteManifest(const fs::path& package, const Manifest& manifest) {
  const Json json = {{"format", kPackageFormat},
                     {"operators", manifest.definitions.operators},
                     {"chips", manifest.definitions.chips},
                     {"lacked_chips", manifest.definitions.lackedChips},
                     {"chip", manifest.chip->name},
                     {"debug", manifest.debug},
                     {"project", DescribeProject(manifest.project)},
                     {"prebuilt", manifest.prebuilt}};
  WriteFile(package / kPackageManifest, json.dump(2) + "\n");
}

std::unique_ptr<OperatorSource> OpenPackage(const fs::path& folder, bool debug) try {
  const fs::path root = fs::canonical(folder);
  Json manifest = Json::parse(ReadFile(folder / kPackageManifest));
  if (manifest.at("format") == 1) {
    manifest = MigrateFormat1(std::move(manifest), root / kPackageSources);
  } else if (manifest.at("format") != kPackageFormat) {
    throw Error("the package {} has format {}, but this asctwin reads formats 1 to {}; upgrade asctwin",
                folder.string(), manifest.at("format").dump(), kPackageFormat);
  }
  OperatorSource::PrebuiltFiles prebuilt;
  for (const auto& [key, name] : manifest.value("prebuilt", std::map<std::string, std::string>()))
    prebuilt[key] = root / kPackagePrebuilt / name;
  return std::make_unique<OperatorSource>(
      ReadProject(manifest.at("project"), root / kPackageSources), debug || manifest.at("debug").get<bool>(),
      OperatorSource::Packaged{
          {manifest.at("operators"), manifest.at("chips"), manifest.value("lacked_chips", Arguments())},
          std::move(prebuilt),
          &FindChip(manifest.at("chip").get<std::string>())});
} catch (const Json::exception& error) {
  throw Error("{} is damaged: {}", (folder / kPackageManifest).string(), error.what());
}

fs::path FindPackageWith(const std::string& operatorName, bool onlyBuiltIn) {
  std::vector<fs::path> packages = onlyBuiltIn ? std::vector<fs::path>() : CustomPackages();
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(BuiltInFolder(), ignored)) packages.push_back(entry.path());
  for (const fs::path& package : packages) {
    const Json manifest = Json::parse(IsPackage(package) ? ReadFile(package / kPackageManifest) : "", nullptr, false);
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

}  // namespace asctwin
