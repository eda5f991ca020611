// A project whose CMake files have been run, so that it need not keep to any layout.
#pragma once

#include "toolchain/project/project.h"

namespace asctwin {

struct ListedProject {
  Project project;
  Arguments chips;  // As ASCEND_COMPUTE_UNIT names them.
};

// Reads the notes of share/cmake/ASC.
ListedProject ReadListedProject(const fs::path& file);

}  // namespace asctwin
