// Clang's syntax tree of a preprocessed source, with its places given as the numbers of tokens.
#pragma once

#include <clang-c/Index.h>

#include <functional>
#include <optional>

#include "toolchain/lower/device_code.h"

namespace asctwin {

class Node {
 public:
  Node(const DeviceCode& code, CXCursor cursor) : code_(&code), cursor_(cursor) {}

  CXCursorKind Kind() const { return cursor_.kind; }
  std::string Name() const;
  bool IsFunction() const;
  bool IsLoop() const;

  size_t First() const;
  size_t Last() const;
  // The name of a declaration, or what a diagnostic about an expression would point at.
  size_t Token() const;
  bool IsUsers() const { return Token() < code_->tokens.size() && code_->IsUsers(Token()); }

  std::vector<Node> Children() const;
  void ForEachDescendant(const std::function<void(const Node&)>& visit) const;
  // The statement that a function, a lambda or a loop runs.
  std::optional<Node> Body() const;
  // The class, namespace or function that a declaration belongs to.
  Node Owner() const { return {*code_, clang_getCursorSemanticParent(cursor_)}; }
  // The declaration that a name stands for, or all that it may stand for while a template's arguments are open.
  std::vector<Node> Referenced() const;
  // For an instance of a template this is the instance, whose places are those in the template's text.
  std::optional<Node> Definition() const;

  bool IsVolatile() const;
  // Whether the type is a pointer, a reference or an array of pointers, through any number of aliases.
  bool HoldsAddresses() const;

  bool operator==(const Node& other) const { return clang_equalCursors(cursor_, other.cursor_) != 0; }
  struct Hash {
    size_t operator()(const Node& node) const { return clang_hashCursor(node.cursor_); }
  };

 private:
  const DeviceCode* code_;
  CXCursor cursor_;
};

class SyntaxTree {
 public:
  // `standard` is the compiler's flag, such as -std=c++17.
  SyntaxTree(const DeviceCode& code, const std::string& standard);

  // The first error in the user's device code. What follows an error may be missing from the tree.
  std::optional<std::string> ErrorInDeviceCode() const;

  const DeviceCode& code;
  // All that is written outside system headers, each node before its children. Templates are not instantiated here.
  std::vector<Node> usersNodes;

 private:
  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)> unit_;
};

}  // namespace asctwin
