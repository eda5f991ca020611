#include "toolchain/project.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <sstream>

#include "device/error.h"
#include "toolchain/cmake_reader.h"
#include "toolchain/compiler.h"
#include "toolchain/repository.h"
#include "toolchain/source_files.h"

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
  std::vector<CMakeCall> calls;
  for (const fs::path& part : {folder, folder / "op_host", folder / "op_kernel"}) {
    if (!fs::exists(part / "CMakeLists.txt")) continue;
    for (CMakeCall& call : ReadCMakeCalls(ReadFile(part / "CMakeLists.txt"))) calls.push_back(std::move(call));
  }
  return calls;
}

Arguments ChipsOf(const CMakeCall& call) { return call.After("COMPUTE_UNIT") + call.After("COMPUTE_UNITS"); }

OperatorFolder ReadOperatorFolder(const fs::path& folder) {
  OperatorFolder result{folder};
  for (const CMakeCall& call : CMakeCallsOf(folder)) {
    const Arguments chips = ChipsOf(call);
    const Arguments folders = call.After("TILING_DIR");
    for (size_t i = 0; i < std::min(chips.size(), folders.size()); ++i)
      result.tilingFolders[ToLower(chips[i])] = folders[i];
  }
  return result;
}

// Breadth first, and each folder once, since operators may list each other.
void FindDependencies(Project& project, const Repository& repository) {
  std::vector<fs::path> found = {project.folder};
  for (size_t i = 0; i < found.size(); ++i) {
    for (const CMakeCall& call : CMakeCallsOf(found[i])) {
      for (const std::string& name : call.After("DEPENDENCIES")) {
        const fs::path folder = name == project.folder.filename() ? project.folder : repository.OperatorFolder(name);
        if (folder.empty()) {
          project.missingDependencies.insert(name);
        } else if (std::find(found.begin(), found.end(), folder) == found.end()) {
          found.push_back(folder);
          project.dependencies.push_back(ReadOperatorFolder(folder));
        }
      }
    }
  }
}

// The repository's list of settings for all its operators.
void ReadRepositorySettings(Project& project, const fs::path& path, std::string_view definitions) try {
  for (const auto& entry : nlohmann::json::parse(fs::exists(path) ? ReadFile(path) : "[]")) {
    const std::string name = entry.value("name", "");
    if (name.empty() || definitions.find(name) == std::string_view::npos) continue;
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

std::set<fs::path> LayerCodeIn(const fs::path& folder) {
  std::set<fs::path> files = CodeUnder(folder / "op_api");
  files.merge(CodeUnder(folder / "op_host/op_api"));
  return files;
}

bool IsSameFamily(const std::string& name, const Chip& chip) {
  return LookUpChip(name) != nullptr && LookUpChip(name)->family == chip.family;
}

}  // namespace

Project Project::Discover(const fs::path& folder, const std::vector<fs::path>& extraIncludes) {
  if (!fs::is_directory(folder)) throw Error("there is no folder {}", folder.string());
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(folder / part))
      throw Error("{} holds no operator: it has no {} folder", folder.string(), part);
  }
  Project project{ReadOperatorFolder(fs::canonical(folder))};
  const fs::path host = project.folder / "op_host";
  const fs::path kernel = project.folder / "op_kernel";
  project.hostIncludes = OwnIncludes(project.folder);
  project.kernelIncludes = {kernel};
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
  FindDependencies(project, repository);

  const std::string definitions = project.ReadDefinitions(CodeUnder(host));
  if (!root.empty())
    ReadRepositorySettings(project, root / "scripts/kernel/binary_config/ascendc_config.json", definitions);
  project.ReadKernelSettings(CMakeCallsOf(project.folder));
  std::set<fs::path> kernelFiles = CodeUnder(kernel);
  FollowIncludes(kernelFiles, project.kernelIncludes, [&](const std::string& name) {
    if (!project.neighbours.contains(name)) project.neighbours[name] = repository.KernelFolder(name);
    return project.neighbours[name];
  });
  std::erase_if(project.neighbours, [](const auto& neighbour) { return neighbour.second.empty(); });
  return project;
}

// Which host code to compile depends on the chip, so the chips must be known before any of it has run.
std::string Project::ReadDefinitions(const std::set<fs::path>& hostCode) {
  std::string definitions;
  for (const fs::path& file : hostCode) {
    if (const std::string text = ReadFile(file); text.find("OP_ADD") != std::string::npos)
      definitions += ToLower(text) + text;
  }
  if (definitions.empty())
    throw Error("{} holds no operator: no source {} has an OP_ADD", folder.string(),
                listed ? "of its host code" : "in op_host");
  for (size_t at = 0; (at = definitions.find("\"ascend", at)) != std::string::npos;) {
    ++at;
    const std::string name = definitions.substr(at, definitions.find('"', at) - at);
    if (LookUpChip(name) != nullptr && std::count(chips.begin(), chips.end(), name) == 0) chips.push_back(name);
  }
  return definitions;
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
    if (!one.source.empty() || one.autoSync || !one.defines.empty()) settings.push_back(one);
  }
}

void Project::LeaveLayerOut() {
  leavesLayerOut = true;
  if (listed) listed->layer.clear();
}

bool Project::Lists(const Chip& chip) const {
  return chips.empty() ||
         std::any_of(chips.begin(), chips.end(), [&](const std::string& name) { return IsSameFamily(name, chip); });
}

KernelSettings Project::SettingsFor(const std::string& operatorName, const Chip& chip) const {
  std::vector<KernelSettings> ordered = settings;
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const KernelSettings& one) { return one.operatorName.empty(); });
  KernelSettings merged;
  for (const KernelSettings& one : ordered) {
    if (!one.operatorName.empty() && one.operatorName != operatorName) continue;
    if (!one.chips.empty() && std::none_of(one.chips.begin(), one.chips.end(),
                                           [&](const std::string& name) { return IsSameFamily(name, chip); }))
      continue;
    if (!one.source.empty()) merged.source = one.source;
    if (one.autoSync) merged.autoSync = one.autoSync;
    merged.defines += one.defines;
  }
  return merged;
}

std::vector<fs::path> OperatorFolder::HostSources(const Chip& chip) const {
  if (listed) return listed->host;
  const auto declared = tilingFolders.find(chip.BuildName());
  const std::string own =
      declared != tilingFolders.end() ? declared->second : std::string(chip.architecture->directory);
  std::vector<fs::path> sources;
  for (const fs::path& file : CodeUnder(folder / "op_host")) {
    const std::string top = *file.lexically_relative(folder / "op_host").begin();
    const bool isForAnotherChip = top != own && top.starts_with("arch") && top != file.filename();
    if (!isForAnotherChip && IsSource(file)) sources.push_back(file);
  }
  return sources;
}

std::vector<fs::path> OperatorFolder::OtherHostSources(const Chip& chip) const {
  if (listed) return {};
  const std::vector<fs::path> own = HostSources(chip);
  std::vector<fs::path> sources;
  std::ranges::copy_if(CodeUnder(folder / "op_host"), std::back_inserter(sources),
                       [&](const fs::path& file) { return IsSource(file) && std::ranges::count(own, file) == 0; });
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

std::set<fs::path> Project::LayerCode() const {
  if (leavesLayerOut) return {};
  if (listed) {
    std::set<fs::path> files(listed->layer.begin(), listed->layer.end());
    FollowIncludes(files, hostIncludes, nullptr);
    return files;
  }
  return LayerCodeIn(folder);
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
  std::set<fs::path> files = LayerCode();
  if (files.empty()) return files;
  for (const OperatorFolder& dependency : dependencies) files.merge(LayerCodeIn(dependency.folder));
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

std::vector<fs::path> Project::KernelFolders() const {
  return listed ? listed->kernelFolders : std::vector{folder / "op_kernel"};
}

std::set<fs::path> Project::KernelFiles() const {
  std::set<fs::path> files;
  for (const fs::path& kernels : KernelFolders()) files.merge(CodeUnder(kernels));
  FollowIncludes(files, kernelIncludes,
                 [&](const std::string& name) { return neighbours.contains(name) ? neighbours.at(name) : fs::path(); });
  return files;
}

std::set<fs::path> Project::ReachableFiles() const {
  std::set<fs::path> files = KernelFiles();
  std::set<fs::path> hostFiles =
      listed ? std::set(listed->host.begin(), listed->host.end()) : CodeUnder(folder / "op_host");
  FollowIncludes(hostFiles, HostIncludesOf(*this), nullptr);
  files.merge(hostFiles);
  files.merge(LayerFiles());
  for (const OperatorFolder& dependency : dependencies) {
    hostFiles = CodeUnder(dependency.folder / "op_host");
    FollowIncludes(hostFiles, HostIncludesOf(dependency), nullptr);
    files.merge(hostFiles);
  }
  return files;
}

std::string ToSnakeCase(std::string_view name) {
  const auto isUpper = [&](size_t i) { return std::isupper(static_cast<unsigned char>(name[i])) != 0; };
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool lowerFollows = i + 1 < name.size() && std::islower(static_cast<unsigned char>(name[i + 1])) != 0;
    if (i > 0 && isUpper(i) && name[i - 1] != '_' && (!isUpper(i - 1) || lowerFollows)) snake += '_';
    snake += name[i];
  }
  return ToLower(snake);
}

std::string ToCamelCase(std::string_view name, bool capitalFirst) {
  std::string camel;
  bool capital = capitalFirst;
  for (const char letter : name) {
    const bool belongs = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (belongs) camel += capital ? static_cast<char>(std::toupper(letter)) : letter;
    capital = !belongs;
  }
  return camel;
}

}  // namespace asctwin
