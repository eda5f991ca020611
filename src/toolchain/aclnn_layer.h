// A project's hand-written aclnn layer: the code in its op_api folder.
#pragma once

#include "toolchain/project.h"

namespace asctwin {

// What a package needs in order to pass calls on to the layer.
struct AclnnLayer {
  Arguments functions;
  // By the names that they have in the package.
  std::map<std::string, fs::path> headers;
};

AclnnLayer ReadLayer(const Project& project, const fs::path& library);

// Whether the compiler's complaint may be asctwin's fault, and not the layer's.
bool NeedsMoreThanAsctwinHas(const Project& project, std::string_view complaint);
// The line of it that says most.
std::string FirstError(const std::string& complaint);

}  // namespace asctwin
