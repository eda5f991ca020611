#include "toolchain/ast/syntax_tree.h"

#include <algorithm>

#include "base/error.h"
#include "toolchain/cache/cache.h"
#include "toolchain/lower/preamble.h"
#include "toolchain/lower/rewriter.h"

namespace asctwin {
namespace {

std::string Take(CXString string) {
  const char* text = clang_getCString(string);
  std::string copy = text != nullptr ? text : "";
  clang_disposeString(string);
  return copy;
}

// The first token that starts at the location or after it.
size_t TokenAt(const DeviceCode& code, CXSourceLocation location) {
  CXFile file = nullptr;
  unsigned offset = 0;
  clang_getFileLocation(location, &file, nullptr, nullptr, &offset);
  if (file == nullptr) return code.tokens.size();
  const auto isBefore = [&](std::string_view token) { return token.data() < code.text.data() + offset; };
  return std::partition_point(code.tokens.begin(), code.tokens.end(), isBefore) - code.tokens.begin();
}

void Visit(CXCursor parent, std::function<CXChildVisitResult(CXCursor)> visit) {
  const auto forward = [](CXCursor child, CXCursor, CXClientData data) {
    return (*static_cast<decltype(visit)*>(data))(child);
  };
  clang_visitChildren(parent, forward, &visit);
}

}  // namespace

std::string Node::Name() const { return Take(clang_getCursorSpelling(cursor_)); }

bool Node::IsFunction() const {
  return Kind() == CXCursor_FunctionDecl || Kind() == CXCursor_FunctionTemplate || Kind() == CXCursor_CXXMethod ||
         Kind() == CXCursor_Constructor || Kind() == CXCursor_Destructor || Kind() == CXCursor_ConversionFunction;
}

bool Node::IsLoop() const {
  return Kind() == CXCursor_WhileStmt || Kind() == CXCursor_DoStmt || Kind() == CXCursor_ForStmt ||
         Kind() == CXCursor_CXXForRangeStmt;
}

size_t Node::First() const { return TokenAt(*code_, clang_getRangeStart(clang_getCursorExtent(cursor_))); }
size_t Node::Last() const { return TokenAt(*code_, clang_getRangeEnd(clang_getCursorExtent(cursor_))) - 1; }
size_t Node::Token() const { return TokenAt(*code_, clang_getCursorLocation(cursor_)); }

std::vector<Node> Node::Children() const {
  std::vector<Node> children;
  Visit(cursor_, [&](CXCursor child) {
    children.emplace_back(*code_, child);
    return CXChildVisit_Continue;
  });
  return children;
}

void Node::ForEachDescendant(const std::function<void(const Node&)>& visit) const {
  Visit(cursor_, [&](CXCursor child) {
    visit(Node(*code_, child));
    return CXChildVisit_Recurse;
  });
}

std::optional<Node> Node::Body() const {
  if (!IsLoop() && !IsFunction() && Kind() != CXCursor_LambdaExpr) return std::nullopt;
  const std::vector<Node> children = Children();
  if (children.empty() || (!IsLoop() && children.back().Kind() != CXCursor_CompoundStmt)) return std::nullopt;
  return Kind() == CXCursor_DoStmt ? children.front() : children.back();
}

std::vector<Node> Node::Referenced() const {
  const CXCursor referenced = clang_getCursorReferenced(cursor_);
  if (clang_isDeclaration(referenced.kind) != 0) return {Node(*code_, referenced)};
  std::vector<Node> candidates;
  for (unsigned i = 0; i < clang_getNumOverloadedDecls(referenced); ++i)
    candidates.emplace_back(*code_, clang_getOverloadedDecl(referenced, i));
  return candidates;
}

std::optional<Node> Node::Definition() const {
  const CXCursor definition = clang_getCursorDefinition(cursor_);
  return clang_isDeclaration(definition.kind) != 0 ? std::optional(Node(*code_, definition)) : std::nullopt;
}

void Node::Walk(const std::function<bool(const Node&)>& visit) const {
  Visit(cursor_,
        [&](CXCursor child) { return visit(Node(*code_, child)) ? CXChildVisit_Recurse : CXChildVisit_Continue; });
}

std::vector<Node> Node::Arguments() const {
  std::vector<Node> arguments;
  for (int i = 0; i < clang_Cursor_getNumArguments(cursor_); ++i)
    arguments.emplace_back(*code_, clang_Cursor_getArgument(cursor_, i));
  return arguments;
}

Node Node::AsWritten() const {
  const std::vector<Node> children = Children();
  if (children.size() != 1 || clang_isExpression(children[0].Kind()) == 0) return *this;
  // What the compiler has added, a call of a conversion function included, has no tokens of its own.
  const bool isAdded = First() == children[0].First() && Last() == children[0].Last();
  return isAdded || Kind() == CXCursor_ParenExpr ? children[0].AsWritten() : *this;
}

Node Node::Pattern() const {
  const CXCursor pattern = clang_getSpecializedCursorTemplate(cursor_);
  if (clang_Cursor_isNull(pattern) != 0) return *this;
  return Node(*code_, pattern).Definition().value_or(Node(*code_, pattern));
}

bool Node::IsConstant() const {
  if (clang_isDeclaration(Kind()) != 0) {
    // The elements of an array have lost their qualifiers, which the array has gained.
    return clang_isConstQualifiedType(Type()) != 0 || TypeKind() == CXType_LValueReference;
  }
  const std::unique_ptr<void, decltype(&clang_EvalResult_dispose)> value(clang_Cursor_Evaluate(cursor_),
                                                                         clang_EvalResult_dispose);
  return value != nullptr;
}

bool Node::TakesTemplateRange() const {
  const std::vector<Node> parameters = Arguments();
  return !(Pattern() == *this) && parameters.size() >= 2 && parameters[0].TypeKind() == CXType_Pointer &&
         parameters[1].TypeKind() == CXType_Pointer;
}

CXType Node::TypeOfElements() const {
  CXType type = Type();
  while (clang_getArrayElementType(type).kind != CXType_Invalid) type = clang_getArrayElementType(type);
  return type;
}

std::optional<Node> Node::Record() const {
  if (TypeOfElements().kind != CXType_Record) return std::nullopt;
  return Node(*code_, clang_getTypeDeclaration(TypeOfElements()));
}

std::vector<Node> Node::Fields() const {
  std::vector<CXCursor> cursors;
  const auto add = [](CXCursor field, CXClientData all) {
    static_cast<std::vector<CXCursor>*>(all)->push_back(field);
    return CXVisit_Continue;
  };
  clang_Type_visitFields(Type(), add, &cursors);
  std::vector<Node> fields;
  for (const CXCursor& cursor : cursors) fields.emplace_back(*code_, cursor);
  return fields;
}

bool Node::IsVolatile() const { return clang_isVolatileQualifiedType(Type()) != 0; }

bool Node::HoldsAddresses() const {
  const CXTypeKind kind = TypeOfElements().kind;
  return kind == CXType_Pointer || kind == CXType_LValueReference || kind == CXType_RValueReference;
}

SyntaxTree::Unit SyntaxTree::Parse(std::string_view text, const Arguments& flags, unsigned options) const {
  CXUnsavedFile file{options == 0 ? "source.ii" : "preamble.ii", text.data(), text.size()};
  std::vector<const char*> words;
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  Unit unit(clang_parseTranslationUnit(index_.get(), file.Filename, words.data(), static_cast<int>(words.size()), &file,
                                       1, options | CXTranslationUnit_KeepGoing),
            clang_disposeTranslationUnit);
  if (unit == nullptr) throw Error("libclang cannot read this source with {}", flags[0]);
  return unit;
}

SyntaxTree::SyntaxTree(const DeviceCode& code, const Parsing& parsing)
    : code(code), index_(clang_createIndex(0, 0), clang_disposeIndex), unit_(nullptr, clang_disposeTranslationUnit) {
  // Blanks take the keywords' places, so each offset is the same in both texts.
  Edits edits;
  RemoveKeywords(code.tokens, edits);
  std::string text = edits.AppliedTo(code.text);

  Arguments flags = {parsing.standard, "-fdeclspec", "-Wno-everything", "-ferror-limit=0"};
  if (const std::string_view preamble = PreambleOf(text); !preamble.empty()) {
    const auto precompile = [&](const fs::path& output) {
      const Unit unit = Parse(preamble, flags + Arguments{"-Xclang", "-fmodules-embed-all-files"},
                              CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization);
      if (clang_saveTranslationUnit(unit.get(), output.c_str(), 0) != CXSaveError_None)
        throw Error("libclang cannot write {}", output.string());
      return Inputs();
    };
    const Arguments recipe = {"syntax tree", Take(clang_getClangVersion()), parsing.standard, Hash(preamble)};
    flags += {"-Xclang", "-include-pch",     "-Xclang", Cached(recipe, "preamble.pch", precompile, parsing.cache),
              "-Xclang", "-fno-validate-pch"};
    // The offsets within the preamble's own file are then those of this text too.
    std::fill_n(text.begin(), preamble.size() - 1, ' ');
  }
  unit_ = Parse(text, flags, 0);

  for (const Node& declaration : Node(code, clang_getTranslationUnitCursor(unit_.get())).Children()) {
    if (!declaration.IsUsers()) continue;
    usersNodes.push_back(declaration);
    declaration.ForEachDescendant([&](const Node& node) {
      if (node.IsUsers()) usersNodes.push_back(node);
    });
  }
}

std::optional<std::string> SyntaxTree::ErrorInDeviceCode() const {
  for (unsigned i = 0; i < clang_getNumDiagnostics(unit_.get()); ++i) {
    const std::unique_ptr<void, decltype(&clang_disposeDiagnostic)> diagnostic(clang_getDiagnostic(unit_.get(), i),
                                                                               clang_disposeDiagnostic);
    const size_t at = TokenAt(code, clang_getDiagnosticLocation(diagnostic.get()));
    if (clang_getDiagnosticSeverity(diagnostic.get()) >= CXDiagnostic_Error && code.FunctionAround(at) != nullptr &&
        code.IsUsers(at))
      return fmt::format("{}: {}", code.PlaceOf(at), Take(clang_getDiagnosticSpelling(diagnostic.get())));
  }
  return std::nullopt;
}

}  // namespace asctwin
