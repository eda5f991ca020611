// Where packages get loaded: at a call of one of their aclnn functions, or when an operator is looked for by name.
#include <dlfcn.h>

#include "base/modules.h"
#include "framework/aclnn/aclnn.h"
#include "framework/aclnn/layer_call.h"
#include "framework/operator/catalog.h"
#include "packages/aclnn_interface.h"
#include "packages/package.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

struct OpenPackages {
  static OpenPackages& Instance() {
    static OpenPackages& packages = *new OpenPackages;
    return packages;
  }

  OperatorSource& In(const fs::path& folder) {
    auto& package = byFolder[folder];
    return package ? *package : *(package = OpenPackage(folder));
  }

  CompileMutex mutex;
  std::map<fs::path, std::unique_ptr<OperatorSource>> byFolder;
  std::map<std::pair<std::string, bool>, OperatorSource*> byOperator;
  // Not among those by folder, since another package may take this one's place while it is loaded.
  std::map<const void*, std::shared_ptr<OperatorSource>> byAnchor;
  std::map<fs::path, std::shared_ptr<OperatorSource>> attached;
};

std::shared_ptr<const Operator> FindByName(bool onlyBuiltIn, const std::string& name) {
  OpenPackages& packages = OpenPackages::Instance();
  std::unique_lock lock(packages.mutex);
  OperatorSource*& package = packages.byOperator[{name, onlyBuiltIn}];
  if (package == nullptr) {
    const fs::path folder = FindPackageWith(name, onlyBuiltIn);
    if (folder.empty()) return nullptr;
    package = &packages.In(folder);
  }
  lock.unlock();
  return package->Find(name, CurrentChip());
}

[[maybe_unused]] const bool kFinderIsSet = (SetOperatorFinder(std::bind_front(FindByName, false)), true);

OperatorSource& PackageAround(const void* anchor) {
  const std::lock_guard lock(OpenPackages::Instance().mutex);
  auto& package = OpenPackages::Instance().byAnchor[anchor];
  if (package) return *package;
  const fs::path library = FileMappedAt(anchor);
  if (const auto& attached = OpenPackages::Instance().attached; attached.contains(library))
    return *(package = attached.at(library));
  const fs::path folder = library.parent_path().parent_path().parent_path();
  if (!IsPackage(folder))
    throw Error("{} has been taken out of its package, which it needs", library.string())
        .WithCode(ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND);
  // Packages are told apart by address, so this one's must never be given to another.
  dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
  return *(package = OpenPackage(folder));
}

std::shared_ptr<const Operator> OperatorAround(const void* anchor, const char* name) {
  if (anchor == nullptr) return NotNull(LayerCall::Current(), "the calling layer").findInPackage(name);
  OperatorSource& package = PackageAround(anchor);
  return package.Find(name, package.ChipToUse());
}

OperatorSource& BuiltInPackage(const char* name) {
  const fs::path folder = BuiltInFolder() / name;
  OpenPackages& packages = OpenPackages::Instance();
  const std::lock_guard lock(packages.mutex);
  if (!packages.byFolder[folder] && !IsPackage(folder)) {
    throw Error("there is no package {}; in a checkout, `make setup` builds the operator library", folder.string())
        .WithCode(ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND);
  }
  return packages.In(folder);
}

aclnnStatus CallLayer(OperatorSource& package, const Chip& chip, const OperatorFinder& find,
                      const AscTwinRawArguments& arguments) {
  return LayerCall{CurrentCall(), chip, find}.Run(package.LayerFunction(CurrentCall().name), arguments);
}

template <class Body>
aclnnStatus Forward(ApiCall call, Body body) {
  aclnnStatus status = ACLNN_SUCCESS;
  const aclnnStatus failure = Guard(call, ACLNN_ERR_INNER, [&] { status = body(); });
  return failure != ACLNN_SUCCESS ? failure : status;
}

}  // namespace

void AttachSource(const fs::path& library, std::shared_ptr<OperatorSource> source) {
  const std::lock_guard lock(OpenPackages::Instance().mutex);
  OpenPackages::Instance().attached[fs::canonical(library)] = std::move(source);
}

}  // namespace asctwin

using namespace asctwin;

aclnnStatus asctwinForwardV1(const void* anchor, const char* api, const void* caller,
                             const AscTwinRawArguments* arguments) {
  return Forward({api, caller}, [&] {
    OperatorSource& package = PackageAround(anchor);
    const Chip& chip = package.ChipToUse();
    const auto find = [&](const std::string& name) { return package.FindIfDefined(name, chip); };
    return CallLayer(package, chip, find, *arguments);
  });
}

aclnnStatus asctwinForwardToBuiltIn(const char* package, const char* api, const void* caller,
                                    const AscTwinRawArguments* arguments) {
  return Forward({api, caller}, [&] {
    // The library counts as one package, so a user's operator never takes the place of one that it launches.
    return CallLayer(BuiltInPackage(package), CurrentChip(), std::bind_front(FindByName, true), *arguments);
  });
}

aclnnStatus asctwinPrepareV1(const void* anchor, const char* api, const void* caller, const char* operatorName,
                             uint32_t version, const AscTwinArgument* arguments, size_t count, uint64_t* workspaceSize,
                             aclOpExecutor** executor) {
  return Guard({api, caller}, ACLNN_ERR_PARAM_INVALID, [&] {
    if (executor != nullptr) *executor = nullptr;
    PrepareAclnn(OperatorAround(anchor, operatorName), version, {arguments, count}, workspaceSize, executor);
  });
}
