// Turns each `kernel<<<shape>>>` into an object that launches when it is called.
#include <fmt/core.h>

#include <algorithm>

#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

bool IsTriple(const Tokens& tokens, size_t at, std::string_view bracket) {
  return at + 2 < tokens.size() && tokens[at] == bracket && tokens[at + 1] == bracket && tokens[at + 2] == bracket &&
         tokens[at + 2].data() == tokens[at].data() + 2;
}

// The bracket that the one at `close` closes. Angle brackets only count outside the other kinds.
size_t Opening(const Tokens& tokens, size_t close) {
  int depth = 0;
  int angles = 0;
  for (size_t at = close + 1; at-- > 0;) {
    depth -= Nesting(tokens[at]);
    if (depth == 0) angles += tokens[at] == ">" ? 1 : tokens[at] == "<" ? -1 : 0;
    if (depth == 0 && angles == 0) return at;
    if (depth < 0) break;
  }
  return kNoToken;
}

// The first token of the expression that ends just before `end`, such as `ns::kernel<T, 2>` or `table[i]`.
size_t StartOfCallee(const Tokens& tokens, size_t end) {
  const auto isName = [&](size_t at) {
    return IsWord(tokens[at]) && tokens[at] != "return" && tokens[at] != "else" && tokens[at] != "do";
  };
  for (size_t start = end; start > 0 && start != kNoToken;) {
    const std::string_view last = tokens[start - 1];
    if (last == ")") return Opening(tokens, start - 1);
    if (last == ">" || last == "]") {
      start = Opening(tokens, start - 1);
      continue;
    }
    if (!isName(--start)) return kNoToken;
    if (start > 0 && tokens[start - 1] == "template") --start;
    if (start == 0 || (tokens[start - 1] != "::" && tokens[start - 1] != "." && tokens[start - 1] != "->"))
      return start;
    if (--start == 0 || !(isName(start - 1) || tokens[start - 1] == ">" || tokens[start - 1] == "]")) return start;
  }
  return kNoToken;
}

size_t EndOfShape(const Tokens& tokens, size_t at) {
  for (int depth = 0; at + 3 < tokens.size() && depth >= 0; depth += Nesting(tokens[at++])) {
    if (depth == 0 && tokens[at] == ";") break;
    if (depth == 0 && IsTriple(tokens, at, ">") && tokens[at + 3] == "(") return at;
  }
  return kNoToken;
}

// Whether the callee is a kernel that does not say which core it is for. A pointer may be any kernel of the source.
bool MayHaveThreads(const DeviceCode& code, size_t end) {
  const size_t afterName = code.tokens[end - 1] == ">" ? Opening(code.tokens, end - 1) : end;
  const auto isCallee = [&](const DeviceFunction& function) {
    return function.isKernel && function.name == code.tokens[afterName - 1];
  };
  const bool isNamed = std::any_of(code.functions.begin(), code.functions.end(), isCallee);
  return std::any_of(code.functions.begin(), code.functions.end(), [&](const DeviceFunction& function) {
    return function.isKernel && function.hasThreads && (!isNamed || isCallee(function));
  });
}

}  // namespace

void RewriteLaunches(const DeviceCode& code, const RewriteOptions& options, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const Architecture& architecture = *options.launches.architecture;
  uint64_t number = options.sourceKey;
  for (size_t at = 1, done = 0; at < tokens.size(); ++at) {
    if (!IsTriple(tokens, at, "<") || tokens[at - 1] == "operator") continue;
    const size_t start = StartOfCallee(tokens, at);
    const size_t end = EndOfShape(tokens, at + 3);
    // What is not a launch is left for the compiler to explain.
    if (start == kNoToken || end == kNoToken || start < done) continue;

    edits.Before(
        tokens[start],
        fmt::format("::asctwin::LaunchSite<{}, {}, {}, ::asctwin::LaunchKey({}ULL, __PRETTY_FUNCTION__)>::With("
                    "[&](auto asctwinTake) -> decltype(asctwinTake({})) {{ return {{}}; }}, "
                    "[&](auto&... asctwinArguments) {{ ",
                    architecture.number, options.launches.autoSync,
                    architecture.HasVectorRegisters() && MayHaveThreads(code, at), number += 1 << 8,
                    OnOneLine(tokens, start, at)));
    edits.Replace({tokens[at].data(), 3}, "(asctwinArguments...); }, ");
    edits.Replace({tokens[end].data(), 3}, ")");
    at = done = end + 2;
  }
}

}  // namespace asctwin
