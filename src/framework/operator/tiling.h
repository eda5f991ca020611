// Runs an operator's tiling function.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framework/operator/call.h"

namespace asctwin {

// What the operator's tiling function decided.
struct Tiling {
  std::vector<std::byte> data;
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint64_t workspaceBytes = 0;    // With the system's part.
  uint32_t localMemoryBytes = 0;  // The UB that the kernel keeps from the SIMT cache. 0 if tiling did not say.
  bool initializesOutputs = false;
  bool asksForBatchMode = false;
  // These two are only found while checking.
  std::vector<size_t> unsetFields;     // The offsets in `data` at which they start.
  std::optional<std::string> failure;  // An error of the checker's, which fails the launch.
};

// The checker runs tiling a second time, on fields that start with this byte in place of 0. Those that keep it are
// never set. It is small, since tiling may count or index with a field that it takes to be 0.
constexpr std::byte kUnsetMark{1};

Tiling RunTiling(const Operator& op, const Call& call);

// For a call whose outputs are all empty, which launches nothing. A graph or a hand-written layer may still have it
// tiled, so the checker reports a crash. Gives the text of an error that must fail the call.
std::optional<std::string> CheckTilingOfEmptyCall(const Operator& op, const Call& call);

}  // namespace asctwin
