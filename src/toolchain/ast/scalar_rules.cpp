// The arithmetic that a core's scalar unit lacks. A constant is always fine, since the compiler folds it.
#include <algorithm>

#include "toolchain/ast/device_language.h"

namespace asctwin {
namespace {

// Narrower types fit an int, and no report says that the compiler refuses them.
bool IsUnsigned(CXTypeKind kind) { return kind >= CXType_UInt && kind <= CXType_UInt128; }

bool IsExplicitCast(const Node& node) {
  return node.Kind() == CXCursor_CStyleCastExpr || node.Kind() == CXCursor_CXXStaticCastExpr ||
         node.Kind() == CXCursor_CXXFunctionalCastExpr;
}

bool IsHalf(const Node& operand) {
  // An array of them is a pointer in arithmetic.
  const std::optional<Node> record = operand.AsWritten().Record();
  return record && operand.AsWritten().TypeKind() == CXType_Record && record->Name() == "Float16Format";
}

// The operands of +, -, * or /, with or without an assignment, whether that is built in or overloaded.
std::vector<Node> OperandsOfArithmetic(const Tokens& tokens, const Node& node) {
  const bool isOverloaded = node.Kind() == CXCursor_CallExpr && node.Name().starts_with("operator");
  if (!isOverloaded && node.Kind() != CXCursor_BinaryOperator && node.Kind() != CXCursor_CompoundAssignOperator)
    return {};
  const std::vector<Node> children = node.Children();
  if (children.size() != (isOverloaded ? 3 : 2)) return {};
  const std::string_view sign = tokens[children.front().Last() + 1];
  if (sign != "+" && sign != "-" && sign != "*" && sign != "/") return {};
  return {children.front(), children.back()};
}

// A literal such as 0.5 is a float to the vendor's compiler, so only what is spelled `double` is one.
bool IsSpelledDouble(const DeviceCode& code, const Node& operand) {
  const Node written = operand.AsWritten();
  if (written.TypeKind() != CXType_Double || written.IsConstant()) return false;
  return std::ranges::any_of(written.Referenced(), [&](const Node& declaration) {
    const bool isData = !declaration.IsFunction() && declaration.IsUsers();
    return isData && code.Mentions(declaration.First(), declaration.Token(), "double");
  });
}

}  // namespace

std::string ScalarRuleBrokenBy(const DeviceCode& code, const Node& node, const Architecture& architecture) {
  constexpr const char* kNoDouble = "device code has no arithmetic on double, nor casts to or from it; use float";
  if (const std::vector<Node> operands = OperandsOfArithmetic(code.tokens, node); !operands.empty()) {
    if (std::ranges::any_of(operands, [&](const Node& one) { return IsSpelledDouble(code, one); })) return kNoDouble;
    if (!architecture.hasScalarHalfArithmetic && std::ranges::any_of(operands, IsHalf) && !node.IsConstant())
      return "this chip has no scalar arithmetic on half or bfloat16_t; cast the operands to float";
  }

  const bool isExplicit = IsExplicitCast(node);
  if (!isExplicit && node.Kind() != CXCursor_UnexposedExpr) return "";
  const std::vector<Node> children = node.Children();
  if (children.empty() || clang_isExpression(children.back().Kind()) == 0) return "";
  const Node source = children.back();
  const CXTypeKind to = node.TypeKind();
  const CXTypeKind from = (isExplicit ? source.AsWritten() : source).TypeKind();
  if (to == from || to < CXType_Bool || to > CXType_Double || node.IsConstant()) return "";
  if (IsSpelledDouble(code, source) ||
      (isExplicit && to == CXType_Double && code.Mentions(node.First(), source.First(), "double")))
    return kNoDouble;
  const bool convertsUnsigned = (to == CXType_Float && IsUnsigned(from)) || (from == CXType_Float && IsUnsigned(to));
  // A sample of the vendor's for the 910B converts implicitly, so only a cast is known to be refused.
  if (isExplicit && convertsUnsigned && !architecture.convertsUnsignedScalars)
    return "this chip cannot convert a scalar between float and an unsigned type; cast it to int32_t or int64_t first";
  return "";
}

}  // namespace asctwin
