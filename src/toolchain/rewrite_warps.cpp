// Brings lanes that have branched apart together again. The device lets those go first whose warp operation comes
// first in the source, which is only right within one function and one turn of a loop.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

using Names = std::set<std::string_view>;

bool IsWarpOperation(const Tokens& tokens, size_t at) {
  static const Names functions = {"asc_activemask", "asc_ballot",        "asc_any",
                                  "asc_all",        "asc_reduce_add",    "asc_reduce_max",
                                  "asc_reduce_min", "coalesced_threads", "binary_partition"};
  static const Names ofGroups = {"shfl", "shfl_up", "shfl_down", "shfl_xor", "ballot", "any", "all", "sync"};
  const std::string_view name = tokens[at];
  if (tokens[at + 1] != "(" && tokens[at + 1] != "<") return false;
  if (tokens[at - 1] == "." || tokens[at - 1] == "->") return ofGroups.contains(name);
  return functions.contains(name) || name.starts_with("asc_shfl") || name == "WarpActiveMask" ||
         (name.starts_with("Warp") && name.ends_with("Sync"));
}

// Which functions lead to a warp operation. They are known by name alone, and taking too many does no harm.
class WarpCalls {
 public:
  explicit WarpCalls(const DeviceCode& code) : tokens_(code.tokens) {
    for (size_t known = kNoToken; known != meeting_.size() + branching_.size();) {
      known = meeting_.size() + branching_.size();
      for (const DeviceFunction& function : code.functions) {
        if (function.hasThreads || !Meets(function.body, function.end)) continue;
        meeting_.insert(function.name);
        if (Branches(function.body, function.end)) branching_.insert(function.name);
      }
    }
  }

  bool Meets(size_t first, size_t end) const {
    for (size_t at = first; at < end; ++at) {
      if (IsWarpOperation(tokens_, at) || meeting_.contains(tokens_[at])) return true;
    }
    return false;
  }

  bool Branches(size_t first, size_t end) const {
    static const Names keywords = {"if", "switch", "for", "while", "?"};
    for (size_t at = first; at < end; ++at) {
      const std::string_view token = tokens_[at];
      const bool shortCircuits = (token == "&" || token == "|") && tokens_[at + 1] == token;
      if (shortCircuits || keywords.contains(token) || branching_.contains(token)) return true;
    }
    return false;
  }

 private:
  const Tokens& tokens_;
  Names meeting_;
  Names branching_;
};

// An inlined operation also has the place of its caller. A function that other sources may call stays as it is.
void ForceInlining(const DeviceCode& code, const DeviceFunction& function, Edits& edits) {
  const auto says = [&](std::string_view word) { return code.Mentions(function.start, function.body, word); };
  if (function.isKernel || function.hasThreads || says("noinline") || says("__noinline__") ||
      code.Mentions(function.body, function.end, function.name))
    return;
  if (says("inline") || says("static") || says("template"))
    edits.Before(code.tokens[function.keyword],
                 says("inline") ? "__attribute__((always_inline)) " : "inline __attribute__((always_inline)) ");
}

void EndTurnsTogether(const Tokens& tokens, const DeviceFunction& function, const WarpCalls& calls, Edits& edits) {
  for (size_t at = function.body; at < function.end; ++at) {
    if (tokens[at] != "for" && tokens[at] != "while" && tokens[at] != "do") continue;
    const size_t body = (tokens[at] == "do" ? at : std::min(Closing(tokens, at + 1), function.end)) + 1;
    const size_t end = EndOfStatement(tokens, body, function.end);
    if (end == function.end || !calls.Meets(body, end) || !calls.Branches(body, end)) continue;
    edits.After(tokens[body - 1], fmt::format(" {{ const ::asctwin::TurnOfWarp asctwinTurn{}; ", at));
    edits.After(tokens[end], " }");
  }
}

// The lanes then all see one value of a volatile word, and have all done their part when one of them passes a fence.
void SignalInStep(const DeviceCode& code, const DeviceFunction& function, Edits& edits) {
  static const Names compound = {"if", "else", "for", "while", "do", "switch", "case", "default"};
  const Tokens& tokens = code.tokens;
  for (size_t at = function.body + 1; at < function.end; ++at) {
    if (tokens[at] == "(") at = std::min(Closing(tokens, at), function.end);
    if (StartOfStatement(tokens, at) != at || compound.contains(tokens[at]) ||
        !(IsWord(tokens[at]) || tokens[at] == "*"))
      continue;
    const size_t end = EndOfStatement(tokens, at, function.end);
    const auto has = [&](std::string_view word) { return code.Mentions(at, end, word); };
    if (has("volatile") || has("asc_threadfence") || has("asc_threadfence_block")) {
      edits.Before(tokens[at], "::asctwin::RejoinWarp(); ");
      edits.After(tokens[end], " ::asctwin::RejoinWarp();");
    }
    at = end;
  }
}

}  // namespace

void RewriteWarpFunctions(const DeviceCode& code, bool signalsInStep, Edits& edits) {
  const WarpCalls calls(code);
  for (const DeviceFunction& function : code.functions) {
    if (!calls.Meets(function.body, function.end)) continue;
    ForceInlining(code, function, edits);
    EndTurnsTogether(code.tokens, function, calls, edits);
    if (signalsInStep) SignalInStep(code, function, edits);
  }
}

}  // namespace asctwin
