// Turns what Ascend C adds to C++ into plain C++. Lines keep their numbers.
#pragma once

#include <optional>

#include "device/chip.h"
#include "toolchain/device_code.h"
#include "toolchain/edits.h"

namespace asctwin {

enum class DeviceBuild {
  Plain,
  Checked,
  CheckedTwin,  // A checked build that will be linked beside the plain one.
};

struct LaunchOptions {
  const Architecture* architecture;
  bool autoSync = true;
};

struct RewriteOptions {
  LaunchOptions launches;
  DeviceBuild build;
  bool missesWideVectors;  // The compiler's instrumentation does.
  uint64_t sourceKey;      // Tells this source's launches from those of others.
};

// Empty if the original source will do.
std::optional<std::string> Rewrite(const DeviceCode& code, const RewriteOptions& options);

// The larger parts of it.
void RewriteKernelTypes(const DeviceCode& code, Edits& edits);
void RewriteLaunches(const DeviceCode& code, const RewriteOptions& options, Edits& edits);
void RewriteLocalVariables(const DeviceCode& code, Edits& edits);
void RewritePolling(const DeviceCode& code, bool scalarCodePolls, Edits& edits);
void RewriteVectorScopes(const DeviceCode& code, Edits& edits);
void RewriteWarpFunctions(const DeviceCode& code, bool signalsInStep, Edits& edits);

// The last token of the statement that starts at `at`, or `limit` if it does not parse.
size_t EndOfStatement(const Tokens& tokens, size_t at, size_t limit);
// The last token of the bracketed group or template arguments at `at`, or `at` itself.
size_t SkipGroup(const Tokens& tokens, size_t at);

bool ScalarCodeMayPollThreads(const DeviceCode& code);

// The name in OnChip of the memory that a keyword such as `__ubuf__` stands for.
std::optional<std::string_view> MemoryOfKeyword(std::string_view token);

}  // namespace asctwin
