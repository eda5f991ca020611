// The graph prototypes of op_graph, which some tiling code includes. The OpDef says the same, and is what counts.
#pragma once

#include "asctwin/host/ge_types.h"

namespace asctwin {

// Gives the clauses of a prototype, which are joined by dots, an expression to form.
struct PrototypeClauses {
  constexpr PrototypeClauses Next() const { return *this; }
  constexpr bool End() const { return true; }
};

}  // namespace asctwin

// clang-format off
#define REG_OP(Name)                                                                     \
  namespace op {                                                                         \
  class __attribute__((unavailable("graph operators are not supported yet"))) Name;      \
  }                                                                                      \
  static_assert(::asctwin::PrototypeClauses()
#define OP_END_FACTORY_REG(Name) End());
// clang-format on

#define INPUT(...) Next()
#define OPTIONAL_INPUT(...) Next()
#define DYNAMIC_INPUT(...) Next()
#define OUTPUT(...) Next()
#define DYNAMIC_OUTPUT(...) Next()
#define ATTR(...) Next()
#define REQUIRED_ATTR(...) Next()
#define DATATYPE(...) Next()
