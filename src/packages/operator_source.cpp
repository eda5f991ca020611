#include "packages/operator_source.h"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include "asctwin/acl/descriptors.h"
#include "base/error.h"
#include "framework/operator/shared_library.h"
#include "packages/recent_variants.h"
#include "runtime/system.h"
#include "toolchain/build/aclnn_generator.h"
#include "toolchain/build/aclnn_layer.h"
#include "toolchain/build/host_linker.h"
#include "toolchain/build/kernel_builder.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/driver/precompiled_header.h"

namespace asctwin {

Arguments CompileHost(const Project& project, bool debug, const std::vector<fs::path>& sources,
                      const Arguments& projectFlags) {
  const Compiler& compiler = Compiler::ForHost();
  Arguments flags = {"-std=c++17", "-w", "-fvisibility=hidden", debug ? "-O0" : "-O1", debug ? "-g" : "-g1"};
  // Reading an absent input or attribute must crash at its line, and not be optimized into some value.
  flags.push_back("-fno-delete-null-pointer-checks");
  flags += projectFlags;
  Arguments objects(sources.size());
  ForEachInParallel(sources.size(), [&](size_t i) {
    objects[i] = Cached(
        Arguments{"host object", compiler.Identity(), sources[i]} + flags, "host.o", [&](const fs::path& output) {
          Progress(fmt::format("compiling {} ({} of {})", sources[i].lexically_relative(project.folder).string(), i + 1,
                               sources.size()));
          const Arguments all = compiler.HostFlags() + flags;
          const Inputs inputs = compiler.InputsOf(compiler.Preprocess(sources[i], all, output.parent_path()), all);
          compiler.Run(PrecompiledHeaderFlags(compiler, all, inputs.read) + all +
                       Arguments{"-c", "-x", "c++", sources[i], "-o", output});
          return inputs;
        });
  });
  return objects;
}

OperatorSource::OperatorSource(Project project, bool debug, std::optional<Packaged> packaged)
    : project_(std::move(project)), debug_(debug) {
  if (!packaged) return;
  prebuilt_ = std::move(packaged->prebuilt);
  builtFor_ = packaged->builtFor;
  definitions_ = std::move(packaged->definitions);
}

// Which host code to compile depends on the chip, so the chips are read from the code that all of them share.
const OperatorSource::Definitions& OperatorSource::Defined() const {
  const std::lock_guard lock(definitionsMutex_);
  if (definitions_) return *definitions_;
  sharedHost_ = PrebuiltOr({"definitions"}, [&] { return LinkHost(project_, nullptr, {}, CompilerOfHostCode()); }).path;
  const HostLibrary shared(sharedHost_);
  Definitions found;
  for (const auto& [name, definition] : shared.Definitions()) {
    found.operators.push_back(name);
    for (const auto& [chip, config] : definition->aiCore.configs) {
      Arguments& chips = LookUpChip(chip) != nullptr ? found.chips : found.lackedChips;
      if (std::ranges::count(chips, ToLower(chip)) == 0) chips.push_back(ToLower(chip));
    }
  }
  if (found.operators.empty())
    throw Error("{} holds no operator: its host code has no OP_ADD", project_.folder.string());
  return definitions_.emplace(std::move(found));
}

bool OperatorSource::Lists(const Chip& chip) const {
  const Arguments& chips = Defined().chips;
  return chips.empty() ||
         std::ranges::any_of(chips, [&](const std::string& name) { return FindChip(name).family == chip.family; });
}

const Chip& OperatorSource::ChipToUse() const {
  if (const Chip* chosen = System::Instance().ChosenChip()) return *chosen;
  if (builtFor_ != nullptr) return *builtFor_;
  if (!Defined().lackedChips.empty() && Defined().chips.empty()) {
    throw Error("{} lists only [{}], which asctwin lacks; --soc runs it on another chip, such as {}",
                project_.folder.filename().string(), fmt::join(Defined().lackedChips, ", "), DefaultChip().BuildName())
        .WithCode(ACLNN_ERR_RUNTIME_ERROR);
  }
  return Lists(DefaultChip()) ? DefaultChip() : FindChip(Defined().chips[0]);
}

std::string OperatorSource::OverrideNote(const Chip& chip) const {
  if (Defined().lackedChips.empty() || !Defined().chips.empty()) return "";
  return fmt::format("{} lists only [{}], so running it as {} says little about those",
                     project_.folder.filename().string(), fmt::join(Defined().lackedChips, ", "), chip.name);
}

std::string OperatorSource::PrebuiltKey(const Arguments& identity) const {
  return Digest(identity + Arguments{debug_ ? "debug" : ""});
}

fs::path OperatorSource::FindPrebuilt(const Arguments& identity) const {
  const auto found = prebuilt_.empty() ? prebuilt_.end() : prebuilt_.find(PrebuiltKey(identity));
  return found != prebuilt_.end() && fs::exists(found->second) ? found->second : fs::path();
}

// Chips that compile the same sources share their binaries.
Arguments OperatorSource::HostIdentity(const Chip& chip) const {
  Arguments identity = {"host"};
  std::vector<OperatorFolder> folders = project_.dependencies;
  folders.push_back(project_);
  for (const OperatorFolder& folder : folders) {
    for (const fs::path& source : folder.HostSources(&chip))
      identity.push_back(source.lexically_relative(folder.folder));
  }
  return identity;
}

Arguments OperatorSource::SharedIdentity(const Operator& op, const Variant& variant) const {
  const KernelSettings settings = project_.SettingsFor(op.name, op.chip);
  return HostIdentity(op.chip) + BuildOf(op, variant) + settings.defines + Arguments{settings.source};
}

OperatorSource::Binary OperatorSource::PrebuiltOr(const Arguments& identity,
                                                  const std::function<fs::path()>& build) const try {
  const fs::path prebuilt = FindPrebuilt(identity);
  return {!prebuilt.empty() ? prebuilt : build(), PrebuiltKey(identity)};
} catch (const Error& error) {
  throw Error("{}{}", error.what(), project_.Doubts()).WithCode(error.CodeOr(0)).Because(error.TheCause());
}

OperatorSource::Binary OperatorSource::HostBinary(const Chip& chip) const {
  if (!Lists(chip)) {
    throw Error("{} does not run on {}; its OpDef lists {}", project_.folder.filename().string(), chip.name,
                fmt::join(Defined().chips, ", "))
        .WithCode(ACLNN_ERR_RUNTIME_ERROR);
  }
  const bool needsNoMore =
      project_.dependencies.empty() && project_.HostSources(&chip) == project_.HostSources(nullptr);
  return PrebuiltOr(HostIdentity(chip), [&] {
    return needsNoMore && !sharedHost_.empty() ? sharedHost_
                                               : LinkHost(project_, &chip, Defined().operators, CompilerOfHostCode());
  });
}

OperatorSource::Binary OperatorSource::KernelBinary(const Operator& op, const Variant& variant) const {
  return PrebuiltOr(IdentityOf(op, variant), [&] { return KernelBuilder(project_, op, debug_).Build(variant); });
}

OperatorSource::Binary OperatorSource::KernelsBinary(const Operator& op, const std::vector<Variant>& variants) const {
  return PrebuiltOr(SharedIdentity(op, variants.front()),
                    [&] { return KernelBuilder(project_, op, debug_).BuildTogether(variants); });
}

OperatorSource::Binary OperatorSource::LayerBinary() {
  return PrebuiltOr({"layer"}, [&] { return LinkLayer(project_, InnerPairs(), CompilerOfHostCode()); });
}

std::map<std::string, std::string> OperatorSource::InnerPairs() {
  std::map<std::string, std::string> files;
  for (const std::string& name : CallsInnerPair(project_) ? OperatorNames(ChipToUse()) : Arguments()) {
    const auto op = Find(name, ChipToUse());
    const AclnnSource pair = GenerateAclnn(*op, AclnnPair::Inner);
    for (const std::string& stem : HeaderStems(*op, project_.folder)) files["aclnnInner_" + stem + ".h"] = pair.header;
    files["aclnnInner" + name + ".cpp"] = "#include \"asctwin/acl/package_entry.h\"\n" + pair.definitions;
  }
  return files;
}

void* OperatorSource::LayerFunction(const char* name) {
  const std::lock_guard lock(mutex_);
  if (layer_ == nullptr) layer_ = OpenSharedLibrary(LayerBinary().path);
  void* function = layer_ != nullptr ? dlsym(layer_, name) : nullptr;
  if (function == nullptr) throw Error("cannot load it from op_api: {}", dlerror()).WithCode(ACLNN_ERR_INNER);
  return function;
}

// What was built for this processor comes first, then what was built for any, and only then the compiler.
Kernel OperatorSource::LoadKernel(const Operator& op, const Variant& variant) const {
  const auto entryIn = [](const fs::path& path, const std::string& symbol) {
    void* library = OpenSharedLibrary(path);
    return library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  };
  void* entry = nullptr;
  for (const bool portable : {false, true}) {
    Variant built = variant;
    built.portable = portable;
    for (const Arguments& identity : {SharedIdentity(op, built), IdentityOf(op, built)}) {
      const fs::path path = FindPrebuilt(identity);
      if (entry == nullptr && !path.empty()) entry = entryIn(path, KernelSymbol(variant));
    }
  }
  if (entry == nullptr && project_.hasCoverageHooks) NoteRecentVariant(project_.folder, op, variant);
  if (entry == nullptr) entry = entryIn(KernelBinary(op, variant).path, KernelSymbol(variant));
  if (entry == nullptr) throw Error("cannot load the kernel of {}: {}", op.name, dlerror());
  return {reinterpret_cast<void (*)(void*)>(entry), project_.SettingsFor(op.name, op.chip).autoSync.value_or(true)};
}

const HostLibrary& OperatorSource::Host(const Chip& chip) {
  const std::lock_guard lock(mutex_);
  const auto known = hosts_.find(chip.family);
  return known != hosts_.end() ? known->second
                               : hosts_.emplace(chip.family, HostLibrary(HostBinary(chip).path)).first->second;
}

Arguments OperatorSource::OperatorNames(const Chip& chip) {
  Arguments names;
  for (const auto& [name, definition] : Host(chip).Definitions()) {
    // A lone operator is listed either way, so that using it says which chips it has.
    if (ConfigFor(*definition, chip) != nullptr || Host(chip).Definitions().size() == 1) names.push_back(name);
  }
  return names;
}

Arguments OperatorSource::DefinedNames(const Chip& chip) {
  Arguments names;
  for (const auto& [name, definition] : Host(chip).Definitions()) names.push_back(name);
  return names;
}

bool OperatorSource::RunsOn(const std::string& name, const Chip& chip) {
  const ops::OpDef* definition = DefinitionOf(name, chip);
  return definition != nullptr && ConfigFor(*definition, chip) != nullptr;
}

const ops::OpDef* OperatorSource::DefinitionOf(const std::string& name, const Chip& chip) {
  const auto& definitions = Host(chip).Definitions();
  return definitions.contains(name) ? definitions.at(name) : nullptr;
}

std::shared_ptr<const Operator> OperatorSource::Find(const std::string& name, const Chip& chip) {
  const std::lock_guard lock(mutex_);
  auto& op = operators_[{name, &chip}];
  if (op) return op;
  const Arguments names = OperatorNames(chip);
  if (name.empty() ? names.size() != 1 : !Host(chip).Definitions().contains(name)) {
    throw Error("{} has the operators [{}] for {}; {}", project_.folder.string(), fmt::join(names, ", "), chip.family,
                name.empty() ? "choose one with --op" : "none is " + name);
  }
  if (!OverrideNote(chip).empty()) fmt::print(stderr, "asctwin: warning: {}\n", OverrideNote(chip));
  RequireTiling(project_, Host(chip), name.empty() ? names[0] : name);
  return op = std::make_shared<Operator>(Host(chip), name.empty() ? names[0] : name, chip,
                                         std::bind_front(&OperatorSource::LoadKernel, this));
}

std::shared_ptr<const Operator> OperatorSource::FindIfDefined(const std::string& name, const Chip& chip) {
  return Host(chip).Definitions().contains(name) ? Find(name, chip) : nullptr;
}

}  // namespace asctwin
