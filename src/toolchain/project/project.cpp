#include "toolchain/project/project.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/error.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/project/cmake_calls.h"
#include "toolchain/project/repository.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

void TakeOptions(KernelSettings& settings, const Arguments& options) {
  // One argument may be a whole list, or several words.
  std::string text = fmt::format("{}", fmt::join(options, " "));
  std::ranges::replace(text, ';', ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (std::string name; (word == "-D" || word == "-U") && words >> name) word += name;
    if (word.starts_with("-D") || word.starts_with("-U")) settings.defines.push_back(word);
    if (const auto autoSync = AutoSyncOf(word)) settings.autoSync = autoSync;
  }
}

// The operator that a call's settings are for. Empty if they are for all.
std::string OperatorOf(const CMakeCall& call) {
  std::string name = call.ValueOf("OP_TYPE") + call.ValueOf("OP_NAME");
  const size_t position = call.name == "add_ops_compile_options" ? 0
                          : call.name == "npu_op_kernel_options" ? 1
                                                                 : call.words.size();
  if (name.empty() && position < call.words.size()) name = call.words[position];
  return name == "ALL" ? "" : name;
}

// An option may be followed by a word in capitals, as in `-D FAST`, so only the call's other keywords end them.
Arguments OptionsOf(const CMakeCall& call) {
  const auto first = std::ranges::find(call.words, "OPTIONS");
  const Arguments keywords = {"COMPUTE_UNIT", "COMPUTE_UNITS", "OP_NAME", "OP_TYPE"};
  return {first, std::find_first_of(first, call.words.end(), keywords.begin(), keywords.end())};
}

std::vector<CMakeCall> CMakeCallsOf(const fs::path& folder) {
  return RunCMakeFiles({folder, folder / "op_host", folder / "op_kernel"});
}

Arguments ChipsOf(const CMakeCall& call) { return call.After("COMPUTE_UNIT") + call.After("COMPUTE_UNITS"); }

OperatorFolder ReadOperatorFolder(const fs::path& folder, const std::vector<CMakeCall>& calls) {
  OperatorFolder result{folder};
  result.FindSources();
  for (const CMakeCall& call : calls) {
    const Arguments chips = ChipsOf(call);
    const Arguments folders = call.After("TILING_DIR");
    for (size_t i = 0; i < std::min(chips.size(), folders.size()); ++i)
      result.tilingFolders[ToLower(chips[i])] = folders[i];
  }
  return result;
}

// Breadth first, and each folder once, since operators may list each other.
void FindDependencies(Project& project, const Repository& repository, const std::vector<CMakeCall>& calls) {
  std::vector<fs::path> found = {project.folder};
  for (std::deque unread = {calls}; !unread.empty(); unread.pop_front()) {
    for (const CMakeCall& call : unread.front()) {
      for (const std::string& name : call.After("DEPENDENCIES")) {
        const fs::path folder = name == project.folder.filename() ? project.folder : repository.OperatorFolder(name);
        if (folder.empty()) {
          project.missingDependencies.insert(name);
        } else if (std::find(found.begin(), found.end(), folder) == found.end()) {
          found.push_back(folder);
          project.dependencies.push_back(ReadOperatorFolder(folder, unread.emplace_back(CMakeCallsOf(folder))));
        }
      }
    }
  }
}

// The repository's list of settings for all its operators.
void ReadRepositorySettings(Project& project, const fs::path& path) try {
  for (const auto& entry : nlohmann::json::parse(fs::exists(path) ? ReadFile(path) : "[]")) {
    const std::string name = entry.value("name", "");
    if (name.empty()) continue;
    for (const std::string& chip : entry.value("compute_units", Arguments())) {
      const auto forChip = [&](const char* key) {
        const nlohmann::json value = entry.value(key, nlohmann::json());
        return value.is_object() ? value.value(chip, nlohmann::json()) : value;
      };
      KernelSettings& settings = project.settings.emplace_back(KernelSettings{name, {chip}});
      if (forChip("auto_sync").is_boolean()) settings.autoSync = forChip("auto_sync").get<bool>();
      if (forChip("compile_options").is_array()) TakeOptions(settings, forChip("compile_options").get<Arguments>());
    }
  }
} catch (const nlohmann::json::exception& error) {
  throw Error("{} is not valid: {}", path.string(), error.what());
}

std::vector<fs::path> OwnIncludes(const fs::path& folder) { return {folder / "op_host", folder, folder / "op_kernel"}; }

bool AppliesTo(const KernelSettings& settings, const Chip& chip) {
  return settings.chips.empty() || std::ranges::any_of(settings.chips, [&](const std::string& name) {
           return LookUpChip(name) != nullptr && LookUpChip(name)->family == chip.family;
         });
}

std::set<fs::path> SourcesOf(const OperatorFolder& owner) {
  std::set<fs::path> files;
  for (const auto& [source, directory] : owner.hostSources) files.insert(source);
  return files;
}

}  // namespace

Project Project::Discover(const fs::path& folder, const std::vector<fs::path>& extraIncludes) {
  if (!fs::is_directory(folder)) throw Error("there is no folder {}", folder.string());
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(folder / part))
      throw Error("{} holds no operator: it has no {} folder", folder.string(), part);
  }
  const std::vector<CMakeCall> calls = CMakeCallsOf(fs::canonical(folder));
  Project project{ReadOperatorFolder(fs::canonical(folder), calls)};
  const fs::path kernel = project.folder / "op_kernel";
  project.hostIncludes = OwnIncludes(project.folder);
  project.kernelFolders = project.kernelIncludes = {kernel};
  for (const fs::path& extra : extraIncludes) {
    if (!fs::is_directory(extra)) throw Error("-I needs a folder, but got {}", extra.string());
    project.hostIncludes.push_back(fs::canonical(extra));
    project.kernelIncludes.push_back(fs::canonical(extra));
  }
  const Repository repository(project.folder, {project.kernelIncludes.begin() + 1, project.kernelIncludes.end()});
  const fs::path& root = repository.Root();
  if (!root.empty()) {
    project.hostIncludes.insert(project.hostIncludes.end(),
                                {root / "common/inc", root, root / "common/inc/op_host", project.folder.parent_path()});
    project.kernelIncludes.push_back(root / "common/inc");
  }
  FindDependencies(project, repository, calls);

  if (!root.empty()) ReadRepositorySettings(project, root / "scripts/kernel/binary_config/ascendc_config.json");
  project.ReadKernelSettings(calls);
  std::set<fs::path> kernelFiles = CodeUnder(kernel);
  FollowIncludes(kernelFiles, project.kernelIncludes, [&](const std::string& name) {
    if (!project.neighbours.contains(name)) project.neighbours[name] = repository.KernelFolder(name);
    return project.neighbours[name];
  });
  std::erase_if(project.neighbours, [](const auto& neighbour) { return neighbour.second.empty(); });
  return project;
}

void Project::ReadKernelSettings(const std::vector<CMakeCall>& calls) {
  for (const CMakeCall& call : calls) {
    const std::string file = call.ValueOf("KERNEL_FILE");
    KernelSettings one{
        OperatorOf(call), ChipsOf(call),
        file.empty() ? call.ValueOf("KERNEL_SRC") : (fs::path(call.ValueOf("KERNEL_DIR")) / file).string()};
    if (const std::string autoSync = ToLower(call.ValueOf("AUTO_SYNC")); !autoSync.empty())
      one.autoSync = autoSync != "false" && autoSync != "off" && autoSync != "no" && autoSync != "0";
    TakeOptions(one, OptionsOf(call));
    // The files have been run for each chip, and what one run says only counts for its own.
    if (const Chip* chip = LookUpChip(call.chip)) {
      if (!AppliesTo(one, *chip)) continue;
      one.chips = {call.chip};
    }
    if (!one.source.empty() || one.autoSync || !one.defines.empty()) settings.push_back(one);
  }
}

KernelSettings Project::SettingsFor(const std::string& operatorName, const Chip& chip) const {
  std::vector<KernelSettings> ordered = settings;
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const KernelSettings& one) { return one.operatorName.empty(); });
  KernelSettings merged;
  for (const KernelSettings& one : ordered) {
    if (!one.operatorName.empty() && one.operatorName != operatorName) continue;
    if (!AppliesTo(one, chip)) continue;
    if (!one.source.empty()) merged.source = one.source;
    if (one.autoSync) merged.autoSync = one.autoSync;
    merged.defines += one.defines;
  }
  return merged;
}

void OperatorFolder::FindSources() {
  for (const fs::path& file : CodeUnder(folder / "op_host")) {
    const std::string top = *file.lexically_relative(folder / "op_host").begin();
    if (IsSource(file)) hostSources[file] = top.starts_with("arch") && top != file.filename() ? top : "";
  }
  layerCode = CodeUnder(folder / "op_api");
  layerCode.merge(CodeUnder(folder / "op_host/op_api"));
}

std::vector<fs::path> OperatorFolder::HostSources(const Chip* chip) const {
  const std::string own = chip == nullptr                             ? ""
                          : tilingFolders.contains(chip->BuildName()) ? tilingFolders.at(chip->BuildName())
                                                                      : chip->architecture->directory;
  std::vector<fs::path> sources;
  for (const auto& [source, directory] : hostSources) {
    if (directory.empty() || directory == own) sources.push_back(source);
  }
  return sources;
}

std::vector<fs::path> OperatorFolder::OtherHostSources(const Chip* chip) const {
  std::vector<fs::path> sources;
  std::ranges::set_difference(SourcesOf(*this), HostSources(chip), std::back_inserter(sources));
  return sources;
}

// A dependency does not get the project's own folders, so projects that share it also share its objects.
std::vector<fs::path> Project::HostIncludesOf(const OperatorFolder& owner) const {
  std::vector<fs::path> folders = hostIncludes;
  if (owner.folder != folder) {
    for (const fs::path& own : OwnIncludes(folder)) std::erase(folders, own);
    std::ranges::copy(OwnIncludes(owner.folder), std::inserter(folders, folders.begin()));
  }
  for (const OperatorFolder& dependency : dependencies) {
    if (dependency.folder != owner.folder) folders.push_back(dependency.folder / "op_host");
  }
  return folders;
}

std::vector<fs::path> Project::LayerIncludes() const {
  std::vector<fs::path> folders = HostIncludesOf(*this);
  for (const OperatorFolder& dependency : dependencies) folders.push_back(dependency.folder);
  for (const fs::path& include : std::vector(folders)) {
    if (fs::is_directory(include / "op_api")) folders.push_back(include / "op_api");
  }
  return folders;
}

std::vector<fs::path> Project::LayerFallbackIncludes() const {
  std::vector<fs::path> folders;
  for (const fs::path& include : hostIncludes) {
    if (fs::is_directory(include / "common/stub/op_api")) folders.push_back(include / "common/stub/op_api");
  }
  return folders;
}

std::set<fs::path> Project::LayerFiles() const {
  std::vector<fs::path> folders = LayerIncludes();
  std::ranges::copy(LayerFallbackIncludes(), std::back_inserter(folders));
  std::set<fs::path> files = layerCode;
  if (files.empty()) return files;
  for (const OperatorFolder& dependency : dependencies)
    files.insert(dependency.layerCode.begin(), dependency.layerCode.end());
  for (size_t known = 0; known != files.size();) {
    known = files.size();
    FollowIncludes(files, folders, nullptr);
    for (fs::path file : std::set(files)) {
      const bool isOfALayer = file.parent_path().filename() == "op_api";
      if (isOfALayer && fs::is_regular_file(file.replace_extension(".cpp"))) files.insert(file);
    }
  }
  return files;
}

std::string Project::MissingDependencyNote() const {
  if (missingDependencies.empty()) return "";
  return fmt::format(
      "\nDEPENDENCIES lists [{}], but no such operator folder is beside {}, in its repository, or in a folder given "
      "with -I",
      fmt::join(missingDependencies, ", "), folder.string());
}

std::set<fs::path> Project::KernelFiles() const {
  std::set<fs::path> files;
  for (const fs::path& kernels : kernelFolders) files.merge(CodeUnder(kernels));
  FollowIncludes(files, kernelIncludes,
                 [&](const std::string& name) { return neighbours.contains(name) ? neighbours.at(name) : fs::path(); });
  return files;
}

std::set<fs::path> Project::ReachableFiles() const {
  std::set<fs::path> files = KernelFiles();
  files.merge(LayerFiles());
  const auto addHostFiles = [&](const OperatorFolder& owner) {
    std::set<fs::path> hostFiles = SourcesOf(owner);
    FollowIncludes(hostFiles, HostIncludesOf(owner), nullptr);
    files.merge(hostFiles);
  };
  addHostFiles(*this);
  std::ranges::for_each(dependencies, addHostFiles);
  return files;
}

}  // namespace asctwin
