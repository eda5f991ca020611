// Operators from a project or a package, compiled as they are needed.
#pragma once

#include <memory>

#include "framework/operator/call.h"
#include "toolchain/build/host_linker.h"
#include "toolchain/project/project.h"

namespace asctwin {

// An object for each source, from the cache if it is there.
Arguments CompileHost(const Project& project, bool debug, const std::vector<fs::path>& sources,
                      const Arguments& projectFlags);

// The operators that it gives refer to it, so it must outlive them.
class OperatorSource {
 public:
  // Compiled files, by their keys.
  using PrebuiltFiles = std::map<std::string, fs::path>;

  // What the OpDefs say. A package has it in its manifest, and a project has to load its host code for it.
  struct Definitions {
    Arguments operators;
    Arguments chips;  // As AddConfig names them. Those that asctwin lacks are left out.
    Arguments lackedChips = {};
  };
  struct Packaged {
    Definitions definitions;
    PrebuiltFiles prebuilt;  // Where to look before compiling.
    const Chip* builtFor;    // The chip to prefer.
  };

  OperatorSource(Project project, bool debug, std::optional<Packaged> packaged = {});

  const Definitions& Defined() const;
  // False only where it is known that no operator runs on the chip.
  bool Lists(const Chip& chip) const;

  const Project& TheProject() const { return project_; }
  // The chip that the process has chosen. If none, the default, or the operator's first where it lacks that.
  const Chip& ChipToUse() const;

  // What to tell the user if the chip stands in for others, because asctwin has none of those listed. Otherwise empty.
  std::string OverrideNote(const Chip& chip) const;

  Arguments OperatorNames(const Chip& chip);
  // Also those that do not run on the chip.
  Arguments DefinedNames(const Chip& chip);
  bool RunsOn(const std::string& name, const Chip& chip);
  // Null if the host code of this chip defines no such operator.
  const ops::OpDef* DefinitionOf(const std::string& name, const Chip& chip);
  // An empty name is for a project with one operator.
  std::shared_ptr<const Operator> Find(const std::string& name, const Chip& chip);
  // Null if the project has no operator of this name.
  std::shared_ptr<const Operator> FindIfDefined(const std::string& name, const Chip& chip);
  // A direct call counts them as the project's aclnn functions would, whether those are generated or hand-written.
  AbsentTensors HowAbsentTensorsCount() const {
    return project_.layerCode.empty() ? AbsentTensors::KeepTheirIndex : AbsentTensors::AreSkipped;
  }
  // A function of the hand-written aclnn layer.
  void* LayerFunction(const char* name);

  // A compiled file, and the key that it has among the prebuilt ones.
  struct Binary {
    fs::path path;
    std::string key;
  };
  Binary HostBinary(const Chip& chip) const;
  Binary LayerBinary();
  Binary KernelBinary(const Operator& op, const Variant& variant) const;
  // One file for all of these, which KernelBuilder::CanBuildTogether must allow.
  Binary KernelsBinary(const Operator& op, const std::vector<Variant>& variants) const;

 private:
  const HostLibrary& Host(const Chip& chip);
  HostCompiler CompilerOfHostCode() const { return std::bind_front(CompileHost, std::cref(project_), debug_); }
  // The files of the aclnnInner pairs, if the layer calls any.
  std::map<std::string, std::string> InnerPairs();
  Arguments HostIdentity(const Chip& chip) const;
  Arguments SharedIdentity(const Operator& op, const Variant& variant) const;
  Kernel LoadKernel(const Operator& op, const Variant& variant) const;
  std::string PrebuiltKey(const Arguments& identity) const;
  // Empty if there is none.
  fs::path FindPrebuilt(const Arguments& identity) const;
  Binary PrebuiltOr(const Arguments& identity, const std::function<fs::path()>& build) const;

  const Project project_;
  const bool debug_;
  PrebuiltFiles prebuilt_;
  const Chip* builtFor_ = nullptr;
  mutable std::optional<Definitions> definitions_;
  mutable fs::path sharedHost_;  // The library that they were read from, unless a package has listed them.
  CompileMutex mutex_;
  mutable CompileMutex definitionsMutex_;
  void* layer_ = nullptr;
  std::map<std::string_view, HostLibrary> hosts_;
  std::map<std::pair<std::string, const Chip*>, std::shared_ptr<const Operator>> operators_;
};

}  // namespace asctwin
