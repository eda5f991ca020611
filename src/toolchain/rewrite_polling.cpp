// Lets code that polls a volatile word take turns with whoever is to change it.
#include <algorithm>

#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

// Whether a `for` goes over a range, or steps a counter that its condition tests. Those are left free to be vectorised.
bool EndsByItself(const Tokens& tokens, size_t open, size_t close) {
  std::vector<size_t> semicolons;
  for (size_t at = open + 1, depth = 0; at < close; depth += Nesting(tokens[at++])) {
    if (depth == 0 && tokens[at] == ";") semicolons.push_back(at);
  }
  if (semicolons.size() < 2) return true;
  const auto isTested = [&](std::string_view name) {
    return IsWord(name) && std::find(&tokens[semicolons[0]], &tokens[semicolons[1]], name) != &tokens[semicolons[1]];
  };
  for (size_t at = semicolons[1] + 1; at + 1 < close; ++at) {
    const bool steps =
        (tokens[at] == "+" || tokens[at] == "-") && (tokens[at + 1] == tokens[at] || tokens[at + 1] == "=");
    if (steps && (isTested(tokens[at - 1]) || (tokens[at + 1] != "=" && isTested(tokens[at + 2])))) return true;
  }
  return false;
}

// Threads and cores only take turns when asked to, so a loop that may poll a volatile flag must ask.
void LetLoopsGiveWay(const Tokens& tokens, const DeviceFunction& function, Edits& edits) {
  for (size_t at = function.body; at < function.end; ++at) {
    if ((tokens[at] != "while" && tokens[at] != "for") || tokens[at + 1] != "(") continue;
    const size_t close = Closing(tokens, at + 1);
    if (tokens[at] == "for" && !EndsByItself(tokens, at + 1, close))
      edits.Before(tokens[close], tokens[close - 1] == ";" ? "::asctwin::CountTurn()" : ", ::asctwin::CountTurn()");
    size_t afterName = at + 2;
    while (IsWord(tokens[afterName]) || tokens[afterName] == "*" || tokens[afterName] == "&" ||
           tokens[afterName] == "::")
      ++afterName;
    const bool declares = afterName > at + 3 && tokens[afterName] == "=" && tokens[afterName + 1] != "=";
    if (tokens[at] == "while" && !declares) edits.After(tokens[at + 1], "::asctwin::CountTurn(), ");
  }
}

// Register code must wait for paused threads as other work of pipe V does, but never calls the device.
void RunThreadsBesideScalarCode(const DeviceCode& code, const DeviceFunction& function, Edits& edits) {
  const Tokens& tokens = code.tokens;
  if (function.isKernel && !function.hasThreads) edits.After(tokens[function.body], " ::asctwin::LetThreadsPause();");
  if (code.Mentions(function.start, function.body, "__simd_vf__"))
    edits.After(tokens[function.body], " ::asctwin::FinishThreads();");
  for (size_t at = function.body; at < function.end; ++at) {
    if (tokens[at] == "asctwinScope") edits.After(tokens[at + 1], " ::asctwin::FinishThreads(),");
  }
}

}  // namespace

// The scalar unit goes on beside a SIMT function, and the two can signal through volatile words of the UB.
bool ScalarCodeMayPollThreads(const DeviceCode& code) {
  const Tokens& tokens = code.tokens;
  if (!code.UserMentions("__simt_vf__")) return false;
  bool hasFlags = false;
  bool hasLoop = false;
  for (size_t at = 2; at + 3 < tokens.size(); ++at) {
    hasFlags |= tokens[at] == "volatile" && code.Mentions(at - 2, at + 3, "__ubuf__") && code.IsUsers(at);
    if (tokens[at] != "while" && (tokens[at] != "for" || tokens[at + 2] != ";" || tokens[at + 3] != ";")) continue;
    const DeviceFunction* function = code.FunctionAround(at);
    hasLoop |= function != nullptr && !function->hasThreads &&
               !code.Mentions(function->start, function->body, "__simt_callee__");
  }
  return hasFlags && hasLoop;
}

void RewritePolling(const DeviceCode& code, bool scalarCodePolls, Edits& edits) {
  if (!code.UserMentions("volatile")) return;
  for (const DeviceFunction& function : code.functions) {
    if (!function.HasBody()) continue;
    if (scalarCodePolls) RunThreadsBesideScalarCode(code, function, edits);
    LetLoopsGiveWay(code.tokens, function, edits);
  }
}

}  // namespace asctwin
