// Decides what goes into a project's host library, and links it.
#pragma once

#include <functional>

#include "framework/operator/operator.h"
#include "toolchain/project/project.h"

namespace asctwin {

// Gives an object file for each source.
using HostCompiler = std::function<Arguments(const std::vector<fs::path>& sources, const Arguments& flags)>;

Arguments IncludeFlags(const std::vector<fs::path>& folders, const char* flag = "-I");
// Into a program, or a shared library that lacks no symbol.
void Link(const Arguments& inputs, const fs::path& output);
void Archive(const Arguments& objects, const fs::path& archive);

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
