#pragma once

#include "base/files.h"

namespace asctwin {

// Writes a working operator project, whose operator is named after the folder. Returns that name.
std::string WriteNewProject(const fs::path& folder);

}  // namespace asctwin
