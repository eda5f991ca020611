// Splits each kernel into its code and a stub that launches that, and says what the text tells of its cores.
#pragma once

#include <map>

#include "toolchain/lower/rewriter.h"

namespace asctwin {

// The struct within a stub whose one function is the kernel's code.
constexpr std::string_view kKernelHolder = "AscTwinKernel";

void RewriteKernels(const DeviceCode& code, const RewriteOptions& options, Edits& edits);

// The text of `aclrtlaunch_NAME.h` for each kernel that has such a function, by the header's name.
std::map<std::string, std::string> LaunchHeaders(const DeviceCode& code);

// These only decide which builds are worth compiling, so a wrong yes costs time and nothing else.
struct CoreHints {
  explicit CoreHints(const DeviceCode& code);

  bool mayUseAic = false;         // A kernel states a type with an AIC, or the source names an API of the cube unit.
  bool readsCoreType = false;     // It names g_coreType, itself or through a macro such as ASCEND_IS_AIC.
  bool exportsFunctions = false;  // Other sources may call its device functions.
  bool importsFunctions = false;  // It may call those of other sources.
};

}  // namespace asctwin
