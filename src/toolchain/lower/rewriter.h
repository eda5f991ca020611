// Turns what Ascend C adds to C++ into plain C++. Lines keep their numbers.
#pragma once

#include <optional>

#include "chip/chip.h"
#include "toolchain/lower/device_code.h"
#include "toolchain/lower/edits.h"

namespace asctwin {

struct LaunchOptions {
  const Architecture* architecture;
  bool autoSync = true;
  // For ascendc_library: each kernel gets an `aclrtlaunch_` function. Its workspace, if it has one, is this far from
  // the end of its parameters, where 1 is the last.
  bool hasLaunchFunctions = false;
  size_t workspaceFromEnd = 0;
};

struct RewriteOptions {
  LaunchOptions launches;
  bool isChecked = false;
  bool isTwin = false;             // It will be linked beside the source's first build.
  uint64_t sourceKey = 0;          // Tells this source's kernels from those of others.
  std::string renamedKernel = {};  // The kernel of this name gets kRenamedKernelSuffix, but not in its findings.
  bool isRespelled = false;        // The text is no longer what the preprocessor gave.
};

constexpr const char* kRenamedKernelSuffix = "AscTwinEntry";

struct Rewritten {
  std::string withKeywords;
  std::string text;  // Empty if the passes in toolchain/ast must finish the rewriting.
};

// Does all that the tokens alone decide. The result is empty if the original source will do.
std::optional<Rewritten> Rewrite(const DeviceCode& code, const RewriteOptions& options);

// Turns the attributes `[aicore]` and `[host, aicore]` into the keyword. False if there are none.
bool RespellAttributes(std::string& preprocessed);

// Whether the rewritten source would need rewritten.h before the place, if any, where it includes that.
bool LacksSupport(const DeviceCode& code);

// These are the larger steps of Rewrite.
size_t FirstLaunch(const DeviceCode& code);
void RewriteLaunches(const DeviceCode& code, const RewriteOptions& options, Edits& edits);
void RewriteVectorScopes(const DeviceCode& code, Edits& edits);
void WatchLocalArrays(const DeviceCode& code, Edits& edits);
void RemoveKeywords(const Tokens& tokens, Edits& edits);

}  // namespace asctwin
