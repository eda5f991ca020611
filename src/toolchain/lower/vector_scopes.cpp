// Makes each `__VEC_SCOPE__` work on copies of the variables around it, as a `__simd_vf__` function does on its
// arguments. This only finds their names. Their types, which the compiler knows, decide what is copied.
#include <fmt/format.h>

#include "toolchain/lower/declarations.h"
#include "toolchain/lower/rewriter.h"

namespace asctwin {
namespace {

bool IsDataMemberOfThis(const Tokens& tokens, size_t at) {
  return tokens[at - 2] == "this" && tokens[at - 1] == "->" && tokens[at] != "template" && tokens[at + 1] != "(" &&
         tokens[at + 1] != "<" && tokens[at + 1] != "::";
}

std::set<std::string> VariablesNamedIn(const DeviceCode& code, const DeviceFunction& function, size_t scope) {
  const Tokens& tokens = code.tokens;
  const std::set<std::string_view> visible = VariablesAt(code, function, scope);
  std::set<std::string> named;
  for (size_t at = scope, end = EndOfStatement(tokens, scope, function.end); at < end; ++at) {
    if (IsDataMemberOfThis(tokens, at))
      named.insert(fmt::format("this->{}", tokens[at]));
    else if (visible.contains(tokens[at]) && tokens[at - 1] != "." && tokens[at - 1] != "->" && tokens[at - 1] != "::")
      named.emplace(tokens[at]);
  }
  return named;
}

}  // namespace

void RewriteVectorScopes(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  for (const DeviceFunction& function : code.functions) {
    for (size_t at = function.body, lastIf = at; at < function.end; ++at) {
      if (tokens[at] == "if") lastIf = at;
      // The macro has become an `if` that declares this name.
      if (tokens[at] != "asctwinScope") continue;
      for (const std::string& variable : VariablesNamedIn(code, function, lastIf)) {
        edits.Before(
            tokens[lastIf],
            fmt::format("if (const auto asctwinCopy = ::asctwin::CopyForVectorScope<decltype({0})>({0}); true) ",
                        variable));
      }
    }
  }
}

}  // namespace asctwin
