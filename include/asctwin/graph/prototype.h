// REG_OP, which makes the class op::Name for building graphs. Tiling code includes prototypes too, and since all here
// is inline and unused there, it needs no library. The types that a prototype lists are ignored: the OpDef's count.
#pragma once

#include "asctwin/graph/operator.h"

namespace asctwin {

// The clauses are joined by dots, so each ends one expression, declares its members, and starts the next expression.
struct PrototypeClause {
  constexpr bool End() const { return true; }
};

// What set_attr_ takes.
template <class Held>
using AttributeArgument = std::conditional_t<std::is_same<Held, std::string>::value, Text, Held>;

}  // namespace asctwin

// clang-format off
#define ASCTWIN_START_CLAUSE static_assert(::asctwin::PrototypeClause()
#define ASCTWIN_END_CLAUSE End(), "");
#define ASCTWIN_CHAINED(signature, call) Self& signature { call; return *this; }

#define REG_OP(Name)                                                                                   \
  namespace op {                                                                                       \
  class Name : public ::ge::Operator {                                                                 \
    using Self = Name;                                                                                 \
   public:                                                                                             \
    Name() : Name("") {}                                                                               \
    explicit Name(const ::asctwin::Text& name) : ::ge::Operator(Declared(), name, #Name) {}            \
    ASCTWIN_START_CLAUSE
#define OP_END_FACTORY_REG(Name) ASCTWIN_END_CLAUSE }; }

#define ASCTWIN_SINGLE_INPUT(x, kind)                                                                  \
  ASCTWIN_END_CLAUSE                                                                                   \
  Declared declared_input_##x = DeclareInput(#x, ::asctwin::PortKind::kind);                           \
  static std::string name_in_##x() { return #x; }                                                      \
  ASCTWIN_CHAINED(set_input_##x(const ::ge::Operator& source, uint32_t output = 0),                    \
                  SetInput(#x, source, output))                                                        \
  ASCTWIN_CHAINED(set_input_##x(const ::ge::Operator& source, const ::asctwin::Text& output),          \
                  SetInput(#x, source, output))                                                        \
  ASCTWIN_CHAINED(set_input_##x##_by_name(const ::ge::Operator& source, const ::asctwin::Text& output),\
                  SetInput(#x, source, output))                                                        \
  ::ge::TensorDesc get_input_desc_##x() const { return GetInputDescByName(#x); }                       \
  ::ge::graphStatus update_input_desc_##x(const ::ge::TensorDesc& description) {                       \
    return UpdateInputDesc(#x, description);                                                           \
  }                                                                                                    \
  ASCTWIN_START_CLAUSE
#define INPUT(x, ...) ASCTWIN_SINGLE_INPUT(x, Required)
#define OPTIONAL_INPUT(x, ...) ASCTWIN_SINGLE_INPUT(x, Optional)

#define DYNAMIC_INPUT(x, ...)                                                                          \
  ASCTWIN_END_CLAUSE                                                                                   \
  Declared declared_input_##x = DeclareInput(#x, ::asctwin::PortKind::List);                           \
  ASCTWIN_CHAINED(create_dynamic_input_##x(uint32_t length, bool = true),                              \
                  DynamicInputRegister(#x, length))                                                    \
  ASCTWIN_CHAINED(create_dynamic_input_byindex_##x(uint32_t length, size_t),                           \
                  DynamicInputRegister(#x, length))                                                    \
  ASCTWIN_CHAINED(set_dynamic_input_##x(uint32_t member, const ::ge::Operator& source,                 \
                                        uint32_t output = 0),                                          \
                  SetInput(#x, member, source, output))                                                \
  ASCTWIN_CHAINED(set_dynamic_input_##x(uint32_t member, const ::ge::Operator& source,                 \
                                        const ::asctwin::Text& output),                                \
                  SetInput(#x, member, source, output))                                                \
  ::ge::TensorDesc get_dynamic_input_desc_##x(uint32_t member) const {                                 \
    return GetDynamicInputDesc(#x, member);                                                            \
  }                                                                                                    \
  ::ge::graphStatus update_dynamic_input_desc_##x(uint32_t member, const ::ge::TensorDesc& description) { \
    return UpdateDynamicInputDesc(#x, member, description);                                            \
  }                                                                                                    \
  ASCTWIN_START_CLAUSE

#define OUTPUT(y, ...)                                                                                 \
  ASCTWIN_END_CLAUSE                                                                                   \
  Declared declared_output_##y = DeclareOutput(#y, ::asctwin::PortKind::Required);                     \
  static std::string name_out_##y() { return #y; }                                                     \
  ::ge::TensorDesc get_output_desc_##y() const { return GetOutputDescByName(#y); }                     \
  ::ge::graphStatus update_output_desc_##y(const ::ge::TensorDesc& description) {                      \
    return UpdateOutputDesc(#y, description);                                                          \
  }                                                                                                    \
  ASCTWIN_START_CLAUSE

#define DYNAMIC_OUTPUT(y, ...)                                                                         \
  ASCTWIN_END_CLAUSE                                                                                   \
  Declared declared_output_##y = DeclareOutput(#y, ::asctwin::PortKind::List);                         \
  ASCTWIN_CHAINED(create_dynamic_output_##y(uint32_t length, bool = true),                             \
                  DynamicOutputRegister(#y, length))                                                   \
  ::ge::TensorDesc get_dynamic_output_desc_##y(uint32_t member) const {                                \
    return GetDynamicOutputDesc(#y, member);                                                           \
  }                                                                                                    \
  ::ge::graphStatus update_dynamic_output_desc_##y(uint32_t member, const ::ge::TensorDesc& description) { \
    return UpdateDynamicOutputDesc(#y, member, description);                                           \
  }                                                                                                    \
  ASCTWIN_START_CLAUSE

#define ASCTWIN_ATTRIBUTE(a, Held, ...)                                                                \
  ASCTWIN_END_CLAUSE                                                                                   \
  Declared declared_attribute_##a = __VA_ARGS__;                                                       \
  static std::string name_attr_##a() { return #a; }                                                    \
  ASCTWIN_CHAINED(set_attr_##a(const ::asctwin::AttributeArgument<Held>& given), SetAttr(#a, given))   \
  template <class Result>                                                                              \
  ::ge::graphStatus get_attr_##a(Result& result) const { return GetAttr(#a, result); }                 \
  Held get_attr_##a() const {                                                                          \
    Held result = Held();                                                                              \
    GetAttr(#a, result);                                                                               \
    return result;                                                                                     \
  }                                                                                                    \
  ASCTWIN_START_CLAUSE
#define ATTR(a, Kind, ...) ASCTWIN_ATTRIBUTE(a, Op##Kind, DeclareAttributeOf<Op##Kind>(#a, __VA_ARGS__))
#define REQUIRED_ATTR(a, Kind) ASCTWIN_ATTRIBUTE(a, Op##Kind, DeclareAttribute(#a))

#define GRAPH(g) ASCTWIN_END_CLAUSE Declared declared_subgraph_##g = DeclareSubgraph(#g); ASCTWIN_START_CLAUSE
#define DYNAMIC_GRAPH(g) GRAPH(g)
#define DATATYPE(...) ASCTWIN_END_CLAUSE ASCTWIN_START_CLAUSE
// clang-format on
