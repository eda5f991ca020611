// A project's hand-written aclnn layer: the code in its op_api folder.
#pragma once

#include "toolchain/host_linker.h"

namespace asctwin {

// What a package needs in order to pass calls on to the layer.
struct AclnnLayer {
  Arguments functions;
  // By the names that they have in the package.
  std::map<std::string, fs::path> headers;
  // Those that it uses and nothing defines. A call that reaches one fails.
  std::set<std::string> missingFunctions;
};

// The code of op_api, with what it needs of other operators' layers. Its calls of its own functions stay within it,
// whatever else has those names.
fs::path LinkLayer(const Project& project, const HostCompiler& compile);

AclnnLayer ReadLayer(const Project& project, const fs::path& library);

// Whether the compiler's complaint may be asctwin's fault, and not the layer's.
bool NeedsMoreThanAsctwinHas(const Project& project, std::string_view complaint);
// The line of it that says most, and the one that names a missing API.
std::string FirstError(const std::string& complaint);

}  // namespace asctwin
