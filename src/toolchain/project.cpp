#include "toolchain/project.h"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <sstream>

#include "device/error.h"
#include "toolchain/cmake_reader.h"
#include "toolchain/compiler.h"

namespace asctwin {
namespace {

bool IsCode(const fs::path& path) {
  static const std::set<fs::path> endings = {".cpp", ".cc", ".asc", ".h", ".hpp", ".inc", ".inl"};
  return endings.contains(path.extension());
}

// Without the hand-written aclnn layer and the tests.
std::set<fs::path> CodeUnder(const fs::path& folder) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    if (name == "op_api" || name == "tests" || name == "build" || name.starts_with('.'))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && IsCode(entry->path()))
      files.insert(entry->path());
  }
  return files;
}

Arguments IncludesOf(const fs::path& file) {
  Arguments names;
  std::istringstream text(ReadFile(file));
  for (std::string line; std::getline(text, line);) {
    const size_t hash = line.find_first_not_of(" \t\xEF\xBB\xBF");
    if (hash == std::string::npos || line[hash] != '#' ||
        line.find("include", hash) != line.find_first_not_of(" \t", hash + 1))
      continue;
    const size_t open = line.find_first_of("\"<", hash);
    if (open != std::string::npos)
      names.push_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
  }
  return names;
}

using NeighbourFinder = std::function<fs::path(const std::string& name)>;

// Adds all that `files` include. `neighbourOf` gives the folder that `../name` stands for, or an empty path.
void FollowIncludes(std::set<fs::path>& files, const std::vector<fs::path>& folders,
                    const NeighbourFinder& neighbourOf) {
  for (std::vector<fs::path> unread(files.begin(), files.end()); !unread.empty();) {
    const fs::path file = std::move(unread.back());
    unread.pop_back();
    const auto take = [&](const fs::path& candidate) {
      std::error_code ignored;
      if (!fs::is_regular_file(candidate, ignored)) return false;
      if (files.insert(candidate.lexically_normal()).second) unread.push_back(candidate.lexically_normal());
      return true;
    };
    for (std::string name : IncludesOf(file)) {
      if (take(file.parent_path() / name) ||
          std::any_of(folders.begin(), folders.end(), [&](const fs::path& folder) { return take(folder / name); }))
        continue;
      if (!neighbourOf || !name.starts_with("../")) continue;
      while (name.starts_with("../")) name.erase(0, 3);
      const size_t slash = name.find('/');
      if (const fs::path folder = neighbourOf(name.substr(0, slash)); !folder.empty())
        take(folder / name.substr(slash + 1));
    }
  }
}

fs::path FindRepository(const fs::path& folder) {
  for (fs::path root = folder; root != root.root_path(); root = root.parent_path()) {
    if (fs::is_directory(root / "common/inc")) return root;
  }
  return {};
}

fs::path FindNeighbour(const fs::path& project, const fs::path& repository, const std::string& name) {
  if (name == "inc") return repository.empty() ? repository : repository / "common/inc/op_kernel";
  std::set<fs::path> families;
  for (const fs::path& top : {repository, project.parent_path().parent_path()}) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(repository.empty() ? repository : top, ignored))
      families.insert(entry.path());
  }
  std::vector<fs::path> candidates = {project.parent_path()};
  candidates.insert(candidates.end(), families.begin(), families.end());
  for (const fs::path& family : candidates) {
    if (fs::is_directory(family / name / "op_kernel")) return family / name / "op_kernel";
  }
  return {};
}

void TakeOptions(KernelSettings& settings, const Arguments& options) {
  for (const std::string& option : options) {
    std::istringstream words(option);
    for (std::string word; words >> word;) {
      if (word.starts_with("-D")) settings.defines.push_back(word);
      if (const auto autoSync = AutoSyncOf(word)) settings.autoSync = autoSync;
    }
  }
}

void ReadCMakeFile(Project& project, const fs::path& path) {
  for (const CMakeCall& call : ReadCMakeCalls(fs::exists(path) ? ReadFile(path) : "")) {
    const Arguments chips = call.After("COMPUTE_UNIT") + call.After("COMPUTE_UNITS");
    const Arguments folders = call.After("TILING_DIR");
    for (size_t i = 0; i < std::min(chips.size(), folders.size()); ++i)
      project.tilingFolders[ToLower(chips[i])] = folders[i];

    const auto first = [&](std::string_view keyword) {
      return call.After(keyword).empty() ? std::string() : call.After(keyword)[0];
    };
    KernelSettings settings{first("OP_TYPE"), chips,
                            first("KERNEL_FILE").empty()
                                ? first("KERNEL_SRC")
                                : (fs::path(first("KERNEL_DIR")) / first("KERNEL_FILE")).string()};
    const size_t namePosition = call.name == "add_ops_compile_options" ? 0
                                : call.name == "npu_op_kernel_options" ? 1
                                                                       : call.words.size();
    if (namePosition < call.words.size() && call.words[namePosition] != "ALL")
      settings.operatorName = call.words[namePosition];
    if (const std::string autoSync = ToLower(first("AUTO_SYNC")); !autoSync.empty())
      settings.autoSync = autoSync != "false" && autoSync != "off" && autoSync != "0";
    TakeOptions(settings, call.After("OPTIONS"));
    if (!settings.source.empty() || settings.autoSync || !settings.defines.empty())
      project.settings.push_back(settings);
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
  Project project{fs::canonical(folder)};
  const fs::path host = project.folder / "op_host";
  const fs::path kernel = project.folder / "op_kernel";
  const fs::path repository = FindRepository(project.folder);
  project.hostIncludes = {host, project.folder, kernel};
  project.kernelIncludes = {kernel};
  for (const fs::path& extra : extraIncludes) {
    if (!fs::is_directory(extra)) throw Error("-I needs a folder, but got {}", extra.string());
    project.hostIncludes.push_back(fs::canonical(extra));
    project.kernelIncludes.push_back(fs::canonical(extra));
  }
  if (!repository.empty())
    project.hostIncludes.insert(project.hostIncludes.end(),
                                {repository / "common/inc", repository, repository / "common/inc/op_host"});

  // Which host code to compile depends on the chip, so the chips must be known before any of it has run.
  std::string definitions;
  for (const fs::path& file : CodeUnder(host)) {
    if (const std::string text = ReadFile(file); text.find("OP_ADD") != std::string::npos)
      definitions += ToLower(text) + text;
  }
  if (definitions.empty()) throw Error("{} holds no operator: no source in op_host has an OP_ADD", folder.string());
  for (size_t at = 0; (at = definitions.find("\"ascend", at)) != std::string::npos;) {
    ++at;
    const std::string name = definitions.substr(at, definitions.find('"', at) - at);
    if (LookUpChip(name) != nullptr && std::count(project.chips.begin(), project.chips.end(), name) == 0)
      project.chips.push_back(name);
  }

  if (!repository.empty())
    ReadRepositorySettings(project, repository / "scripts/kernel/binary_config/ascendc_config.json", definitions);
  for (const fs::path& part : {project.folder, host, kernel}) ReadCMakeFile(project, part / "CMakeLists.txt");
  std::set<fs::path> kernelFiles = CodeUnder(kernel);
  FollowIncludes(kernelFiles, project.kernelIncludes, [&](const std::string& name) {
    if (!project.neighbours.contains(name)) project.neighbours[name] = FindNeighbour(project.folder, repository, name);
    return project.neighbours[name];
  });
  std::erase_if(project.neighbours, [](const auto& neighbour) { return neighbour.second.empty(); });
  return project;
}

KernelSettings Project::SettingsFor(const std::string& operatorName, const Chip& chip) const {
  KernelSettings merged;
  for (const KernelSettings& one : settings) {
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

std::vector<fs::path> Project::HostSources(const Chip& chip) const {
  const auto declared = tilingFolders.find(chip.BuildName());
  const std::string own =
      declared != tilingFolders.end() ? declared->second : std::string(chip.architecture->directory);
  std::vector<fs::path> sources;
  for (const fs::path& file : CodeUnder(folder / "op_host")) {
    const std::string top = *file.lexically_relative(folder / "op_host").begin();
    const bool isForAnotherChip = top != own && top.starts_with("arch") && top != file.filename();
    if (!isForAnotherChip && (file.extension() == ".cpp" || file.extension() == ".cc")) sources.push_back(file);
  }
  return sources;
}

std::set<fs::path> Project::ReachableFiles() const {
  std::set<fs::path> files = CodeUnder(folder / "op_kernel");
  FollowIncludes(files, kernelIncludes,
                 [&](const std::string& name) { return neighbours.contains(name) ? neighbours.at(name) : fs::path(); });
  std::set<fs::path> hostFiles = CodeUnder(folder / "op_host");
  FollowIncludes(hostFiles, hostIncludes, nullptr);
  files.merge(hostFiles);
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
