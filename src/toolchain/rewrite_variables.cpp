// Places `__ubuf__` variables in the core's UB, where all threads of a block share them, and their kin in the cube's
// memories.
#include <algorithm>

#include "device/error.h"
#include "toolchain/rewriter.h"

namespace asctwin {
namespace {

struct Declaration {
  size_t start;
  size_t end;  // Its semicolon.
  std::vector<size_t> names;
  std::string_view keyword;
};

// Whether a declared name could end just before `at`. Attributes may follow a type as well as a name.
bool FollowsName(const Tokens& tokens, size_t at) {
  while (at + 2 < tokens.size() && IsAttribute(tokens[at]))
    at = std::min(Closing(tokens, at + 1), tokens.size() - 2) + 1;
  return tokens[at] == "[" || tokens[at] == "," || tokens[at] == ";";
}

// Any other type may be an alias of a pointer.
bool IsNumberType(std::string_view type) {
  return type == "int" || type == "unsigned" || type == "float" || type == "half" || type == "bool" ||
         type.ends_with("8_t") || type.ends_with("16_t") || type.ends_with("32_t") || type.ends_with("64_t");
}

// Empty unless the `__ubuf__` at `keyword` qualifies variables themselves, and not what they point at.
std::optional<Declaration> ReadDeclaration(const DeviceCode& code, size_t keyword) {
  const Tokens& tokens = code.tokens;
  Declaration declaration{StartOfStatement(tokens, keyword), 0, {}, tokens[keyword]};
  for (size_t at = declaration.start; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    if (token == ";") {
      declaration.end = at;
      return declaration.names.empty() ? std::nullopt : std::optional(declaration);
    }
    if (token == "=" && at > keyword + 2 && (!declaration.names.empty() || IsNumberType(tokens[at - 2])))
      throw Error("{}: a {} variable cannot have an initialiser, since the {} starts undefined", code.PlaceOf(keyword),
                  tokens[keyword], *MemoryOfKeyword(tokens[keyword]));
    if (token == "typedef" || token == "using" || token == "return") break;
    if (IsWord(token) && !IsAttribute(token) && at > keyword && FollowsName(tokens, at + 1))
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

// The names of the namespaces around a token, from the outermost inwards.
Tokens NamespacesAround(const Tokens& tokens, size_t at) {
  Tokens names;
  for (int depth = 0; at-- > 0;) {
    depth += tokens[at] == "}" ? 1 : tokens[at] == "{" ? -1 : 0;
    if (depth >= 0) continue;
    depth = 0;
    size_t first = at;
    while (first > 0 && tokens[first] != "namespace" && (IsWord(tokens[first - 1]) || tokens[first - 1] == "::"))
      --first;
    for (size_t name = at - 1; tokens[first] == "namespace" && name > first; --name) {
      if (tokens[name] != "::") names.insert(names.begin(), tokens[name]);
    }
  }
  return names;
}

struct Variable {
  std::string Binding() const { return fmt::format(" [[maybe_unused]] auto&& {} = {};", name, expression); }

  std::string_view name;
  Tokens namespaces;
  std::string expression;
};

bool IsVisibleIn(const DeviceCode& code, const Variable& variable, const DeviceFunction& function) {
  const Tokens& tokens = code.tokens;
  const Tokens& own = variable.namespaces;
  if (own.empty()) return true;
  const Tokens around = NamespacesAround(tokens, function.start);
  if (around.size() >= own.size() && std::equal(own.begin(), own.end(), around.begin())) return true;
  // What is left is a `using` of the namespace or of the name, or a function that is defined outside the namespace.
  for (size_t at = 0; at + 3 < function.end; ++at) {
    if (tokens[at] != own.back() || (at < function.start && code.FunctionAround(at) != nullptr)) continue;
    if (at >= function.start && at < function.body) return true;
    const size_t start = StartOfStatement(tokens, at);
    if (tokens[start] == "using" &&
        (tokens[start + 1] == "namespace" ? tokens[at + 1] == ";" : tokens[at + 2] == variable.name))
      return true;
  }
  return false;
}

// Where `ns::name` starts that ends at `at`, or kNoToken if that names something else.
size_t StartOfQualifiedUse(const Tokens& tokens, const Variable& variable, size_t at) {
  const Tokens& own = variable.namespaces;
  if (own.empty())
    return (IsWord(tokens[at - 2]) && tokens[at - 2] != "return") || tokens[at - 2] == ">" ? kNoToken : at - 1;
  if (tokens[at - 2] != own.back()) return kNoToken;
  for (auto name = own.rbegin(); name != own.rend() && tokens[at - 1] == "::" && tokens[at - 2] == *name; ++name)
    at -= 2;
  return tokens[at - 1] == "::" ? at - 1 : at;
}

// A function gets the plain name for itself, in a scope that its own variables may shadow.
void BindIn(const DeviceCode& code, const Variable& variable, const DeviceFunction& function, Edits& edits) {
  const Tokens& tokens = code.tokens;
  bool usesPlainName = false;
  for (size_t at = function.body; at < function.end; ++at) {
    if (tokens[at] != variable.name || tokens[at - 1] == "." || tokens[at - 1] == "->") continue;
    usesPlainName |= tokens[at - 1] != "::";
    const size_t start = tokens[at - 1] == "::" ? StartOfQualifiedUse(tokens, variable, at) : kNoToken;
    if (start == kNoToken) continue;
    for (size_t qualifier = start; qualifier < at; ++qualifier) edits.Remove(tokens[qualifier]);
    const bool isUsing = tokens[start - 1] == "using";
    if (isUsing) edits.Remove(tokens[start - 1]);
    edits.Replace(tokens[at], isUsing ? "" : variable.expression);
  }
  if (!usesPlainName || code.Mentions(function.start, function.body, variable.name) ||
      !IsVisibleIn(code, variable, function))
    return;
  edits.After(tokens[function.body], variable.Binding() + " {");
  edits.Before(tokens[function.end], "}");
}

void RewriteDeclaration(const DeviceCode& code, const Declaration& declaration, Edits& edits) {
  const Tokens& tokens = code.tokens;
  const bool isLocal = code.FunctionAround(declaration.start) != nullptr;
  if (!isLocal && !IsAtNamespaceScope(tokens, declaration.start)) {
    throw Error("{}: a {} variable must be in a device function or at namespace scope",
                code.PlaceOf(declaration.names[0]), declaration.keyword);
  }
  const std::string holder = fmt::format("asctwinUb{}", declaration.start);
  edits.Before(tokens[declaration.start], fmt::format("{}struct {} {{ ", isLocal ? "" : "namespace { ", holder));
  edits.After(tokens[declaration.end], isLocal ? " };" : " }; }");
  for (size_t at = declaration.start; at < declaration.names[0]; ++at) {
    if (tokens[at] == "extern" || tokens[at] == "static" || tokens[at] == "inline") edits.Remove(tokens[at]);
  }

  const Tokens namespaces = isLocal ? Tokens() : NamespacesAround(tokens, declaration.start);
  std::string type = isLocal ? "" : "::";
  for (const std::string_view name : namespaces) type.append(name).append("::");
  type += holder;

  for (const size_t at : declaration.names) {
    const std::string_view name = tokens[at];
    const bool isDynamic = tokens[at + 1] == "[" && tokens[at + 2] == "]";
    if (isDynamic) edits.After(tokens[at + 1], "1");
    const Variable variable{
        name, namespaces,
        isDynamic ? fmt::format("(::asctwin::DynamicLocal<decltype({}::{})>())", type, name)
                  : fmt::format("(::asctwin::StaticLocal<{0}, {1}, decltype({0}::{2})>(::asctwin::OnChip::{3}))", type,
                                at - declaration.start, name, *MemoryOfKeyword(declaration.keyword))};
    if (isLocal) edits.After(tokens[declaration.end], variable.Binding());
    for (const DeviceFunction& function : code.functions) {
      if (!isLocal && function.start > at) BindIn(code, variable, function, edits);
    }
  }
}

}  // namespace

std::optional<std::string_view> MemoryOfKeyword(std::string_view token) {
  constexpr std::pair<std::string_view, std::string_view> kKeywords[] = {
      {"__ubuf__", "UB"}, {"__cbuf__", "L1"},      {"__ca__", "L0A"},  {"__cb__", "L0B"},
      {"__cc__", "L0C"},  {"__biasbuf__", "Bias"}, {"__fbuf__", "Fix"}};
  for (const auto& [keyword, memory] : kKeywords) {
    if (token == keyword) return memory;
  }
  return std::nullopt;
}

void RewriteLocalVariables(const DeviceCode& code, Edits& edits) {
  for (size_t at = 0; at < code.tokens.size(); ++at) {
    if (!MemoryOfKeyword(code.tokens[at])) continue;
    if (const auto declaration = ReadDeclaration(code, at)) RewriteDeclaration(code, *declaration, edits);
  }
}

}  // namespace asctwin
