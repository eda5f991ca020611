#include "framework/operator/operator.h"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include "asctwin/acl/descriptors.h"
#include "base/error.h"
#include "framework/operator/host_call.h"
#include "framework/operator/shared_library.h"

namespace asctwin {
namespace {

constexpr size_t kMostCombinations = 1 << 16;

void Append(std::vector<ops::OpParamDef>& parameters, const std::deque<ops::OpParamDef>& general,
            const std::deque<ops::OpParamDef>& forChip) {
  ops::ParameterLists merged{general};
  for (const ops::OpParamDef& parameter : forChip) merged.Input(parameter.name.c_str()) = parameter;
  parameters.insert(parameters.end(), merged.inputs.begin(), merged.inputs.end());
}

}  // namespace

HostFunctions FunctionsOf(const HostRegistry& registry, const std::string& name, const ops::OpDef& definition) {
  const auto registered = registry.functions.find(name);
  HostFunctions functions = registered != registry.functions.end() ? registered->second : HostFunctions();
  const auto orElse = [](auto& function, auto other) { function = function != nullptr ? function : other; };
  orElse(functions.inferShape, definition.functions.inferShape);
  orElse(functions.inferShapeRange, definition.functions.inferShapeRange);
  orElse(functions.inferDataType, definition.functions.inferDataType);
  orElse(functions.tiling, definition.aiCore.tiling);
  return functions;
}

HostLibrary::HostLibrary(const std::filesystem::path& path) : path_(path) {
  void* library = OpenSharedLibrary(path);
  if (library == nullptr) throw Error("cannot load the operator's host code: {}", dlerror());
  const auto getRegistry = reinterpret_cast<HostRegistry* (*)()>(dlsym(library, "asctwinHostRegistry"));
  if (getRegistry == nullptr || getRegistry()->definitions.empty())
    throw Error("the host code defines no operator; one source needs an OP_ADD");
  registry_ = getRegistry();
  for (const auto& entry : registry_->definitions) {
    CallHost("the OpDef of " + entry.first, DefaultChip(), ACLNN_ERR_INNER, [&] {
      definitions_[entry.first] = entry.second(entry.first.c_str());
      return ge::GRAPH_SUCCESS;
    });
  }
}

const ops::OpAICoreConfig* ConfigFor(const ops::OpDef& definition, const Chip& chip) {
  const auto& configs = definition.aiCore.configs;
  // An operator that lists none of asctwin's chips can only have got here by the user's choice of one.
  const auto isKnown = [](const auto& config) { return LookUpChip(config.first) != nullptr; };
  if (!configs.empty() && std::ranges::none_of(configs, isKnown)) return &configs.begin()->second;
  const ops::OpAICoreConfig* found = nullptr;
  for (const auto& [chipName, config] : configs) {
    if (const Chip* listed = LookUpChip(chipName); listed != nullptr && listed->family == chip.family) found = &config;
  }
  return found;
}

Operator::Operator(const HostLibrary& library, const std::string& name, const Chip& chip, KernelFinder findKernel)
    : name(name),
      chip(chip),
      definition(*library.Definitions().at(name)),
      hostLibraryPath(library.Path()),
      registry(library.Registry()),
      functions(FunctionsOf(registry, name, definition)),
      config_(ConfigFor(definition, chip)),
      findKernel_(std::move(findKernel)) {
  if (config_ == nullptr) {
    std::vector<std::string> listed;
    for (const auto& entry : definition.aiCore.configs) listed.push_back(entry.first);
    throw Error("{} does not run on {}; its OpDef lists [{}]", name, chip.name, fmt::join(listed, ", "))
        .WithCode(ACLNN_ERR_RUNTIME_ERROR);
  }
  Append(parameters_, definition.inputs, config_->inputs);
  inputCount_ = parameters_.size();
  Append(parameters_, definition.outputs, config_->outputs);
  ListCombinations();
}

std::optional<size_t> Operator::FindInput(const std::string& inputName) const {
  for (size_t i = 0; i < inputCount_; ++i) {
    if (parameters_[i].name == inputName) return i;
  }
  return std::nullopt;
}

bool Operator::ReportsShapes() const {
  return std::any_of(parameters_.begin(), parameters_.end(),
                     [](const ops::OpParamDef& parameter) { return parameter.shapeFromKernel; });
}

std::string Operator::Setting(const std::string& key) const {
  return config_->settings.contains(key) ? config_->settings.at(key) : "";
}

void Operator::ListCombinations() {
  size_t rows = 1;
  for (const ops::OpParamDef& parameter : parameters_) {
    rows = std::max({rows, parameter.anyType ? 0 : parameter.types.size(),
                     parameter.anyFormat || !parameter.anyType ? 0 : parameter.formats.size()});
  }
  combinations_.resize(rows);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; i < parameters_.size(); ++i) {
      const ops::OpParamDef& parameter = parameters_[i];
      const auto& [types, formats] = std::tie(parameter.types, parameter.formats);
      if (!parameter.anyType && types.size() > 1 && types.size() != rows) {
        throw Error("the OpDef of {} lists {} types for {}, but {} for another parameter", name, types.size(), Label(i),
                    rows);
      }
      combinations_[row].types.push_back(
          static_cast<ElementType>(types.empty() ? parameter.toType : types[row % types.size()]));
      combinations_[row].formats.push_back(formats.empty() ? ge::FORMAT_ND : formats[row % formats.size()]);
    }
  }

  // Each entry of a free list goes with every combination so far.
  const auto multiply = [&](size_t choices, auto choose) {
    if (combinations_.size() * choices > kMostCombinations)
      throw Error("the OpDef of {} has more than {} combinations of types and formats", name, kMostCombinations);
    std::vector<Combination> product;
    for (Combination& combination : combinations_) {
      for (size_t choice = 0; choice < choices; ++choice) choose(product.emplace_back(combination), choice);
    }
    if (choices != 0) combinations_ = std::move(product);
  };
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const ops::OpParamDef& parameter = parameters_[i];
    if (parameter.anyType)
      multiply(parameter.types.size(), [&](Combination& one, size_t choice) {
        one.types[i] = static_cast<ElementType>(parameter.types[choice]);
      });
    if (parameter.anyFormat)
      multiply(parameter.formats.size(),
               [&](Combination& one, size_t choice) { one.formats[i] = parameter.formats[choice]; });
  }
  for (Combination& combination : combinations_) ResolveFollows(combination);
}

// A parameter follows an earlier one, so one pass settles chains too.
void Operator::ResolveFollows(Combination& combination) const {
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const ops::OpParamDef& parameter = parameters_[i];
    if (const std::string& leader = parameter.toTypeOf.empty() ? parameter.follows : parameter.toTypeOf;
        !leader.empty()) {
      const auto input = FindInput(leader);
      if (!input) throw Error("in the OpDef of {}, {} follows '{}', which is not an input", name, Label(i), leader);
      const ops::FollowType what = parameter.toTypeOf.empty() ? parameter.followed : ops::FollowType::DTYPE;
      if (what == ops::FollowType::ALL || what == ops::FollowType::DTYPE)
        combination.types[i] = combination.types[*input];
      if (what == ops::FollowType::ALL || what == ops::FollowType::FORMAT)
        combination.formats[i] = combination.formats[*input];
    }
    if (combination.types[i] == ElementType::Undefined && parameter.presence != ops::OPTIONAL)
      throw Error("the OpDef of {} gives {} no type", name, Label(i));
  }
}

const void* Operator::CompileInfo(const gert::ComputeNodeInfo& node) const {
  const std::lock_guard lock(mutex_);
  if (compileInfo_ == nullptr && functions.tilingParse != nullptr) {
    CallHost("the TilingParse of " + name, chip, ACLNN_ERR_INNER_TILING_ERROR, [&] {
      void* info = functions.newCompileInfo();
      fe::PlatFormInfos platform(chip);
      gert::TilingParseContext context(node, &platform, info);
      const ge::graphStatus status = functions.tilingParse(&context);
      if (status == ge::GRAPH_SUCCESS) compileInfo_ = info;
      return status;
    });
  }
  return compileInfo_;
}

Kernel Operator::KernelFor(const Variant& variant) const {
  const std::lock_guard lock(mutex_);
  if (const auto known = kernels_.find(variant); known != kernels_.end()) return known->second;
  try {
    return kernels_[variant] = findKernel_(*this, variant);
  } catch (const Error& error) {
    throw Error(error).WithCode(ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
  }
}

}  // namespace asctwin
