// From the blocks that base/coverage.h has seen to the lines of the user's code.
#pragma once

#include <map>
#include <set>

#include "base/files.h"

namespace asctwin {

// The linker must keep a library's relocations, since they say where all of its blocks start.
constexpr const char* kKeepRelocations = "-Wl,--emit-relocs";

// By file, each line that has code in the library, and whether any of that code lies in a block that was reached.
// `reached` holds the blocks' addresses as the library's file has them.
std::map<std::string, std::map<int, bool>> CoveredLines(const fs::path& library, const std::set<uint64_t>& reached);

}  // namespace asctwin
