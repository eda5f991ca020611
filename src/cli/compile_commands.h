// `asctwin compile-commands`, which tells clangd and other editors how to read Ascend C.
#pragma once

#include "cli/commands.h"

namespace asctwin {

// Each of the sources is an operator project, a program's file, or a folder that CMake has configured. Among an
// operator's combinations it takes the first that has `type`, if that is given.
int CompileCommandsCommand(const Options& options, const std::string& type);

}  // namespace asctwin
