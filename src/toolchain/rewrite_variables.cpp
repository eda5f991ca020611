// Places `__ubuf__` variables in the core's UB, where all threads of a block share them.
#include <algorithm>

#include "device/error.h"
#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

struct Declaration {
  size_t start;
  size_t end;  // Its semicolon.
  std::vector<size_t> names;
};

// The last token of the bracketed group at `at`, or `at` itself.
size_t SkipGroup(const Tokens& tokens, size_t at) {
  if (Nesting(tokens[at]) > 0) return Closing(tokens, at);
  for (int depth = tokens[at] == "<" ? 1 : 0; depth > 0;) {
    if (++at == tokens.size() || tokens[at] == ";") return kNoToken;
    depth += tokens[at] == "<" ? 1 : tokens[at] == ">" ? -1 : 0;
    if (Nesting(tokens[at]) > 0 && (at = Closing(tokens, at)) == kNoToken) break;
  }
  return at;
}

// Empty unless the `__ubuf__` at `keyword` qualifies variables themselves, and not what they point at.
std::optional<Declaration> ReadDeclaration(const DeviceCode& code, size_t keyword) {
  const Tokens& tokens = code.tokens;
  Declaration declaration{StartOfStatement(tokens, keyword), 0, {}};
  for (size_t at = declaration.start; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    const std::string_view next = tokens[at + 1];
    if (token == ";") {
      declaration.end = at;
      return declaration.names.empty() ? std::nullopt : std::optional(declaration);
    }
    if (token == "=" && !declaration.names.empty() && tokens[at - 1] == "]")
      throw Error("{}: a __ubuf__ array cannot have an initialiser, since the UB starts undefined",
                  code.PlaceOf(keyword));
    if (token == "typedef" || token == "using" || token == "return") break;
    if (IsWord(token) && !IsAttribute(token) && at > keyword + 1 &&
        (next == "[" || next == "," || next == ";" || IsAttribute(next)))
      declaration.names.push_back(at);
    if (IsWord(token) || token == "::" || (token == "," && !declaration.names.empty())) continue;

    const bool opens = token == "[" || token == "<" || (token == "(" && at > 0 && IsAttribute(tokens[at - 1]));
    const size_t last = opens ? SkipGroup(tokens, at) : kNoToken;
    if (last == kNoToken || (at < keyword && keyword < last)) break;
    at = last;
  }
  return std::nullopt;
}

bool IsAtNamespaceScope(const Tokens& tokens, size_t at) {
  for (int depth = 0; at-- > 0;) {
    depth += tokens[at] == "}" ? 1 : tokens[at] == "{" ? -1 : 0;
    if (depth >= 0) continue;
    const size_t start = StartOfStatement(tokens, at);
    return tokens[at - 1].ends_with('"') || std::find(&tokens[start], &tokens[at], "namespace") != &tokens[at];
  }
  return true;
}

void RewriteDeclaration(const DeviceCode& code, const Declaration& declaration, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const bool isLocal = code.FunctionAround(declaration.start) != nullptr;
  if (!isLocal && !IsAtNamespaceScope(tokens, declaration.start)) {
    throw Error("{}: a __ubuf__ variable must be in a device function or at namespace scope",
                code.PlaceOf(declaration.names[0]));
  }
  const std::string holder = fmt::format("asctwinUb{}", declaration.start);
  edits.Before(tokens[declaration.start], fmt::format("{}struct {} {{ ", isLocal ? "" : "namespace { ", holder));
  edits.After(tokens[declaration.end], isLocal ? " };" : " }; }");
  for (size_t at = declaration.start; at < declaration.names[0]; ++at) {
    if (tokens[at] == "extern" || tokens[at] == "static" || tokens[at] == "inline") edits.Remove(tokens[at]);
  }

  for (const size_t at : declaration.names) {
    const std::string_view name = tokens[at];
    const bool isDynamic = tokens[at + 1] == "[" && tokens[at + 2] == "]";
    if (isDynamic) edits.After(tokens[at + 1], "1");
    const std::string binding =
        isDynamic ? fmt::format(" [[maybe_unused]] auto* const {0} = ::asctwin::DynamicLocal<decltype({1}::{0})>();",
                                name, holder)
                  : fmt::format(" [[maybe_unused]] auto& {0} = ::asctwin::StaticLocal<{1}, {2}, decltype({1}::{0})>();",
                                name, holder, at - declaration.start);
    if (isLocal) {
      edits.After(tokens[declaration.end], binding);
      continue;
    }
    // Each function that uses it gets the name for itself, in a scope that its own variables may shadow.
    for (const DeviceFunction& function : code.functions) {
      if (function.start < at || !code.Mentions(function.body, function.end, name) ||
          code.Mentions(function.start, function.body, name))
        continue;
      edits.After(tokens[function.body], binding + " {");
      edits.Before(tokens[function.end], "}");
    }
  }
}

}  // namespace

void RewriteLocalVariables(const DeviceCode& code, Edits& edits) {
  for (size_t at = 0; at < code.tokens.size(); ++at) {
    if (code.tokens[at] != "__ubuf__") continue;
    if (const auto declaration = ReadDeclaration(code, at)) RewriteDeclaration(code, *declaration, edits);
  }
}

}  // namespace asctwin
