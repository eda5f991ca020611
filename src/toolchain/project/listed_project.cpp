#include "toolchain/project/listed_project.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "toolchain/project/cmake_calls.h"
#include "toolchain/project/opbase.h"
#include "toolchain/project/source_files.h"

namespace asctwin {
namespace {

fs::path RequirePath(const fs::path& path) {
  if (!fs::exists(path)) throw Error("the project's CMake files name {}, which does not exist", path.string());
  return fs::canonical(path);
}

void AddPath(std::vector<fs::path>& paths, const fs::path& path) {
  if (const fs::path found = RequirePath(path); std::ranges::count(paths, found) == 0) paths.push_back(found);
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

void TakeSources(Project& project, const CMakeCall& call) {
  if (call.name == "npu_op_kernel_sources") {
    for (const std::string& folder : call.After("KERNEL_DIR"))
      AddPath(project.kernelFolders, project.kernelIncludes.at(0) / folder);
  } else if (call.name == "npu_op_kernel_options") {
    WithoutIncludes(call.After("OPTIONS"), project.kernelIncludes);
  } else if (call.name == "host_options") {
    project.AddHostOptions(WithoutIncludes(call.words, project.hostIncludes));
  }
  for (const std::string& word : call.words) {
    const bool isHeader = word.ends_with(".h") || word.ends_with(".hpp");
    if (call.name == "host_sources" && !isHeader) project.hostSources.try_emplace(RequirePath(word));
    if (call.name == "layer_sources") project.layerCode.insert(RequirePath(word));
    if (call.name == "host_includes") AddInclude(project.hostIncludes, word);
    if (call.name == "host_definitions") project.AddHostOptions({"-D" + word});
    if (call.name == "kernel_base") {
      AddPath(project.kernelFolders, word);
      AddPath(project.kernelIncludes, word);
    }
  }
}

}  // namespace

ListedProject ReadListedProject(const fs::path& file) {
  const std::vector<CMakeCall> calls = ReadCMakeNotes(file);
  if (calls.size() < 2 || calls[0].name != "folder" || calls[0].words.size() != 1 || calls[1].name != "chips")
    throw Error("{} was not written by find_package(ASC)", file.string());
  ListedProject result{{{fs::canonical(calls[0].words[0])}}};
  Project& project = result.project;
  for (const CMakeCall& call : calls) TakeSources(project, call);
  if (project.kernelFolders.empty()) throw Error("the package has no kernels: add an npu_op_kernel_library to it");

  for (const auto& [source, directory] : project.hostSources) AddInclude(project.hostIncludes, source.parent_path());
  for (const fs::path& folder : project.kernelFolders) AddInclude(project.hostIncludes, folder);
  FollowIncludes(project.layerCode, project.hostIncludes, nullptr);
  AddOpbase(project, {});
  project.ReadKernelSettings(calls);
  result.chips = calls[1].words;
  return result;
}

}  // namespace asctwin
