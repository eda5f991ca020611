// A project's hand-written aclnn layer: the code in its op_api folder.
#pragma once

#include "base/error.h"
#include "toolchain/build/host_linker.h"

namespace asctwin {

// What a package needs in order to pass calls on to the layer.
struct AclnnLayer {
  Arguments functions;
  // By the names that they have in the package.
  std::map<std::string, fs::path> headers;
  // The vendor's l0op functions that it uses and asctwin lacks. A call that reaches one fails.
  std::set<std::string> missingFunctions;
};

// The code of op_api, with what it needs of other operators' layers. Its calls of its own functions stay within it,
// whatever else has those names. `generated` has further headers and sources, by name.
fs::path LinkLayer(const Project& project, const std::map<std::string, std::string>& generated,
                   const HostCompiler& compile);

// Where the generated files are written.
fs::path GeneratedFolder();

// Whether the layer leaves the launch to a generated pair, which the vendor's build names aclnnInnerX.
bool CallsInnerPair(const Project& project);

AclnnLayer ReadLayer(const Project& project, const fs::path& library);

// For the commands that can do without the layer: the compiler's complaint, and how to leave the layer out.
Error LayerFailure(const Error& cause);

}  // namespace asctwin
