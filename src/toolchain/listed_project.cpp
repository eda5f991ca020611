#include "toolchain/listed_project.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "device/error.h"
#include "toolchain/cmake_reader.h"

namespace asctwin {
namespace {

std::vector<CMakeCall> ReadCalls(const fs::path& file) {
  std::vector<CMakeCall> calls;
  std::istringstream lines(ReadFile(file));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    CMakeCall& call = calls.emplace_back();
    std::getline(words, call.name, ';');
    for (std::string word; std::getline(words, word, ';');) {
      if (!word.empty()) call.words.push_back(word);
    }
  }
  return calls;
}

void AddPath(std::vector<fs::path>& paths, const fs::path& path) {
  if (!fs::exists(path)) throw Error("the project's CMake files name {}, which does not exist", path.string());
  if (std::count(paths.begin(), paths.end(), fs::canonical(path)) == 0) paths.push_back(fs::canonical(path));
}

// As for a compiler, a folder that is missing is no error.
void AddInclude(std::vector<fs::path>& includes, const fs::path& folder) {
  if (fs::is_directory(folder)) AddPath(includes, folder);
}

// Folders are kept apart from other options, since a package names its own copies of them.
Arguments WithoutIncludes(const Arguments& options, std::vector<fs::path>& includes) {
  Arguments rest;
  for (size_t i = 0; i < options.size(); ++i) {
    if ((options[i] == "-I" || options[i] == "-isystem" || options[i] == "-iquote") && i + 1 < options.size())
      AddInclude(includes, options[++i]);
    else if (options[i].starts_with("-I"))
      AddInclude(includes, options[i].substr(2));
    else
      rest.push_back(options[i]);
  }
  return rest;
}

// The same goes for a header that -include names by its whole path.
void TakePreludes(ListedSources& listed) {
  Arguments& flags = listed.hostFlags;
  for (auto flag = flags.begin(); flags.end() - flag > 1;) {
    const bool namesOne = *flag == "-include" && flag[1].starts_with('/');
    if (namesOne) AddPath(listed.hostPreludes, flag[1]);
    flag = namesOne ? flags.erase(flag, flag + 2) : flag + 1;
  }
}

// Host code shares C++17 classes with asctwin's libraries.
bool WouldBreakHostCode(const std::string& flag) {
  return flag.starts_with("-D_GLIBCXX_USE_CXX11_ABI") ||
         (flag.starts_with("-std=") && (flag.ends_with("++11") || flag.ends_with("++14")));
}

void TakeSources(Project& project, const CMakeCall& call) {
  ListedSources& listed = *project.listed;
  if (call.name == "npu_op_kernel_sources") {
    for (const std::string& folder : call.After("KERNEL_DIR"))
      AddPath(listed.kernelFolders, project.kernelIncludes.at(0) / folder);
  } else if (call.name == "npu_op_kernel_options") {
    WithoutIncludes(call.After("OPTIONS"), project.kernelIncludes);
  } else if (call.name == "host_options") {
    listed.hostFlags += WithoutIncludes(call.words, project.hostIncludes);
  }
  for (const std::string& word : call.words) {
    const bool isHeader = word.ends_with(".h") || word.ends_with(".hpp");
    if (call.name == "host_sources" && !isHeader) AddPath(listed.host, word);
    if (call.name == "layer_sources") AddPath(listed.layer, word);
    if (call.name == "host_includes") AddInclude(project.hostIncludes, word);
    if (call.name == "host_definitions") listed.hostFlags.push_back("-D" + word);
    if (call.name == "kernel_base") {
      AddPath(listed.kernelFolders, word);
      AddPath(project.kernelIncludes, word);
    }
  }
}

void TakeChips(ListedProject& listed, const Arguments& names) {
  for (const std::string& name : names) {
    const Chip* chip = LookUpChip(name);
    const auto isAlike = [&](const Chip* other) { return other->architecture == chip->architecture; };
    if (chip == nullptr)
      listed.unknownChips.push_back(name);
    else if (listed.project.Lists(*chip) && std::none_of(listed.chips.begin(), listed.chips.end(), isAlike))
      listed.chips.push_back(chip);
  }
  if (!names.empty() && listed.chips.empty()) {
    throw Error("ASCEND_COMPUTE_UNIT is [{}], but of the chips that asctwin has, the operators run on [{}]",
                fmt::join(names, ", "), fmt::join(listed.project.chips, ", "));
  }
}

}  // namespace

ListedProject ReadListedProject(const fs::path& file) {
  const std::vector<CMakeCall> calls = ReadCalls(file);
  if (calls.size() < 2 || calls[0].name != "folder" || calls[0].words.size() != 1 || calls[1].name != "chips")
    throw Error("{} was not written by find_package(ASC)", file.string());
  ListedProject result{{{fs::canonical(calls[0].words[0]), {}, ListedSources()}}};
  Project& project = result.project;
  ListedSources& listed = *project.listed;
  for (const CMakeCall& call : calls) TakeSources(project, call);
  if (listed.kernelFolders.empty()) throw Error("the package has no kernels: add an npu_op_kernel_library to it");

  std::erase_if(listed.hostFlags, WouldBreakHostCode);
  TakePreludes(listed);
  for (const fs::path& source : listed.host) AddInclude(project.hostIncludes, source.parent_path());
  for (const fs::path& folder : listed.kernelFolders) AddInclude(project.hostIncludes, folder);
  project.ReadDefinitions({listed.host.begin(), listed.host.end()});
  project.ReadKernelSettings(calls);
  TakeChips(result, calls[1].words);
  return result;
}

}  // namespace asctwin
