#include "toolchain/project/repository_layout.h"

#include <algorithm>
#include <regex>
#include <sstream>

#include "chip/chip.h"
#include "toolchain/project/cmake_calls.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

// In a package, all kernels and what they share lie under a folder of this name. Its `common` is on their include path.
constexpr std::string_view kKernelStage = "/ascendc/";

struct CMakeTarget {
  std::vector<fs::path> sources;
  Arguments includes;
  Arguments options;
  Arguments links;
};
using CMakeTargets = std::map<std::string, CMakeTarget>;

bool StartsAProject(const fs::path& folder) {
  static const std::regex command(R"(^\s*project\s*\()", std::regex::icase);
  std::istringstream lines(fs::is_regular_file(folder / "CMakeLists.txt") ? ReadFile(folder / "CMakeLists.txt") : "");
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line.substr(0, 80), command)) return true;
  }
  return false;
}

template <class Test>
fs::path NearestFolder(fs::path folder, Test passes) {
  while (folder != folder.root_path() && !passes(folder)) folder = folder.parent_path();
  return folder == folder.root_path() ? fs::path() : folder;
}

// A repository leaves out the tiling of other chips, so it is first asked for one that the operator has. It may know
// that chip under an older name, or not build for it yet.
Arguments ChipsToAskFor(const fs::path& folder) {
  for (const Chip* chip : LargestChips()) {
    if (!fs::is_directory(folder / "op_host" / chip->architecture->directory)) continue;
    return chip == &DefaultChip() ? chip->BuildNames() : chip->BuildNames() + DefaultChip().BuildNames();
  }
  return DefaultChip().BuildNames();
}

CMakeTargets TargetsIn(const std::vector<CMakeCall>& notes) {
  CMakeTargets targets;
  CMakeTarget* target = nullptr;
  for (const CMakeCall& note : notes) {
    if (note.name == "target") target = &targets[note.words.at(0)];
    if (target == nullptr) continue;
    if (note.name == "includes") target->includes = note.words;
    if (note.name == "options") target->options = note.words;
    if (note.name == "links") target->links += note.words;
    if (note.name != "sources") continue;
    for (const fs::path source : note.words) {
      if (IsSource(source) && fs::is_regular_file(source)) target->sources.push_back(fs::canonical(source));
    }
  }
  return targets;
}

bool IsOfALayer(const fs::path& relative) { return std::ranges::count(relative, "op_api") != 0; }
bool IsOfTheHost(const fs::path& relative) { return *relative.begin() == "op_host" && !IsOfALayer(relative); }

// Folders outside the repository are the toolkit's, or those of packages that its build downloads.
void AddInclude(std::vector<fs::path>& includes, const fs::path& folder, const fs::path& root) {
  std::error_code missing;
  const fs::path real = fs::canonical(folder, missing);
  if (!missing && IsWithin(real, root) && std::ranges::count(includes, real) == 0) includes.push_back(real);
}

// Keeps the macros and forced includes. Several targets may define one macro, and then the first counts.
void AddOptions(Arguments& options, const Arguments& more) {
  for (size_t i = 0; i < more.size(); ++i) {
    const std::string option = more[i] == "-include" && i + 1 < more.size() ? more[i] + more[i + 1] : more[i];
    const auto nameOf = [](const std::string& one) { return one.substr(0, one.find('=')); };
    const bool isKnown = std::ranges::count(options, nameOf(option), nameOf) != 0;
    if (!isKnown && (option.starts_with("-D") || option.starts_with("-include/"))) options.push_back(option);
  }
}

// What goes into the targets that compile this part of the operator, and into the libraries that those are part of.
SharedCode SharedWith(bool (&isOfThePart)(const fs::path&), const CMakeTargets& targets, const fs::path& folder,
                      const fs::path& root) {
  const auto isOwn = [&](const fs::path& source) {
    return IsWithin(source, folder) && isOfThePart(source.lexically_relative(folder));
  };
  Arguments names;
  for (const auto& [name, target] : targets) {
    if (std::ranges::any_of(target.sources, isOwn)) names.push_back(name);
  }
  const Arguments compiling = names;
  for (const auto& [name, target] : targets) {
    if (std::ranges::find_first_of(target.links, compiling) != target.links.end()) names.push_back(name);
  }
  SharedCode shared;
  for (size_t i = 0; i < names.size(); ++i) {
    const CMakeTarget& target = targets.at(names[i]);
    for (const std::string& include : target.includes) AddInclude(shared.includes, include, root);
    AddOptions(shared.options, target.options);
    for (const fs::path& source : target.sources) {
      if (IsWithin(source, root) && !IsWithin(source, folder)) shared.sources.insert(source);
    }
    for (const std::string& link : target.links) {
      if (targets.contains(link) && std::ranges::count(names, link) == 0) names.push_back(link);
    }
  }
  std::ranges::sort(shared.options);
  return shared;
}

// A source that ends with a slash or a star gives its contents, and any other the folder itself.
void NoteCopy(RepositoryLayout& layout, std::string source, const std::string& destination) {
  const size_t stage = destination.rfind(kKernelStage);
  if (source.ends_with("/*")) source.pop_back();
  if (stage == std::string::npos || !fs::is_directory(source)) return;
  const fs::path folder = fs::canonical(source);
  fs::path staged = destination.substr(stage + kKernelStage.size());
  if (!source.ends_with('/')) staged /= folder.filename();
  if (!staged.has_parent_path()) layout.besideKernels.try_emplace(staged, folder);
  if (staged == "common") AddInclude(layout.kernelIncludes, folder, layout.root);
  if (staged == "common" / folder.filename()) AddInclude(layout.kernelIncludes, folder.parent_path(), layout.root);
}

// Repositories copy with `install`, with `cp -r` or with CMake's `copy_directory`.
void NoteCopies(RepositoryLayout& layout, const CMakeCall& note) {
  if (note.name == "install") {
    for (const std::string& source : note.After("DIRECTORY")) NoteCopy(layout, source, note.ValueOf("DESTINATION"));
  }
  for (size_t i = 0; note.name == "add_custom_target" && i + 2 < note.words.size(); ++i) {
    const Arguments& words = note.words;
    if (words[i] == "copy_directory") NoteCopy(layout, words[i + 1] + '/', words[i + 2]);
    if (words[i] == "-r" && i > 0 && words[i - 1] == "cp") NoteCopy(layout, words[i + 1], words[i + 2]);
  }
}

RepositoryLayout AskCMake(const fs::path& root, const fs::path& folder, const std::string& chip) {
  RepositoryLayout layout{root};
  const auto [notes, complaint] = ConfigureRepository(root, folder, chip);
  const CMakeTargets targets = TargetsIn(notes);
  layout.host = SharedWith(IsOfTheHost, targets, folder, root);
  layout.layer = SharedWith(IsOfALayer, targets, folder, root);
  layout.complaint = complaint;
  for (const CMakeCall& note : notes) {
    NoteCopies(layout, note);
    if (note.name == "option_on") layout.optionsOn += note.words;
    if (note.name == "named_folder") layout.namedFolders.insert(note.words.at(0));
  }
  return layout;
}

RepositoryLayout WithoutCMake(const fs::path& folder) {
  const fs::path root = NearestFolder(folder, [](const fs::path& one) { return fs::is_directory(one / "common/inc"); });
  if (root.empty()) return {};
  const fs::path shared = root / "common/inc";
  const SharedCode code{{shared, root, shared / "op_host", folder.parent_path()}};
  return {root, code, code, {shared}, {{"inc", shared / "op_kernel"}}};
}

}  // namespace

RepositoryLayout ReadRepositoryLayout(const fs::path& operatorFolder) {
  const bool hasCMakeFiles =
      fs::exists(operatorFolder / "CMakeLists.txt") || fs::exists(operatorFolder / "op_host/CMakeLists.txt");
  const fs::path root = hasCMakeFiles ? NearestFolder(operatorFolder, StartsAProject) : fs::path();
  if (root.empty() || root == operatorFolder) return WithoutCMake(operatorFolder);
  RepositoryLayout plain = WithoutCMake(operatorFolder);
  for (const std::string& chip : ChipsToAskFor(operatorFolder)) {
    RepositoryLayout described = AskCMake(root, operatorFolder, chip);
    if (!described.host.includes.empty()) return described;
    plain.complaint = described.complaint;
    if (!plain.complaint.empty()) break;
  }
  return plain;
}

}  // namespace asctwin
