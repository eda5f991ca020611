// What the parts of asctwin._native share. python/asctwin/_native.pyi declares the module.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "python/direct_call.h"

namespace asctwin {

namespace nb = nanobind;

// Compilers and paths need not speak UTF-8.
nb::str Text(std::string_view bytes);
// The failure, and the findings as JSON and as texts.
nb::tuple ToPython(const DirectResult& result);

void BindKernels(nb::module_& module);
void BindMatmulTiling(nb::module_& module);

}  // namespace asctwin
