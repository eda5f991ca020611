#include "toolchain/operator_source.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "asctwin/acl/descriptors.h"
#include "device/error.h"
#include "device/settings.h"
#include "toolchain/compiler.h"
#include "toolchain/host_linker.h"
#include "toolchain/kernel_builder.h"

namespace asctwin {
namespace {

Arguments CompileHost(const Project& project, const Chip& chip, bool debug, const std::vector<fs::path>& sources,
                      const Arguments& projectFlags) {
  const Compiler& compiler = Compiler::Instance();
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
          const auto compileWith = [&](const Compiler& chosen) {
            const PreparedSource prepared(chosen, sources[i], chosen.HostFlags() + flags, {chip.architecture},
                                          DeviceBuild::Plain, output.parent_path());
            prepared.CompileTo(output);
            return prepared.inputs;
          };
          try {
            return compileWith(compiler);
          } catch (const Error&) {
            if (compiler.HostFallback() == nullptr) throw;
            return compileWith(*compiler.HostFallback());
          }
        });
  });
  return objects;
}

bool Lists(const Project& project, const Chip& chip) {
  return project.chips.empty() || std::any_of(project.chips.begin(), project.chips.end(), [&](const std::string& name) {
           return FindChip(name).family == chip.family;
         });
}

}  // namespace

OperatorSource::OperatorSource(Project project, bool debug, fs::path prebuilt, const Chip* builtFor)
    : project_(std::move(project)), debug_(debug), prebuilt_(std::move(prebuilt)), builtFor_(builtFor) {}

const Chip& OperatorSource::ChipToUse() const {
  if (const Chip* chosen = ChosenChip()) return *chosen;
  if (builtFor_ != nullptr) return *builtFor_;
  return Lists(project_, DefaultChip()) ? DefaultChip() : FindChip(project_.chips[0]);
}

OperatorSource::Binary OperatorSource::PrebuiltOr(const Arguments& identity,
                                                  const std::function<fs::path()>& build) const try {
  const std::string name = Digest(identity + Arguments{debug_ ? "debug" : ""}) + ".so";
  return {!prebuilt_.empty() && fs::exists(prebuilt_ / name) ? prebuilt_ / name : build(), name};
} catch (const Error& error) {
  throw Error("{}{}", error.what(), project_.MissingDependencyNote()).WithCode(error.CodeOr(0));
}

OperatorSource::Binary OperatorSource::HostBinary(const Chip& chip) const {
  if (!Lists(project_, chip)) {
    throw Error("{} does not run on {}; its OpDef lists {}", project_.folder.filename().string(), chip.name,
                fmt::join(project_.chips, ", "))
        .WithCode(ACLNN_ERR_RUNTIME_ERROR);
  }
  return PrebuiltOr({chip.BuildName()}, [&] {
    return LinkHost(project_, chip, std::bind_front(CompileHost, std::cref(project_), std::cref(chip), debug_));
  });
}

OperatorSource::Binary OperatorSource::KernelBinary(const Operator& op, const Variant& variant) const {
  return PrebuiltOr(IdentityOf(op, variant), [&] { return KernelBuilder(project_, op, debug_).Build(variant); });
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

std::shared_ptr<const Operator> OperatorSource::Find(const std::string& name, const Chip& chip) {
  const std::lock_guard lock(mutex_);
  auto& op = operators_[{name, &chip}];
  if (op) return op;
  const Arguments names = OperatorNames(chip);
  if (name.empty() ? names.size() != 1 : !Host(chip).Definitions().contains(name)) {
    throw Error("{} has the operators [{}] for {}; {}", project_.folder.string(), fmt::join(names, ", "), chip.family,
                name.empty() ? "choose one with --op" : "none is " + name);
  }
  RequireTiling(project_, Host(chip), name.empty() ? names[0] : name);
  return op = std::make_shared<Operator>(
             Host(chip), name.empty() ? names[0] : name, chip, [this](const Operator& self, const Variant& variant) {
               void* library = dlopen(KernelBinary(self, variant).path.c_str(), RTLD_NOW | RTLD_LOCAL);
               void* entry = library != nullptr ? dlsym(library, kKernelSymbol) : nullptr;
               if (entry == nullptr) throw Error("cannot load the kernel of {}: {}", self.name, dlerror());
               return Kernel{reinterpret_cast<void (*)(void*)>(entry),
                             project_.SettingsFor(self.name, self.chip).autoSync.value_or(true)};
             });
}

}  // namespace asctwin
