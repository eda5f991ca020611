// Decides what goes into a project's host library, and links it.
#pragma once

#include "framework/operator/operator.h"
#include "toolchain/build/symbol_search.h"
#include "toolchain/project/project.h"

namespace asctwin {

// Into a program, or a shared library that lacks no symbol. An Error ends with `note`.
void Link(const Arguments& inputs, const fs::path& output, const std::string& note);

// What the project's host library and kernels need beyond LinkFlags.
Arguments LinkFlagsOf(const Project& project);

// The project's own sources, and of its dependencies' only those that it needs: the ones that register something for
// `operators`, and the ones that define what is otherwise undefined. The rest need not even compile. A null chip
// leaves out the sources that are for one chip, which is enough to read the OpDefs.
//
// With `tests`, which are objects and libraries, the result is a program and not a library.
fs::path LinkHost(const Project& project, const Chip* chip, const Arguments& operators, const HostCompiler& compile,
                  const Arguments& tests = {});

// An Error if the operator has no tiling function, and a missing dependency may be why.
void RequireTiling(const Project& project, const HostLibrary& library, const std::string& operatorName);

}  // namespace asctwin
