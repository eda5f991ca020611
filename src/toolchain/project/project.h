// An operator project: where its sources are, and how they are compiled.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/files.h"
#include "chip/chip.h"
#include "toolchain/project/cmake_calls.h"

namespace asctwin {

struct KernelSettings {
  // Empty for every operator, or every chip.
  std::string operatorName;
  Arguments chips;

  std::string source;  // Within op_kernel.
  std::optional<bool> autoSync;
  Arguments defines;
};

// The host code of a project, or of an operator folder that it depends on.
struct OperatorFolder {
  // Takes the sources from the folder's op_host and op_api.
  void FindSources();
  // A null chip gives only the sources that are for every chip.
  std::vector<fs::path> HostSources(const Chip* chip) const;
  // All the rest.
  std::vector<fs::path> OtherHostSources(const Chip* chip) const;

  fs::path folder;
  // By chip, the subfolder of op_host with its tiling, where the folder's CMake says so.
  std::map<std::string, std::string> tilingFolders = {};
  // Each with the `arch` folder that it lies in, or an empty name if it is for every chip.
  std::map<fs::path, std::string> hostSources = {};
  // The sources and headers of the hand-written aclnn layer.
  std::set<fs::path> layerCode = {};
};

Arguments IncludeFlags(const std::vector<fs::path>& folders, const char* flag = "-I");

// Discover and ReadListedProject both make one, and nothing after them needs to know which did.
struct Project : OperatorFolder {
  // For a folder with op_host and op_kernel, which stands alone or lies in a repository.
  static Project Discover(const fs::path& folder, const std::vector<fs::path>& extraIncludes);

  // Takes the options of a compiler that matter to host code.
  void AddHostOptions(const Arguments& options);
  void ReadKernelSettings(const std::vector<CMakeCall>& calls);
  // All the settings that apply. Later ones win over earlier, and the operator's own over those for all operators.
  KernelSettings SettingsFor(const std::string& operatorName, const Chip& chip) const;
  // For the host sources of the project itself, or of one of its dependencies.
  Arguments HostFlagsOf(const OperatorFolder& owner) const;
  Arguments LayerFlags() const;
  std::vector<fs::path> LayerIncludes() const;
  // The layer's code, what it includes, and the code of other operators' layers that it may call.
  std::set<fs::path> LayerFiles() const;
  // Lines to add to an error, about what could not be found or read. Empty if all could.
  std::string Doubts() const;
  // Every file that some variant may include, going by the text of the #include lines.
  std::set<fs::path> ReachableFiles() const;
  std::set<fs::path> KernelFiles() const;

  std::vector<fs::path> kernelFolders;
  Arguments hostFlags;
  std::vector<fs::path> hostPreludes;  // The headers that -include names.
  std::vector<fs::path> hostIncludes;
  std::vector<fs::path> kernelIncludes;
  // The vendor's build puts all kernels side by side, so `../name/x.h` means a file in one of these folders.
  std::map<std::string, fs::path> neighbours;
  // What CMake lists, directly or not, and then the repository's shared sources. Many serve only the hand-written aclnn
  // layer, so may be missing.
  std::vector<OperatorFolder> dependencies;
  std::set<std::string> missingDependencies;
  std::vector<KernelSettings> settings;
  Arguments layerFlags;
  std::vector<fs::path> layerIncludes;
  // For host code and the layer. These come after asctwin's own headers.
  std::vector<fs::path> fallbackIncludes;
  // The user's copy, which is also the last of the dependencies. Empty if there is none.
  fs::path opbase;
  fs::path repository;
  std::string repositoryComplaint;
  // Whether host code and kernels call the hook of base/coverage.h. The sweep asks for that with
  // ASCTWIN_COVERAGE_HOOKS, so that the unit tests which it starts share what it has compiled.
  bool hasCoverageHooks = false;

 private:
  void AddSourcesOfHeaders();
  std::vector<fs::path> HostIncludesOf(const OperatorFolder& owner) const;
};

}  // namespace asctwin
