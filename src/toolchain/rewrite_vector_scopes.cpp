// Makes each `__VEC_SCOPE__` work on copies of its function's variables, as a `__simd_vf__` function does on its
// arguments. This only finds their names. Their types, which the compiler knows, decide what is copied.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

// The parameters and local variables that are declared where a scope starts.
class VariablesBefore {
  using Names = std::set<std::string_view>;

 public:
  VariablesBefore(const Tokens& tokens, const DeviceFunction& function, size_t scope) : tokens_(tokens), scope_(scope) {
    ReadSignature(function);
    for (size_t at = function.body + 1; at < scope_; ++at) {
      const std::string_view before = tokens_[at - 1];
      if (before == "{" || before == "}" || before == ";") ReadDeclaration(at);
      if (tokens_[at] == "for" && EndOfStatement(tokens_, at, function.end) > scope_) ReadDeclaration(at + 2);
      // What is declared between brackets that close before the scope is gone by then.
      const size_t close = Nesting(tokens_[at]) > 0 ? Closing(tokens_, at) : kNoToken;
      if (close > scope_) continue;
      const bool isLambda = before == "]" && tokens_[at] == "(" && tokens_[close + 1] == "{";
      if (isLambda && Closing(tokens_, close + 1) > scope_) ReadParameters(at);
      at = close;
    }
  }

  bool Has(std::string_view name) const { return names_.contains(name); }

 private:
  static bool IsQualifier(std::string_view token) {
    static const Names qualifiers = {"const",        "volatile", "typename", "struct", "__restrict",
                                     "__restrict__", "*",        "&",        "::"};
    return qualifiers.contains(token) || MemoryOfKeyword(token);
  }
  // With one of these, a statement declares no variable of the function's own that could change.
  static bool RulesOutVariable(std::string_view word) {
    static const Names words = {"constexpr", "static", "extern", "using", "typedef", "namespace", "class", "union",
                                "enum",      "return", "else",   "do",    "goto",    "case",      "if"};
    return words.contains(word);
  }
  bool MayBeDeclaredName(size_t at) const {
    static const Names endsOfTypes = {"int", "char", "short", "long"};
    static const Names followers = {"=", ";", ",", ")", "(", "{", "[", "__attribute__"};
    return tokens_[at - 1] != "::" && !endsOfTypes.contains(tokens_[at]) && followers.contains(tokens_[at + 1]);
  }

  void ReadSignature(const DeviceFunction& function) {
    for (size_t at = function.keyword; at < function.body; ++at) {
      if (tokens_[at] == function.name && tokens_[at + 1] == "(")
        return ReadParameters(at + (function.name == "operator" ? 3 : 1));
    }
  }

  void ReadParameters(size_t open) {
    const size_t close = Closing(tokens_, open);
    for (size_t at = open; at < close; at = EndOfDeclarator(at + 1, close)) ReadDeclarator(at + 1, at + 1);
  }

  void ReadDeclaration(size_t start) {
    if (!ReadDeclarator(start, start)) return;
    for (size_t at = EndOfDeclarator(start, scope_); tokens_[at] == ","; at = EndOfDeclarator(at + 1, scope_))
      ReadDeclarator(start, at + 1);
  }

  // Only a declaration starts with two names in a row, a type's and a variable's. False if this is none.
  bool ReadDeclarator(size_t declaration, size_t first) {
    bool hasType = first != declaration;
    for (size_t at = first; at < scope_ && !RulesOutVariable(tokens_[at]); ++at) {
      const std::string_view token = tokens_[at];
      if (token == "<" || IsAttribute(token)) {
        at = std::min(SkipGroup(tokens_, token == "<" ? at : at + 1), scope_);
        hasType |= token == "decltype";
      } else if (!IsQualifier(token)) {
        if (!IsWord(token)) break;
        if (!std::exchange(hasType, true) || !MayBeDeclaredName(at)) continue;
        if (!LiesOnChip(declaration, first, at)) names_.insert(token);
        return true;
      }
    }
    return false;
  }

  // A `__ubuf__` variable is memory, which the scope does change. A pointer to one is a scalar.
  bool LiesOnChip(size_t declaration, size_t declarator, size_t name) const {
    const auto isKeyword = [](std::string_view token) { return MemoryOfKeyword(token).has_value(); };
    return std::any_of(&tokens_[declaration], &tokens_[name], isKeyword) &&
           std::find(&tokens_[declarator], &tokens_[name], "*") == &tokens_[name];
  }

  // The comma or semicolon after a declarator and its initialiser, or the end of its list.
  size_t EndOfDeclarator(size_t at, size_t limit) const {
    for (; at < limit && tokens_[at] != "," && tokens_[at] != ";" && Nesting(tokens_[at]) >= 0; ++at) {
      if (const size_t last = SkipGroup(tokens_, at); last != kNoToken) at = last;
    }
    return at;
  }

  const Tokens& tokens_;
  const size_t scope_;
  Names names_;
};

void CopyVariablesForScope(const Tokens& tokens, const DeviceFunction& function, size_t scope, Edits& edits) {
  const VariablesBefore variables(tokens, function, scope);
  std::set<std::string_view> copied;
  for (size_t at = scope, end = EndOfStatement(tokens, scope, function.end); at < end; ++at) {
    if (!variables.Has(tokens[at]) || !copied.insert(tokens[at]).second) continue;
    edits.Before(
        tokens[scope],
        fmt::format("if (const auto asctwinCopyOf_{0} = ::asctwin::CopyForVectorScope<decltype({0})>({0}); true) ",
                    tokens[at]));
  }
}

}  // namespace

void RewriteVectorScopes(const DeviceCode& code, Edits& edits) {
  const Tokens& tokens = code.tokens;
  for (const DeviceFunction& function : code.functions) {
    // The macro has become an `if` that declares this name.
    for (size_t at = function.body, lastIf = at; at < function.end; ++at) {
      if (tokens[at] == "if") lastIf = at;
      if (tokens[at] == "asctwinScope") CopyVariablesForScope(tokens, function, lastIf, edits);
    }
  }
}

}  // namespace asctwin
