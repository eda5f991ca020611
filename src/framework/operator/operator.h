// An operator on one chip: its prototype, its host functions, and a way to its kernels.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "asctwin/host/op_def.h"
#include "asctwin/numerics/element_type.h"
#include "base/after_fork.h"
#include "chip/chip.h"

namespace asctwin {

// A type and a format for each parameter: the inputs, and then the outputs.
struct Combination {
  std::vector<ElementType> types;
  std::vector<ge::Format> formats;
  auto operator<=>(const Combination&) const = default;
};

// What one compiled kernel is for.
struct Variant {
  Combination combination;
  std::vector<bool> present;
  uint64_t key = 0;
  bool checked = false;
  bool portable = false;  // For any processor, and not just those like this one.
  auto operator<=>(const Variant&) const = default;
};

struct Kernel {
  void (*entry)(void* addresses);  // Calls the kernel's stub.
  bool autoSync;
};

// An operator's host code, loaded. It stays loaded.
class HostLibrary {
 public:
  explicit HostLibrary(const std::filesystem::path& path);

  const std::filesystem::path& Path() const { return path_; }
  const HostRegistry& Registry() const { return *registry_; }
  // By the operators' names.
  const std::map<std::string, const ops::OpDef*>& Definitions() const { return definitions_; }

 private:
  std::filesystem::path path_;
  const HostRegistry* registry_;
  std::map<std::string, const ops::OpDef*> definitions_;
};

// What IMPL_OP registers takes the place of what the OpDef sets.
HostFunctions FunctionsOf(const HostRegistry& registry, const std::string& name, const ops::OpDef& definition);

// Null if the definition does not list the chip's family.
const ops::OpAICoreConfig* ConfigFor(const ops::OpDef& definition, const Chip& chip);

class Operator {
 public:
  using KernelFinder = std::function<Kernel(const Operator&, const Variant&)>;

  Operator(const HostLibrary& library, const std::string& name, const Chip& chip, KernelFinder findKernel);

  // The inputs and then the outputs.
  const std::vector<ops::OpParamDef>& Parameters() const { return parameters_; }
  size_t InputCount() const { return inputCount_; }
  bool IsOutput(size_t parameter) const { return parameter >= inputCount_; }
  std::optional<size_t> FindInput(const std::string& inputName) const;
  // For an output that has an input's name, and so shares its memory: that input.
  std::optional<size_t> InPlaceInput(size_t parameter) const {
    return IsOutput(parameter) ? FindInput(parameters_[parameter].name) : std::nullopt;
  }
  // Such as "input x".
  std::string Label(size_t parameter) const {
    return (IsOutput(parameter) ? "output " : "input ") + parameters_[parameter].name;
  }
  // Whether the kernel takes one more address, where it writes the shapes of some outputs.
  bool ReportsShapes() const;

  const std::vector<Combination>& Combinations() const { return combinations_; }
  std::string Setting(const std::string& key) const;

  // Runs TilingParse once, and gives what it made.
  const void* CompileInfo(const gert::ComputeNodeInfo& node) const;
  Kernel KernelFor(const Variant& variant) const;

  const std::string name;
  const Chip& chip;
  const ops::OpDef& definition;
  const std::filesystem::path hostLibraryPath;
  const HostRegistry& registry;
  const HostFunctions functions;

 private:
  void ListCombinations();
  void ResolveFollows(Combination& combination) const;

  const ops::OpAICoreConfig* config_;
  std::vector<ops::OpParamDef> parameters_;
  size_t inputCount_ = 0;
  std::vector<Combination> combinations_;
  KernelFinder findKernel_;

  mutable CompileMutex mutex_;
  mutable void* compileInfo_ = nullptr;
  mutable std::map<Variant, Kernel> kernels_;
};

}  // namespace asctwin
