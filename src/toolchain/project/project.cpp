#include "toolchain/project/project.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <deque>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "base/error.h"
#include "base/settings.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/project/cmake_calls.h"
#include "toolchain/project/opbase.h"
#include "toolchain/project/repository.h"
#include "toolchain/project/repository_layout.h"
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

std::vector<CMakeCall> CMakeCallsOf(const fs::path& folder, const RepositoryLayout& layout) {
  return RunCMakeFiles({folder, folder / "op_host", folder / "op_kernel"}, layout.optionsOn, layout.root);
}

std::vector<fs::path> IncludesAmong(const Arguments& options) {
  std::vector<fs::path> folders;
  for (size_t i = 0; i < options.size(); ++i) {
    if (!options[i].starts_with("-I")) continue;
    const fs::path folder = options[i] == "-I" && i + 1 < options.size() ? options[++i] : options[i].substr(2);
    if (folder.is_absolute() && fs::is_directory(folder)) folders.push_back(fs::canonical(folder));
  }
  return folders;
}

Arguments ChipsOf(const CMakeCall& call) { return call.After("COMPUTE_UNIT") + call.After("COMPUTE_UNITS"); }

OperatorFolder ReadOperatorFolder(const fs::path& folder, const std::vector<CMakeCall>& calls) {
  OperatorFolder result{folder};
  result.FindSources();
  for (const CMakeCall& call : calls) {
    const Arguments chips = ChipsOf(call);
    const Arguments folders = call.After("TILING_DIR");
    for (size_t i = 0; i < std::min(chips.size(), folders.size()); ++i) {
      if (const Chip* chip = LookUpChip(chips[i])) result.tilingFolders[chip->BuildName()] = folders[i];
    }
  }
  return result;
}

// Breadth first, and each folder once, since operators may list each other.
void FindDependencies(Project& project, const Repository& repository, const RepositoryLayout& layout,
                      const std::vector<CMakeCall>& calls) {
  std::vector<fs::path> found = {project.folder};
  for (std::deque unread = {calls}; !unread.empty(); unread.pop_front()) {
    for (const CMakeCall& call : unread.front()) {
      for (const std::string& name : call.After("DEPENDENCIES")) {
        const fs::path folder = name == project.folder.filename() ? project.folder : repository.OperatorFolder(name);
        if (folder.empty()) {
          project.missingDependencies.insert(name);
        } else if (std::find(found.begin(), found.end(), folder) == found.end()) {
          found.push_back(folder);
          project.dependencies.push_back(ReadOperatorFolder(folder, unread.emplace_back(CMakeCallsOf(folder, layout))));
        }
      }
    }
  }
}

// The repository's list of settings for all its operators.
void ReadRepositorySettings(Project& project, const fs::path& path) try {
  // The vendor's build reads the file line by line, so it takes a comma before a closing bracket.
  static const std::regex lastComma(R"(,(\s{0,200}[\]}]))");
  for (const auto& entry : nlohmann::json::parse(std::regex_replace(ReadFile(path), lastComma, "$1"))) {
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

void Append(std::vector<fs::path>& folders, const std::vector<fs::path>& more) {
  for (const fs::path& folder : more) {
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
}

// Host code shares C++17 classes with asctwin's libraries.
bool WouldBreakHostCode(const std::string& flag) {
  return flag.starts_with("-D_GLIBCXX_USE_CXX11_ABI") ||
         (flag.starts_with("-std=") && (flag.ends_with("++11") || flag.ends_with("++14")));
}

void TakeLayout(Project& project, const RepositoryLayout& layout) {
  project.repository = layout.root;
  project.repositoryComplaint = layout.complaint;
  project.AddHostOptions(layout.host.options);
  std::ranges::copy_if(layout.layer.options, std::back_inserter(project.layerFlags),
                       [](const std::string& flag) { return flag.starts_with("-D") && !WouldBreakHostCode(flag); });
  Append(project.hostIncludes, layout.host.includes);
  Append(project.layerIncludes, layout.layer.includes);
  Append(project.kernelIncludes, layout.kernelIncludes);
  if (layout.root.empty()) return;
  OperatorFolder& shared = project.dependencies.emplace_back(OperatorFolder{layout.root});
  for (const fs::path& source : layout.host.sources) shared.hostSources.try_emplace(source);
  shared.layerCode = layout.layer.sources;
}

// Where the repository's own build would take it from, and then beside the repository.
std::vector<fs::path> PlacesOfOpbase(const RepositoryLayout& layout) {
  std::vector<fs::path> places(layout.namedFolders.begin(), layout.namedFolders.end());
  if (!layout.root.empty()) places.push_back(layout.root.parent_path() / "opbase");
  return places;
}

void FindNeighbours(Project& project, const Repository& repository, const RepositoryLayout& layout) {
  std::set<fs::path> files = CodeUnder(project.kernelFolders[0]);
  FollowIncludes(files, project.kernelIncludes, [&](const std::string& name) {
    const auto [neighbour, isNew] = project.neighbours.try_emplace(name);
    if (isNew) neighbour->second = repository.KernelFolder(name);
    if (neighbour->second.empty() && layout.besideKernels.contains(name))
      neighbour->second = layout.besideKernels.at(name);
    return neighbour->second;
  });
  std::erase_if(project.neighbours, [](const auto& neighbour) { return neighbour.second.empty(); });
}

}  // namespace

Arguments IncludeFlags(const std::vector<fs::path>& folders, const char* flag) {
  Arguments flags;
  for (const fs::path& folder : folders) flags += {flag, folder};
  return flags;
}

Project Project::Discover(const fs::path& folder, const std::vector<fs::path>& extraIncludes) {
  if (!fs::is_directory(folder)) throw Error("there is no folder {}", folder.string());
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(folder / part))
      throw Error("{} holds no operator: it has no {} folder", folder.string(), part);
  }
  std::vector<fs::path> extras;
  for (const fs::path& extra : extraIncludes) {
    if (!fs::is_directory(extra)) throw Error("-I needs a folder, but got {}", extra.string());
    extras.push_back(fs::canonical(extra));
  }
  const RepositoryLayout layout = ReadRepositoryLayout(fs::canonical(folder));
  const std::vector<CMakeCall> calls = CMakeCallsOf(fs::canonical(folder), layout);
  Project project{ReadOperatorFolder(fs::canonical(folder), calls)};
  project.hostIncludes = project.layerIncludes = OwnIncludes(project.folder);
  project.kernelFolders = project.kernelIncludes = {project.folder / "op_kernel"};
  for (auto* folders : {&project.hostIncludes, &project.layerIncludes, &project.kernelIncludes})
    Append(*folders, extras);
  // Folders elsewhere are the toolkit's.
  for (const CMakeCall& call : calls) {
    for (const fs::path& include : IncludesAmong(OptionsOf(call))) {
      if (IsWithin(include, layout.root.empty() ? project.folder : layout.root))
        Append(project.kernelIncludes, {include});
    }
  }

  const Repository repository(project.folder, layout.root, extras);
  FindDependencies(project, repository, layout, calls);
  TakeLayout(project, layout);
  if (!layout.root.empty()) project.AddSourcesOfHeaders();
  AddOpbase(project, PlacesOfOpbase(layout));
  if (!repository.SettingsFile().empty()) ReadRepositorySettings(project, repository.SettingsFile());
  project.ReadKernelSettings(calls);
  FindNeighbours(project, repository, layout);
  project.hasCoverageHooks = Environment("ASCTWIN_COVERAGE_HOOKS").has_value();
  return project;
}

// A repository links all its operators together, so one may use a header of another without listing it.
void Project::AddSourcesOfHeaders() {
  std::set<fs::path> known = SourcesOf(*this);
  for (const OperatorFolder& dependency : dependencies) known.merge(SourcesOf(dependency));
  std::set<fs::path> files = known;
  for (size_t count = 0; count != files.size();) {
    FollowIncludes(files, HostIncludesOf(*this), nullptr);
    count = files.size();
    for (fs::path file : std::set(files)) {
      const bool isHostCode = IsWithin(file, repository) && !IsWithin(file, folder) &&
                              file.parent_path().filename() != "op_api" && std::ranges::count(file, "op_host") != 0;
      if (!isHostCode || known.contains(file.replace_extension(".cpp")) || !fs::is_regular_file(file)) continue;
      files.insert(file);
      dependencies.back().hostSources.try_emplace(file);
    }
  }
}

// A header that -include names by its whole path is kept apart, since a package names its own copy of it.
void Project::AddHostOptions(const Arguments& options) {
  for (size_t i = 0; i < options.size(); ++i) {
    const bool isSplit = options[i] == "-include" && i + 1 < options.size() && options[i + 1].starts_with('/');
    if (!isSplit && !options[i].starts_with("-include/")) {
      if (!WouldBreakHostCode(options[i])) hostFlags.push_back(options[i]);
      continue;
    }
    const fs::path header = isSplit ? options[++i] : options[i].substr(std::strlen("-include"));
    if (!fs::exists(header)) throw Error("the project's CMake files name {}, which does not exist", header.string());
    Append(hostPreludes, {fs::canonical(header)});
  }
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
  // Headers alone only declare what another operator's layer defines.
  if (std::ranges::none_of(layerCode, IsSource)) layerCode.clear();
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
  if (owner.folder == opbase) return {};
  std::vector<fs::path> folders = hostIncludes;
  if (owner.folder != folder) {
    for (const fs::path& own : OwnIncludes(folder)) std::erase(folders, own);
    std::ranges::copy(OwnIncludes(owner.folder), std::inserter(folders, folders.begin()));
  }
  for (const OperatorFolder& dependency : dependencies) {
    if (dependency.folder != opbase && dependency.folder != repository)
      Append(folders, {dependency.folder / "op_host", dependency.folder.parent_path()});
  }
  return folders;
}

// Nothing of the project reaches opbase's sources, so they are compiled once for all projects.
Arguments Project::HostFlagsOf(const OperatorFolder& owner) const {
  Arguments own = owner.folder == opbase ? Arguments() : hostFlags + IncludeFlags(hostPreludes, "-include");
  if (hasCoverageHooks) own.push_back("-fsanitize-coverage=trace-pc");
  return own + IncludeFlags(HostIncludesOf(owner)) + IncludeFlags(fallbackIncludes, "-idirafter");
}

std::vector<fs::path> Project::LayerIncludes() const {
  std::vector<fs::path> folders = layerIncludes;
  Append(folders, HostIncludesOf(*this));
  for (const OperatorFolder& dependency : dependencies) {
    if (dependency.folder != opbase) Append(folders, {dependency.folder});
  }
  for (const fs::path& include : std::vector(folders)) {
    if (fs::is_directory(include / "op_api")) Append(folders, {include / "op_api"});
  }
  return folders;
}

Arguments Project::LayerFlags() const {
  return hostFlags + layerFlags + IncludeFlags(hostPreludes, "-include") + IncludeFlags(LayerIncludes()) +
         IncludeFlags(fallbackIncludes, "-idirafter");
}

std::set<fs::path> Project::LayerFiles() const {
  std::vector<fs::path> folders = LayerIncludes();
  Append(folders, fallbackIncludes);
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

std::string Project::Doubts() const {
  std::string text;
  if (!missingDependencies.empty()) {
    text += fmt::format(
        "\nDEPENDENCIES lists [{}], but no such operator folder is beside {}, in its repository, or in a folder given "
        "with -I",
        fmt::join(missingDependencies, ", "), folder.string());
  }
  if (!repositoryComplaint.empty())
    text += "\nthe repository's shared folders are unknown, since CMake could not read it:\n" + repositoryComplaint;
  return text;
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
    std::vector<fs::path> folders = HostIncludesOf(owner);
    Append(folders, fallbackIncludes);
    FollowIncludes(hostFiles, folders, nullptr);
    files.merge(hostFiles);
  };
  addHostFiles(*this);
  std::ranges::for_each(dependencies, addHostFiles);
  return files;
}

}  // namespace asctwin
