#include "packages/aclnn_interface.h"

#include "toolchain/build/aclnn_generator.h"
#include "toolchain/driver/compiler.h"

namespace asctwin {

AclnnInterface::AclnnInterface(const Project& project, const std::vector<std::shared_ptr<const Operator>>& operators,
                               const AclnnLayer& layer)
    : definitions_(R"(#include "asctwin/acl/forwarding.h"
#include "asctwin/acl/package_entry.h"
static const char kAnchor = 0;
)") {
  for (const std::string& function : layer.functions) {
    definitions_ += fmt::format("ASCTWIN_FORWARD({}, asctwinForwardV1, &kAnchor)\n", function);
    if (!function.ends_with("GetWorkspaceSize")) functions_.push_back(function);
  }
  for (const auto& op : operators) {
    const AclnnSource aclnn = GenerateAclnn(*op);
    if (std::find_first_of(layer.functions.begin(), layer.functions.end(), aclnn.functions.begin(),
                           aclnn.functions.end()) != layer.functions.end())
      continue;
    for (const std::string& stem : HeaderStems(*op, project.folder)) {
      headers_["aclnn_" + stem + ".h"] = aclnn.header;
      for (size_t version = 1; version < aclnn.functions.size(); ++version)
        headers_.try_emplace(fmt::format("aclnn_{}_v{}.h", stem, version), aclnn.header);
    }
    definitions_ += aclnn.definitions;
    functions_.push_back("aclnn" + op->name);
  }
  for (const auto& [name, file] : layer.headers)
    headers_[name] = ReadFile(file) + (headers_.contains(name) ? "\n" + headers_[name] : "");
}

void AclnnInterface::WriteHeaders(const fs::path& folder) const {
  fs::create_directories(folder / "aclnnop");
  for (const auto& [name, text] : headers_) {
    WriteFile(folder / name, text);
    WriteFile(folder / "aclnnop" / name, fmt::format("#include \"../{}\"\n", name));
  }
}

void AclnnInterface::Link(const fs::path& library, const fs::path& scratch, const Arguments& objects) const {
  WriteFile(scratch / "aclnn.cpp", definitions_);
  const Compiler& compiler = Compiler::ForHost();
  compiler.Run(compiler.HostFlags() + Arguments{"-O1", "-shared", scratch / "aclnn.cpp", "-o", library} + objects +
               LinkFlags());
}

Arguments AclnnInterface::Identity() const {
  Arguments identity = {definitions_};
  for (const auto& [name, text] : headers_) identity += {name, text};
  return identity;
}

fs::path BuildLooseInterface(const std::shared_ptr<OperatorSource>& source, const Chip& chip, const fs::path& example) {
  const Project& project = source->TheProject();
  std::vector<std::shared_ptr<const Operator>> operators;
  for (const std::string& name : source->OperatorNames(chip)) operators.push_back(source->Find(name, chip));
  const AclnnInterface interface(
      project, operators, project.layerCode.empty() ? AclnnLayer() : ReadLayer(project, source->LayerBinary().path));

  const Compiler& compiler = Compiler::ForHost();
  const Arguments recipe = Arguments{"loose interface", compiler.Identity(), example} + interface.Identity();
  fs::path library = Cached(recipe, "interface.so", [&](const fs::path& output) {
    const fs::path scratch = output.parent_path();
    Arguments objects = {"-Wl,-Bsymbolic,-z,defs"};
    Inputs inputs;
    if (!example.empty()) {
      interface.WriteHeaders(scratch / "include");
      const Arguments flags = compiler.HostFlags() + Arguments{"-std=c++17", "-w", "-g1", "-I", scratch / "include"} +
                              IncludeFlags(project.LayerIncludes(), "-idirafter");
      inputs = compiler.InputsOf(compiler.Preprocess(example, flags, scratch), flags);
      compiler.Run(flags + Arguments{"-c", example, "-o", objects.emplace_back(scratch / "example.o")});
    }
    interface.Link(output, scratch, objects);
    return inputs;
  });
  AttachSource(library, source);
  return library;
}

}  // namespace asctwin
