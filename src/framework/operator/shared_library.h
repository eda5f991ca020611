#pragma once

#include <filesystem>

namespace asctwin {

// As dlopen, but gives the file that is at `path` now, even if the process has loaded another from there before.
void* OpenSharedLibrary(const std::filesystem::path& path);

}  // namespace asctwin
