// Places `__ubuf__` variables in the core's UB, where all threads of a block share them, and their kin in the cube's
// memories. A declaration becomes a struct with those members, and each use a reference to the core's copy of one.
// `__BLOCK_LOCAL__` variables get the same treatment, in the host's memory.
#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"
#include "toolchain/ast/passes.h"

namespace asctwin {
namespace {

// The keyword, such as `__ubuf__`, that qualifies the declared thing itself and not what that points at.
std::optional<std::string_view> MemoryKeywordOf(const Tokens& tokens, const Node& declaration) {
  const size_t start = StartOfStatement(tokens, declaration.Token());
  if (tokens.Find(start, declaration.Token(), kBlockLocal) != declaration.Token()) return kBlockLocal;
  if (declaration.HoldsAddresses()) return std::nullopt;
  const size_t end = declaration.Kind() == CXCursor_TypeAliasDecl ? declaration.Last() + 1 : declaration.Token();
  for (size_t at = start; at < end && tokens[at] != ","; at = std::min(SkipGroup(tokens, at), end) + 1) {
    if (MemoryOfKeyword(tokens[at])) return tokens[at];
  }
  for (const Node& child : declaration.Children()) {
    // An alias among template arguments qualifies something else.
    if (child.Kind() != CXCursor_TypeRef || child.Token() > end || tokens[child.Token() + 1] == ">" ||
        tokens[child.Token() + 1] == ",")
      continue;
    for (const Node& alias : child.Referenced()) {
      const bool isAlias = alias.Kind() == CXCursor_TypedefDecl || alias.Kind() == CXCursor_TypeAliasDecl;
      const auto keyword = isAlias && alias.IsUsers() ? MemoryKeywordOf(tokens, alias) : std::nullopt;
      if (keyword) return keyword;
    }
  }
  return std::nullopt;
}

bool HasInitializer(const Tokens& tokens, size_t name) {
  size_t at = name + 1;
  while (at + 1 < tokens.size() && (tokens[at] == "[" || IsAttribute(tokens[at])))
    at = std::min(Closing(tokens, tokens[at] == "[" ? at : at + 1), tokens.size() - 1) + 1;
  return at < tokens.size() && (tokens[at] == "=" || tokens[at] == "{" || tokens[at] == "(");
}

std::string NamespacesAround(const Node& declaration) {
  std::string path = "::";
  for (Node owner = declaration.Owner(); clang_isDeclaration(owner.Kind()) != 0; owner = owner.Owner()) {
    if (owner.Kind() == CXCursor_Namespace && !owner.Name().empty()) path.insert(0, "::" + owner.Name());
  }
  return path;
}

class OnChipVariables {
 public:
  OnChipVariables(const SyntaxTree& tree, Edits& edits) : code_(tree.code), tokens_(code_.tokens), edits_(edits) {
    std::map<size_t, std::map<size_t, Node>> statements;
    for (const Node& node : tree.usersNodes) {
      if (node.Kind() == CXCursor_VarDecl || node.Kind() == CXCursor_FieldDecl)
        statements[StartOfStatement(tokens_, node.Token())].emplace(node.Token(), node);
      if (const std::optional<Node> body = node.IsLoop() ? std::nullopt : node.Body())
        bodies_.emplace(body->First(), body->Last());
    }
    for (const auto& [start, declared] : statements) RewriteDeclaration(start, declared);
    for (const Node& node : tree.usersNodes) {
      if (!expressions_.empty() && node.Kind() == CXCursor_DeclRefExpr) RewriteUse(node);
    }
  }

 private:
  // The opening brace of the innermost function or lambda around a token.
  size_t BodyAround(size_t token) const {
    for (auto body = std::make_reverse_iterator(bodies_.lower_bound(token)); body != bodies_.rend(); ++body) {
      if (token < body->second) return body->first;
    }
    return kNoToken;
  }

  void RequireValid(const Node& variable, std::string_view keyword) const {
    const std::string place = code_.PlaceOf(variable.Token());
    const CXCursorKind owner = variable.Owner().Kind();
    const bool isMember = owner == CXCursor_StructDecl || owner == CXCursor_ClassDecl || owner == CXCursor_UnionDecl ||
                          owner == CXCursor_ClassTemplate || variable.Kind() == CXCursor_FieldDecl;
    if (isMember || (BodyAround(variable.Token()) != kNoToken && code_.FunctionAround(variable.Token()) == nullptr))
      throw Error("{}: a {} variable must be in a device function or at namespace scope", place, keyword);
    if (keyword == kBlockLocal) return;
    if (variable.HoldsAddresses())
      throw Error("{}: declare the pointer {} apart from the {} variables", place, variable.Name(), keyword);
    if (HasInitializer(tokens_, variable.Token())) {
      throw Error("{}: a {} variable cannot have an initialiser, since the {} starts undefined", place, keyword,
                  *MemoryOfKeyword(keyword));
    }
  }

  void RewriteDeclaration(size_t start, const std::map<size_t, Node>& declared) {
    std::optional<std::string_view> keyword;
    for (const auto& [name, variable] : declared) keyword = keyword ? keyword : MemoryKeywordOf(tokens_, variable);
    if (!keyword) return;
    for (const auto& [name, variable] : declared) RequireValid(variable, *keyword);
    const size_t end = EndOfStatement(tokens_, start, tokens_.size());
    if (end == tokens_.size()) return;

    const bool isLocal = BodyAround(start) != kNoToken;
    const std::string holder = fmt::format("asctwinOnChip{}", start);
    edits_.Before(tokens_[start], fmt::format("{}struct {} {{ ", isLocal ? "" : "namespace { ", holder));
    edits_.After(tokens_[end], isLocal ? " };" : " }; }");
    for (size_t at = start; at < declared.begin()->first; ++at) {
      if (tokens_[at] == "extern" || tokens_[at] == "static" || tokens_[at] == "inline" || tokens_[at] == "__inline__")
        edits_.Remove(tokens_[at]);
    }
    for (const auto& [at, variable] : declared) {
      const std::string_view name = tokens_[at];
      const std::string type = isLocal ? holder : NamespacesAround(variable) + holder;
      const bool isDynamic = at + 2 < end && tokens_[at + 1] == "[" && tokens_[at + 2] == "]";
      if (isDynamic) edits_.After(tokens_[at + 1], "1");
      const std::string& expression = expressions_[at] =
          *keyword == kBlockLocal ? fmt::format("(::asctwin::BlockLocal<{}>().{})", type, name)
          : isDynamic             ? fmt::format("(::asctwin::DynamicLocal<decltype({}::{})>())", type, name)
                      : fmt::format("(::asctwin::StaticLocal<{0}, {1}, decltype({0}::{2}), ::asctwin::OnChip::{3}>())",
                                    type, at - start, name, *MemoryOfKeyword(*keyword));
      // At namespace scope the name stays for `using`. Nothing defines it, so a use that was missed cannot link.
      edits_.After(tokens_[end],
                   isLocal ? Binding(name, expression) : fmt::format(" extern decltype({0}::{1}) {1};", type, name));
    }
  }

  // Each function asks the device once for a variable's address, and not at each use.
  void RewriteUse(const Node& use) {
    const std::vector<Node> named = use.Referenced();
    if (named.size() != 1 || !expressions_.contains(named[0].Token())) return;
    const size_t variable = named[0].Token();
    const size_t body = BodyAround(use.Token());
    const bool hasOwnBinding = body != kNoToken && body == BodyAround(variable);
    if (hasOwnBinding || tokens_[use.Token()] != tokens_[variable] || !uses_.insert(use.Token()).second) return;

    for (size_t at = use.First(); at < use.Token(); ++at) edits_.Remove(tokens_[at]);
    if (body == kNoToken || code_.FunctionAround(use.Token()) == nullptr)
      return edits_.Replace(tokens_[use.Token()], expressions_[variable]);
    const std::string name = fmt::format("{}_{}", tokens_[variable], variable);
    edits_.Replace(tokens_[use.Token()], name);
    if (bindings_.emplace(body, variable).second) edits_.After(tokens_[body], Binding(name, expressions_[variable]));
  }

  static std::string Binding(std::string_view name, const std::string& expression) {
    return fmt::format(" [[maybe_unused]] auto&& {} = {};", name, expression);
  }

  const DeviceCode& code_;
  const Tokens& tokens_;
  Edits& edits_;
  std::map<size_t, size_t> bodies_;            // From each opening brace to its closing one.
  std::map<size_t, std::string> expressions_;  // By the token that declares the variable.
  std::set<size_t> uses_;
  std::set<std::pair<size_t, size_t>> bindings_;
};

}  // namespace

void RewriteOnChipVariables(const SyntaxTree& tree, Edits& edits) { const OnChipVariables variables(tree, edits); }

}  // namespace asctwin
