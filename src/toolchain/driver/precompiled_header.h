// Most of the time for an operator's host source goes to asctwin's headers and the standard ones behind them.
#pragma once

#include "toolchain/driver/compiler.h"

namespace asctwin {

// Flags that have the compiler load those headers precompiled, for a source that read `inputs`. Empty where that cannot
// help.
Arguments PrecompiledHeaderFlags(const Compiler& compiler, const Arguments& flags, const std::set<fs::path>& inputs);

// Flags that have clang start with this preamble of a preprocessed source, precompiled.
Arguments PrecompiledPreambleFlags(const Compiler& compiler, const Arguments& flags, std::string_view preamble,
                                   const fs::path& cache);

}  // namespace asctwin
