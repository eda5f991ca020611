// The elementwise high-level APIs that only the 950 has, and its random numbers.
#pragma once

#include "asctwin/kernel/adv/arrangement.h"
#include "asctwin/kernel/adv/math.h"

namespace AscendC {

// clang-format off
#define ASCTWIN_CONFIG(Name, NAME)  \
  struct Name##Config {             \
    bool isReuseSource = false;     \
  };                                \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG;
#define ASCTWIN_OPTIONS(Name, NAME) const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T
#define ASCTWIN_TENSOR(name) const LocalTensor<T>& name

// Defines an API and its configuration. It has a count, and elements of the types `types`.
#define ASCTWIN_COUNTED(Name, NAME, types, parameters, ...)                                          \
  ASCTWIN_CONFIG(Name, NAME)                                                                         \
  ASCTWIN_WITH_TEMPORARY(Name, (ASCTWIN_OPTIONS(Name, NAME)), parameters, (, uint32_t count),        \
                         using namespace asctwin; ASCTWIN_REQUIRE_TYPE(#Name, T, kNone, types) __VA_ARGS__)

#define ASCTWIN_BITWISE(op, OP)                                                                      \
  ASCTWIN_COUNTED(Bitwise##op, BITWISE_##OP, kInts, (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(a), ASCTWIN_TENSOR(b)), \
                  IssueFunction("Bitwise" #op, Op::op, temporary, count, dst, a, b))

ASCTWIN_BITWISE(And, AND)
ASCTWIN_BITWISE(Or, OR)
ASCTWIN_BITWISE(Xor, XOR)
ASCTWIN_COUNTED(BitwiseNot, BITWISE_NOT, kInts, (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(src)),
    IssueFunction("BitwiseNot", Op::Not, temporary, count, dst, src))
ASCTWIN_COUNTED(Rint, RINT, kFloats, (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(src)),
    IssueFunction("Rint", Op::Round, temporary, count, dst, src))
ASCTWIN_COUNTED(SinCos, SINCOS, kFloats, (ASCTWIN_TENSOR(sines), ASCTWIN_TENSOR(cosines), ASCTWIN_TENSOR(src)),
    IssueFunction("SinCos", Op::Sin, ASCTWIN_SIZED(RadianReduction, {count, sizeof(T)}), count, sines, src);
    IssueFunction("SinCos", Op::Cos, ASCTWIN_SIZED(RadianReduction, {count, sizeof(T)}), count, cosines, src))
ASCTWIN_COUNTED(Fma, FMA, kFloats, (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(a), ASCTWIN_TENSOR(b), ASCTWIN_TENSOR(c)),
    IssueFormula("Fma", RowFormula::Fma, temporary, count, dst, EachElement(a), EachElement(b), EachElement(c)))

#define ASCTWIN_HYPOT(after, count)                                                                  \
  ASCTWIN_WITH_TEMPORARY(Hypot, (class T, bool isReuseSource = false),                               \
      (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(a), ASCTWIN_TENSOR(b)), after,                            \
      ASCTWIN_REQUIRE_TYPE("Hypot", T, kNone, kFloats | kBF16)                                       \
      IssueFormula("Hypot", asctwin::RowFormula::Hypot, temporary, count, dst, EachElement(a), EachElement(b)))

ASCTWIN_HYPOT((, uint32_t count), count)
ASCTWIN_HYPOT((), asctwin::CommonSize("Hypot", a, b))

// Its results are bools, or of the type of its sources if that is among `results`.
#define ASCTWIN_PREDICATE(Name, options, results, types, parameters, ...)                            \
  ASCTWIN_WITH_TEMPORARY(Name, options, (ASCTWIN_TENSOR(dst), ASCTWIN_LIST parameters), (, uint32_t count), \
      ASCTWIN_REQUIRE_TYPE(#Name, U, kNone, types)                                                   \
      ASCTWIN_REQUIRE_TYPE(#Name, T, kNone, kBool | (std::is_same_v<T, U> ? results : kNone))        \
      IssueFormula(#Name, asctwin::RowFormula::Name, temporary, count, dst, __VA_ARGS__))
#define ASCTWIN_OF_ONE(Name, NAME, results, types)                                                   \
  ASCTWIN_CONFIG(Name, NAME)                                                                         \
  ASCTWIN_PREDICATE(Name, (ASCTWIN_OPTIONS(Name, NAME), class U), results, types, (const LocalTensor<U>& src), \
                    EachElement(src))
#define ASCTWIN_OF_TWO(Name, NAME)                                                                   \
  ASCTWIN_CONFIG(Name, NAME)                                                                         \
  ASCTWIN_PREDICATE(Name, (ASCTWIN_OPTIONS(Name, NAME), class U), kNone, kNumbers | kBool,           \
                    (const LocalTensor<U>& a, const LocalTensor<U>& b), EachElement(a), EachElement(b))

ASCTWIN_PREDICATE(IsFinite, (class U, class T), kAny, kFloats | kBF16, (const LocalTensor<U>& src), EachElement(src))
ASCTWIN_OF_ONE(IsInf, IS_INF, kAny, kFloats)
ASCTWIN_OF_ONE(IsNan, IS_NAN, kAny, kFloats)
ASCTWIN_OF_ONE(LogicalNot, LOGICAL_NOT, kNone, kNumbers | kBool)
ASCTWIN_OF_TWO(LogicalAnd, LOGICAL_AND)
ASCTWIN_OF_TWO(LogicalOr, LOGICAL_OR)
ASCTWIN_OF_TWO(LogicalXor, LOGICAL_XOR)

// If both sources are tensors, the configuration says whose first element is the scalar.
#define ASCTWIN_WITH_SCALAR_OPERAND(Name, NAME)                                                      \
  struct Name##sConfig {                                                                             \
    bool isReuseSource = false;                                                                      \
    int8_t scalarTensorIndex = 1;                                                                    \
  };                                                                                                 \
  inline constexpr Name##sConfig DEFAULT_##NAME##_CONFIG;                                            \
  template <ASCTWIN_OPTIONS(Name##s, NAME), class A, class B>                                        \
  ASCTWIN_INLINE void Name##s(ASCTWIN_TENSOR(dst), const A& a, const B& b, uint32_t count) {         \
    ASCTWIN_REQUIRE_TYPE(#Name "s", T, kNone, kBool)                                                 \
    static_assert(asctwin::kIsTensor<A> || asctwin::kIsTensor<B>, #Name "s needs a tensor among its sources"); \
    constexpr int kScalar = asctwin::kIsTensor<A> && asctwin::kIsTensor<B> ? config.scalarTensorIndex : -1; \
    IssueFormula(#Name "s", asctwin::RowFormula::Name, asctwin::kWithoutBuffer, count, dst,           \
                 asctwin::VectorOrScalar(a, kScalar == 0), asctwin::VectorOrScalar(b, kScalar == 1)); \
  }

ASCTWIN_WITH_SCALAR_OPERAND(LogicalAnd, LOGICAL_ANDS)
ASCTWIN_WITH_SCALAR_OPERAND(LogicalOr, LOGICAL_ORS)
// clang-format on
#undef ASCTWIN_WITH_SCALAR_OPERAND
#undef ASCTWIN_OF_TWO
#undef ASCTWIN_OF_ONE
#undef ASCTWIN_PREDICATE
#undef ASCTWIN_HYPOT
#undef ASCTWIN_BITWISE
#undef ASCTWIN_COUNTED
#undef ASCTWIN_TENSOR
#undef ASCTWIN_OPTIONS
#undef ASCTWIN_CONFIG

template <class T, class A, class B, class Condition>
ASCTWIN_INLINE void Where(const LocalTensor<T>& dst, const A& ifTrue, const B& ifFalse,
                          const LocalTensor<Condition>& conditions, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Where", T, kNone, kNumbers | kBool)
  ASCTWIN_REQUIRE_TYPE("Where's condition", Condition, kNone, kBool)
  IssueChoice("Where", 1, count, dst, ifTrue, ifFalse, Dense(conditions), count, asctwin::kWithoutBuffer);
}

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];
struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t rounds = 7, class T>
ASCTWIN_INLINE void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                                 const PhiloxRandomParams& params) {
  ASCTWIN_REQUIRE_TYPE("PhiloxRandom", T, kNone, kInts32 | kF32)
  static_assert(rounds == 7 || rounds == 10, "PhiloxRandom takes 7 or 10 rounds");
  asctwin::CheckLimits("PhiloxRandom", asctwin::Limit{"row", params.row, 1}.OnlyWarns(),
                       asctwin::Limit{"column", params.column, 1}.OnlyWarns());
  Issue(asctwin::PhiloxInstruction{Dense(dst), key, counter, rounds, params.row, params.column, params.stride});
}
template <uint16_t rounds = 7, class T>
ASCTWIN_INLINE void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                                 uint16_t count) {
  PhiloxRandom<rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count});
}

}  // namespace AscendC
