// A project whose CMake files have been run, so that it need not keep to any layout.
#pragma once

#include "toolchain/project.h"

namespace asctwin {

struct ListedProject {
  Project project;
  // To build for, one of each architecture. Empty if the project does not say.
  std::vector<const Chip*> chips;
  Arguments unknownChips;
};

// Reads what share/cmake/ASC wrote: on each line the name of a call and its words, as a CMake list.
ListedProject ReadListedProject(const fs::path& file);

}  // namespace asctwin
