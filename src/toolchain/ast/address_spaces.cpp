// A pointer keeps its address space. The keyword is no part of the host's types, so it is read where a name is
// declared.
#include <algorithm>

#include "toolchain/ast/device_language.h"
#include "toolchain/lower/kernels.h"

namespace asctwin {
namespace {

enum class AddressSpace { Unknown, Private, Global };

// Of the pointer that a declaration or a cast spells out with the tokens from `first` to `end`.
AddressSpace SpelledSpace(const DeviceCode& code, const Node& node, size_t first, size_t end) {
  const Tokens& tokens = code.tokens;
  if (node.TypeKind() != CXType_Pointer || !node.IsUsers()) return AddressSpace::Unknown;
  while (IsKeyword(tokens[first - 1])) --first;
  if (std::count(tokens.data() + first, tokens.data() + end, "*") != 1) return AddressSpace::Unknown;
  if (code.Mentions(first, end, "__gm__")) return AddressSpace::Global;
  // A template's argument, `auto` and an alias of the user's may each bring the keyword with them.
  const auto mayBringIt = [&](const Node& child) {
    const std::vector<Node> named = child.Kind() == CXCursor_TypeRef ? child.Referenced() : std::vector<Node>();
    return !named.empty() && named[0].IsUsers() && named[0].Kind() != CXCursor_StructDecl;
  };
  const bool isOpen = std::any_of(tokens.data() + first, tokens.data() + end, [](std::string_view token) {
    return IsKeyword(token) || token == "auto" || token == "decltype" || token == "typename" || token == ",";
  });
  return isOpen || std::ranges::any_of(node.Children(), mayBringIt) ? AddressSpace::Unknown : AddressSpace::Private;
}

AddressSpace DeclaredSpace(const DeviceCode& code, const Node& declaration) {
  const CXCursorKind kind = declaration.Kind();
  if (kind != CXCursor_VarDecl && kind != CXCursor_ParmDecl && kind != CXCursor_FieldDecl) return AddressSpace::Unknown;
  // A kernel's code has a copy of its stub's parameters, without the keywords.
  if (const Node holder = declaration.Owner().Owner(); kind == CXCursor_ParmDecl && holder.Name() == kKernelHolder) {
    for (const Node& parameter : holder.Owner().Arguments()) {
      if (parameter.Name() == declaration.Name()) return DeclaredSpace(code, parameter);
    }
    return AddressSpace::Unknown;
  }
  return SpelledSpace(code, declaration, declaration.First(), declaration.Token());
}

bool IsPointerCast(const Node& node) {
  return node.Kind() == CXCursor_CStyleCastExpr || node.Kind() == CXCursor_CXXReinterpretCastExpr ||
         node.Kind() == CXCursor_CXXStaticCastExpr;
}

AddressSpace SpaceOf(const DeviceCode& code, const Node& expression) {
  const Node node = expression.AsWritten();
  const std::vector<Node> children = node.Children();
  if (node.TypeKind() != CXType_Pointer) return AddressSpace::Unknown;
  if (IsPointerCast(node) && !children.empty()) return SpelledSpace(code, node, node.First(), children.back().First());
  if (node.Kind() == CXCursor_BinaryOperator && !children.empty()) return SpaceOf(code, children.front());
  const std::vector<Node> named = node.Kind() == CXCursor_CallExpr ? std::vector<Node>() : node.Referenced();
  return named.size() == 1 ? DeclaredSpace(code, named[0]) : AddressSpace::Unknown;
}

}  // namespace

std::string AddressSpaceLostBy(const DeviceCode& code, const Node& node) {
  const bool isAssignment = node.Kind() == CXCursor_BinaryOperator && node.TypeKind() == CXType_Pointer;
  if (!isAssignment && !IsPointerCast(node) && node.Kind() != CXCursor_VarDecl && node.Kind() != CXCursor_CallExpr)
    return "";
  const auto loses = [&](AddressSpace to, const Node& value) {
    return to == AddressSpace::Private && SpaceOf(code, value) == AddressSpace::Global;
  };
  const std::vector<Node> children = node.Children();
  bool isLost = false;
  if (node.Kind() == CXCursor_CallExpr) {
    const std::vector<Node> callees = node.Referenced();
    const bool isPlain = callees.size() == 1 && callees[0].IsUsers() && !node.Name().starts_with("operator");
    const std::vector<Node> parameters = isPlain ? callees[0].Arguments() : std::vector<Node>();
    const std::vector<Node> arguments = node.Arguments();
    const bool isInstance = isPlain && !(callees[0].Pattern() == callees[0]);
    for (size_t i = 0; !isInstance && i < std::min(parameters.size(), arguments.size()); ++i)
      isLost |= loses(DeclaredSpace(code, parameters[i]), arguments[i]);
  } else if (!children.empty() && clang_isExpression(children.back().Kind()) != 0) {
    if (isAssignment && code.tokens[children.front().Last() + 1] != "=") return "";
    const AddressSpace to = node.Kind() == CXCursor_VarDecl ? DeclaredSpace(code, node) : SpaceOf(code, node);
    isLost = loses(to, children.back());
  }
  return isLost ? "this pointer into GM loses its address space; declare what takes it with __gm__" : "";
}

}  // namespace asctwin
