// Clang's syntax tree of a preprocessed source, with its places given as the numbers of tokens.
#pragma once

#include <clang-c/Index.h>

#include <functional>
#include <optional>

#include "base/process.h"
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
  // The same, but it enters only the nodes for which `visit` returns true.
  void Walk(const std::function<bool(const Node&)>& visit) const;
  // The arguments of a call, or the parameters of a function.
  std::vector<Node> Arguments() const;
  // An expression without the conversions and parentheses around it.
  Node AsWritten() const;
  // The statement that a function, a lambda or a loop runs.
  std::optional<Node> Body() const;
  // The class, namespace or function that a declaration belongs to.
  Node Owner() const { return {*code_, clang_getCursorSemanticParent(cursor_)}; }
  // The declaration that a name stands for, or all that it may stand for while a template's arguments are open.
  std::vector<Node> Referenced() const;
  // For an instance of a template this is the instance, whose places are those in the template's text.
  std::optional<Node> Definition() const;

  Node FirstDeclaration() const { return {*code_, clang_getCanonicalCursor(cursor_)}; }
  // The template of an instance, or else the declaration itself.
  Node Pattern() const;

  bool IsDefaulted() const { return clang_CXXMethod_isDefaulted(cursor_) != 0; }
  bool IsVirtual() const { return clang_CXXMethod_isVirtual(cursor_) != 0; }
  bool IsDynamicCall() const { return clang_Cursor_isDynamicCall(cursor_) != 0; }
  bool HasStaticStorage() const { return clang_Cursor_hasVarDeclGlobalStorage(cursor_) == 1; }
  // Whether a variable is const, or the compiler can fold an expression.
  bool IsConstant() const;
  // Whether this is an instance of a function template whose first two parameters are iterators.
  bool TakesTemplateRange() const;

  // These speak of the node's type, through any number of aliases.
  CXTypeKind TypeKind() const { return Type().kind; }
  int64_t Bytes() const { return std::max<int64_t>(clang_Type_getSizeOf(Type()), 0); }
  bool IsArray() const { return TypeKind() == CXType_ConstantArray; }
  // The class of a value, or of an array's elements.
  std::optional<Node> Record() const;
  std::vector<Node> Fields() const;
  bool IsVolatile() const;
  // Whether the type is a pointer, a reference or an array of pointers.
  bool HoldsAddresses() const;

  bool operator==(const Node& other) const { return clang_equalCursors(cursor_, other.cursor_) != 0; }
  struct Hash {
    size_t operator()(const Node& node) const { return clang_hashCursor(node.cursor_); }
  };

 private:
  CXType Type() const { return clang_getCanonicalType(clang_getCursorType(cursor_)); }
  CXType TypeOfElements() const;

  const DeviceCode* code_;
  CXCursor cursor_;
};

struct Parsing {
  std::string standard;  // The compiler's flag, such as -std=c++17.
  fs::path cache = {};   // For the preamble, if the text has one.
};

class SyntaxTree {
 public:
  SyntaxTree(const DeviceCode& code, const Parsing& parsing);

  // The first error in the user's device code. What follows an error may be missing from the tree.
  std::optional<std::string> ErrorInDeviceCode() const;

  const DeviceCode& code;
  // All that is written outside system headers, each node before its children. Templates are not instantiated here.
  std::vector<Node> usersNodes;

 private:
  using Unit = std::unique_ptr<CXTranslationUnitImpl, decltype(&clang_disposeTranslationUnit)>;

  Unit Parse(std::string_view text, const Arguments& flags, unsigned options) const;

  std::unique_ptr<void, decltype(&clang_disposeIndex)> index_;
  Unit unit_;
};

}  // namespace asctwin
