// Programs with host and device code: `asctwin run` and `asctwin cc`.
#pragma once

#include "toolchain/driver/compiler.h"
#include "toolchain/driver/device_source.h"

namespace asctwin {

// The packages of ASCEND_CUSTOM_OPP_PATH, in order of precedence.
std::vector<fs::path> CustomPackages();

// Compiles and links, or finds in the cache. Warnings go to stderr.
fs::path BuildProgram(const std::vector<fs::path>& sources, const Arguments& flags, const LaunchOptions& options,
                      Checking checking, bool debug);

// Which sources may hold kernels: any, or as with the vendor's compiler only `.asc` files and those after `-x asc`.
enum class Driver { Cc, Bisheng };

// The flags with which clangd can read each source of such a command line.
std::map<fs::path, Arguments> EditorFlags(const Arguments& arguments, Driver driver);

// Does what g++ would with these arguments, and returns the compiler's exit status. Objects with device code get both
// of its builds.
int DriveCompiler(const Arguments& arguments, Driver driver);

}  // namespace asctwin
