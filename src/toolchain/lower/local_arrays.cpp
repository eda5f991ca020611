// In a checked build, tells the device of each array on a core's stack. The name then stands for a reference that the
// compiler cannot see through, since it instruments no access that it knows to be to a local variable.
#include <fmt/format.h>

#include "toolchain/lower/rewriter.h"

namespace asctwin {
namespace {

// The name in a statement of the form `TYPE name[...]`, which no expression has. kNoToken for any other statement.
size_t NameOfDeclaredArray(const Tokens& tokens, size_t start) {
  static const std::set<std::string_view> kOthers = {"static", "extern", "const",  "constexpr", "typedef", "using",
                                                     "return", "else",   "delete", "do",        "throw",   "case"};
  size_t at = start;
  for (; IsWord(tokens[at]) || tokens[at] == "::"; ++at) {
    if (kOthers.contains(tokens[at]) || IsKeyword(tokens[at])) return kNoToken;
  }
  const bool hasType = at >= start + 2 && IsWord(tokens[at - 1]) && IsWord(tokens[at - 2]);
  return hasType && tokens[at] == "[" && tokens[at + 1] != "]" ? at - 1 : kNoToken;
}

void WatchArraysOf(const Tokens& tokens, const DeviceFunction& function, Edits& edits) {
  for (size_t at = function.body + 1; at < function.end; ++at) {
    // A jump may not pass the watcher, and the members of a local class are no variables.
    const bool opensOther = tokens[at] == "switch" || tokens[at] == "struct" || tokens[at] == "union" ||
                            tokens[at] == "class" || tokens[at] == "(";
    if (opensOther)
      at = tokens[at] == "(" ? std::min(Closing(tokens, at), function.end) : EndOfStatement(tokens, at, function.end);
    const bool startsStatement = tokens[at - 1] == ";" || tokens[at - 1] == "{" || tokens[at - 1] == "}";
    const size_t name = !opensOther && startsStatement ? NameOfDeclaredArray(tokens, at) : kNoToken;
    if (name == kNoToken) continue;
    size_t after = name + 1;
    while (tokens[after] == "[") after = std::min(Closing(tokens, after), function.end) + 1;
    const size_t end = EndOfStatement(tokens, at, function.end);
    const bool isInitialized = tokens[after] == "=" || tokens[after] == "{";
    const size_t last = isInitialized ? Closing(tokens, tokens[after] == "=" ? after + 1 : after) : after - 1;
    if (last + 1 != end || tokens.Find(name + 1, end, tokens[name]) != end) continue;
    edits.Before(tokens[name], "asctwinArray_");
    edits.After(tokens[end], fmt::format(" const ::asctwin::LocalArray asctwinWatch_{0}(asctwinArray_{0}, {1}); "
                                         "[[maybe_unused]] decltype(asctwinArray_{0})& {0} = "
                                         "*(decltype(&asctwinArray_{0}))asctwinWatch_{0}.Hide(&asctwinArray_{0});",
                                         tokens[name], isInitialized));
  }
}

}  // namespace

void WatchLocalArrays(const DeviceCode& code, Edits& edits) {
  for (const DeviceFunction& function : code.functions) {
    const auto says = [&](std::string_view word) { return code.Mentions(function.start, function.body, word); };
    const bool isScalarCode = !function.hasThreads && !says("__simt_callee__") && !says("__simd_vf__");
    // A jump may not pass the watcher, and a vector scope treats a reference otherwise than an array.
    const auto has = [&](std::string_view word) { return code.Mentions(function.body, function.end, word); };
    if (isScalarCode && code.IsUsers(function.keyword) && !says("constexpr") && !has("goto") && !has("asctwinScope"))
      WatchArraysOf(code.tokens, function, edits);
  }
}

}  // namespace asctwin
