// An operator project: where its sources are, and how they are compiled.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "device/chip.h"
#include "device/files.h"
#include "toolchain/cmake_reader.h"

namespace asctwin {

struct KernelSettings {
  // Empty for every operator, or every chip.
  std::string operatorName;
  Arguments chips;

  std::string source;  // Within op_kernel.
  std::optional<bool> autoSync;
  Arguments defines;
};

// What a run of CMake has said, in place of what op_host, op_api and op_kernel hold.
struct ListedSources {
  std::vector<fs::path> host;
  std::vector<fs::path> layer;
  std::vector<fs::path> kernelFolders;
  Arguments hostFlags;
  std::vector<fs::path> hostPreludes;  // The headers that -include names.
};

// A folder with op_host, op_kernel or both.
struct OperatorFolder {
  std::vector<fs::path> HostSources(const Chip& chip) const;
  // Those in the `arch` folders of other chips.
  std::vector<fs::path> OtherHostSources(const Chip& chip) const;

  fs::path folder;
  // By chip, the subfolder of op_host with its tiling, where the folder's CMake says so.
  std::map<std::string, std::string> tilingFolders;
  std::optional<ListedSources> listed;
};

struct Project : OperatorFolder {
  // Understands the layout of ops-nn and the stand-alone one.
  static Project Discover(const fs::path& folder, const std::vector<fs::path>& extraIncludes);

  // Takes the chips from those of these files that define operators, and returns their text.
  std::string ReadDefinitions(const std::set<fs::path>& hostCode);
  void ReadKernelSettings(const std::vector<CMakeCall>& calls);

  // From now on the project has no hand-written aclnn layer.
  void LeaveLayerOut();

  // False only where it is known that no operator runs on the chip.
  bool Lists(const Chip& chip) const;
  // All the settings that apply. Later ones win over earlier, and the operator's own over those for all operators.
  KernelSettings SettingsFor(const std::string& operatorName, const Chip& chip) const;
  // For the sources of the project itself, or of one of its dependencies.
  std::vector<fs::path> HostIncludesOf(const OperatorFolder& owner) const;
  // The sources and headers of op_api, which may also be within op_host.
  std::set<fs::path> LayerCode() const;
  std::vector<fs::path> LayerIncludes() const;
  // Where a repository declares the vendor's l0op functions. These come after asctwin's own headers.
  std::vector<fs::path> LayerFallbackIncludes() const;
  // The layer's code, what it includes, and the code of other operators' layers that it may call.
  std::set<fs::path> LayerFiles() const;
  // A line to add to an error that a missing dependency may explain. Empty if none is missing.
  std::string MissingDependencyNote() const;
  // Every file that some variant may include, going by the text of the #include lines.
  std::set<fs::path> ReachableFiles() const;
  std::set<fs::path> KernelFiles() const;
  std::vector<fs::path> KernelFolders() const;

  std::vector<fs::path> hostIncludes;
  std::vector<fs::path> kernelIncludes;
  // The vendor's build puts all kernels side by side, so `../name/x.h` means a file in one of these folders.
  std::map<std::string, fs::path> neighbours;
  // What CMake's DEPENDENCIES lists, directly or not. Many serve only the hand-written aclnn layer, so may be missing.
  std::vector<OperatorFolder> dependencies;
  std::set<std::string> missingDependencies;
  std::vector<KernelSettings> settings;
  // As the definitions name them, in order.
  Arguments chips;
  bool leavesLayerOut = false;
};

// "FastGeluV2" and "fast_gelu_v2".
std::string ToSnakeCase(std::string_view name);
std::string ToCamelCase(std::string_view name, bool capitalFirst);

}  // namespace asctwin
