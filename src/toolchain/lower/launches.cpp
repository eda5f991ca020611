// Turns `callee<<<shape>>>(arguments)` into `(StatedLaunch(shape), callee(arguments))`.
#include <fmt/format.h>

#include <algorithm>

#include "toolchain/lower/rewriter.h"

namespace asctwin {
namespace {

bool Touch(const Tokens& tokens, size_t at) {
  return at + 1 < tokens.size() && tokens[at].end() == tokens[at + 1].data();
}

bool IsTriple(const Tokens& tokens, size_t at, std::string_view bracket) {
  return at + 2 < tokens.size() && tokens[at] == bracket && tokens[at + 1] == bracket && tokens[at + 2] == bracket &&
         Touch(tokens, at) && Touch(tokens, at + 1);
}

bool StartsShape(const Tokens& tokens, size_t at) {
  return at > 0 && IsTriple(tokens, at, "<") && tokens[at - 1] != "operator";
}

bool IsName(std::string_view token) {
  static constexpr std::string_view kKeywords[] = {"if", "for", "while", "switch", "return", "else", "do", "constexpr"};
  return IsWord(token) && std::ranges::count(kKeywords, token) == 0;
}

// The bracket that the one at `close` closes.
size_t Opening(const Tokens& tokens, size_t close) {
  int depth = 0;
  for (size_t at = close + 1; at-- > 0;) {
    if ((depth -= Nesting(tokens[at])) == 0) return at;
  }
  return kNoToken;
}

// Where the template arguments start that end at `close`. Only look-up could tell the two `<` of `k<N < 4>` apart, so
// the one after a kernel's name wins, and otherwise the nearest.
size_t OpeningAngle(const DeviceCode& code, size_t close) {
  const Tokens& tokens = code.tokens;
  size_t nearest = kNoToken;
  for (size_t at = close, unopened = 1; at-- > 1 && tokens[at] != ";" && Nesting(tokens[at]) <= 0;) {
    if (Nesting(tokens[at]) < 0 && (at = Opening(tokens, at)) == kNoToken) break;
    const bool isOperator = (Touch(tokens, at) && (tokens[at + 1] == "=" || tokens[at + 1] == "<")) ||
                            (at > 0 && tokens[at - 1] == "<" && Touch(tokens, at - 1));
    if (tokens[at] == ">" && !isOperator) ++unopened;
    if (tokens[at] != "<" || isOperator || --unopened != 0) continue;
    const auto isCallee = [&](const DeviceFunction& one) { return one.isKernel && one.name == tokens[at - 1]; };
    if (std::ranges::any_of(code.functions, isCallee)) return at;
    if (nearest == kNoToken) nearest = at;
    unopened = 1;
  }
  return nearest;
}

// Whether the parentheses at `open` belong to a call of what comes before them.
bool FollowsCallee(const Tokens& tokens, size_t open) {
  if (open == 0) return false;
  const std::string_view before = tokens[open - 1];
  if (before != ")") return IsName(before) || before == ">" || before == "]" || tokens[open + 1] == ")";
  const size_t other = Opening(tokens, open - 1);
  return other != kNoToken &&
         (other == 0 || !IsWord(tokens[other - 1]) || IsName(tokens[other - 1]) || tokens[other - 1] == "return");
}

// The first token of the postfix expression that ends just before `end`, such as `ns::kernel<T, 2>` or `table.at(i)`.
size_t StartOfCallee(const DeviceCode& code, size_t end) {
  const Tokens& tokens = code.tokens;
  size_t start = end;
  while (start > 0 && start != kNoToken) {
    const std::string_view last = tokens[start - 1];
    if (Nesting(last) < 0) {
      start = Opening(tokens, start - 1);
      if (last == ")" && start != kNoToken && !FollowsCallee(tokens, start)) break;
      // A lambda starts with its captures.
      if (last == "]" && start != kNoToken && tokens[start + 1] != "]" && !FollowsCallee(tokens, start)) break;
    } else if (last == ">") {
      start = OpeningAngle(code, start - 1);
    } else if (start > 1 && (last == "+" || last == "-") && tokens[start - 2] == last) {
      start -= 2;
    } else if (IsName(last)) {
      start -= start > 1 && tokens[start - 2] == "template" ? 2 : 1;
      const std::string_view before = start > 0 ? tokens[start - 1] : "";
      if (before != "::" && before != "." && before != "->") break;
      const bool isGlobal = --start == 0 || (before == "::" && !IsName(tokens[start - 1]) && tokens[start - 1] != ">");
      if (isGlobal) break;
    } else {
      break;
    }
  }
  return start == end ? kNoToken : start;
}

// The shape may itself hold a `>>>(`, as in `One<A<B<int>>>()`, so it ends at the last one.
size_t EndOfShape(const Tokens& tokens, size_t at) {
  size_t end = kNoToken;
  for (int depth = 0; at + 3 < tokens.size() && depth >= 0; depth += Nesting(tokens[at++])) {
    if (depth == 0 && (tokens[at] == ";" || StartsShape(tokens, at))) break;
    if (depth == 0 && IsTriple(tokens, at, ">") && tokens[at + 3] == "(") end = at;
  }
  return end;
}

}  // namespace

size_t FirstLaunch(const DeviceCode& code) {
  for (size_t at = code.FirstOfUsers(); at < code.tokens.size(); at = code.NextOfUsers(at)) {
    if (StartsShape(code.tokens, at)) return at;
  }
  return kNoToken;
}

void RewriteLaunches(const DeviceCode& code, const RewriteOptions& options, Edits& edits) {
  const Tokens& tokens = code.tokens;
  for (size_t at = 1, done = 0; at < tokens.size(); ++at) {
    if (!StartsShape(tokens, at)) continue;
    const size_t start = StartOfCallee(code, at);
    const size_t end = EndOfShape(tokens, at + 3);
    const size_t close = end != kNoToken ? Closing(tokens, end + 3) : kNoToken;
    // What is not a launch is left for the compiler to explain.
    if (start == kNoToken || close == kNoToken || start < done) continue;
    edits.Before(tokens[start], fmt::format("(::asctwin::StatedLaunch({0}, {1}, ::asctwin::ShapeOf<{0}>({2})), ",
                                            options.launches.architecture->number, options.launches.autoSync,
                                            WithoutKeywords(tokens, at + 3, end)));
    if (tokens[at - 1] == options.renamedKernel) edits.After(tokens[at - 1], kRenamedKernelSuffix);
    for (; at < end + 3; ++at) edits.Remove(tokens[at]);
    edits.After(tokens[close], ")");
    done = at;
  }
}

}  // namespace asctwin
