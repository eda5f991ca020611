#include "toolchain/package.h"

#include <nlohmann/json.hpp>

#include "device/error.h"
#include "toolchain/cache.h"
#include "toolchain/program.h"

namespace asctwin {
namespace {

using Json = nlohmann::json;

constexpr int kPackageFormat = 1;

Json DescribeProject(const Project& project) {
  Json json = {{"folder", project.folder},
               {"tiling_folders", project.tilingFolders},
               {"chips", project.chips},
               {"host_includes", project.hostIncludes},
               {"kernel_includes", project.kernelIncludes},
               {"neighbours", project.neighbours},
               {"settings", Json::array()}};
  for (const OperatorFolder& dependency : project.dependencies)
    json["dependencies"].push_back({{"folder", dependency.folder}, {"tiling_folders", dependency.tilingFolders}});
  if (!project.missingDependencies.empty()) json["missing_dependencies"] = project.missingDependencies;
  if (const auto& listed = project.listed) {
    json["listed"] = {{"host", listed->host},
                      {"layer", listed->layer},
                      {"kernel_folders", listed->kernelFolders},
                      {"host_flags", listed->hostFlags},
                      {"host_preludes", listed->hostPreludes}};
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
      for (const Json& path : json.at("listed").value(key, Json())) all.push_back(staged(path));
      return all;
    };
    project.listed = {paths("host"), paths("layer"), paths("kernel_folders"), json.at("listed").at("host_flags"),
                      paths("host_preludes")};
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

}  // namespace

fs::path BuiltInFolder() { return ToolkitHome() / "opp/built-in"; }

bool IsPackage(const fs::path& folder) { return fs::exists(folder / kPackageManifest); }

void WriteManifest(const fs::path& package, const Manifest& manifest) {
  const Json json = {{"format", kPackageFormat},
                     {"operators", manifest.operators},
                     {"chip", manifest.chip->name},
                     {"debug", manifest.debug},
                     {"project", DescribeProject(manifest.project)},
                     {"prebuilt", manifest.prebuilt}};
  WriteFile(package / kPackageManifest, json.dump(2) + "\n");
}

std::unique_ptr<OperatorSource> OpenPackage(const fs::path& folder, bool debug) try {
  const Json manifest = Json::parse(ReadFile(folder / kPackageManifest));
  if (manifest.at("format") != kPackageFormat) {
    throw Error("the package {} has format {}, but this asctwin reads format {}; upgrade asctwin", folder.string(),
                manifest.at("format").dump(), kPackageFormat);
  }
  const fs::path root = fs::canonical(folder);
  OperatorSource::PrebuiltFiles prebuilt;
  for (const auto& [key, name] : manifest.value("prebuilt", std::map<std::string, std::string>()))
    prebuilt[key] = root / kPackagePrebuilt / name;
  return std::make_unique<OperatorSource>(ReadProject(manifest.at("project"), root / kPackageSources),
                                          debug || manifest.at("debug").get<bool>(), std::move(prebuilt),
                                          &FindChip(manifest.at("chip").get<std::string>()));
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
