// The elementwise high-level APIs: maths and activations. Each row names an API, its operation, its further template
// parameters, and its types on the 910B and on the 950.
#pragma once

#include "asctwin/kernel/adv/algorithms.h"
#include "asctwin/kernel/adv/temporary.h"

namespace asctwin {

// dst = op(sources...). Each source is a tensor, or else the one scalar.
template <class T, class... Sources>
ASCTWIN_INLINE void IssueFunction(const char* api, Op op, const Temporary& temporary, uint32_t count,
                                  const AscendC::LocalTensor<T>& dst, const Sources&... sources) {
  uint64_t scalar = 0;
  const auto operand = [&](const auto& source) {
    using Source = std::decay_t<decltype(source)>;
    if constexpr (kIsTensor<Source>) {
      return Dense<T>(source);
    } else {
      scalar = BitsOfValue(source);
      return Scalar<Source>();
    }
  };
  Issue({api, op, kKeepSubnormals, Counted(count), Dense(dst), {operand(sources)...}, scalar}, temporary);
}

// The count of a form that takes none. Either source may be a scalar.
template <class A, class B>
ASCTWIN_INLINE uint32_t CommonSize(const char* api, const A& a, const B& b) {
  if constexpr (kIsTensor<A> && kIsTensor<B>)
    CheckLimits(api, Limit{"without a count, the size of src1", b.GetSize(), a.GetSize(), a.GetSize()}.OnlyWarns());
  if constexpr (kIsTensor<A>)
    return a.GetSize();
  else
    return b.GetSize();
}

// In registers, only DOUBLE_FLOAT_TECH needs memory.
template <class T, class A, class B>
ASCTWIN_INLINE TemporarySizes PowerSizes(const A&, const B&, uint32_t count, const AscendC::PowerConfig& config) {
  return tmp_size::Power(kArchitecture, {count, sizeof(T)}, {kIsTensor<A> && kIsTensor<B>, std::is_integral_v<T>})
      .UnusedIf(kArchitecture.runsHighLevelInRegisters && config.algo == AscendC::PowerAlgo::INTRINSIC);
}

template <class T, const AscendC::FmodConfig& config>
ASCTWIN_INLINE TemporarySizes FmodSizes(uint32_t count) {
  static_assert(config.algo == AscendC::FmodAlgo::NORMAL || std::is_same_v<T, float>,
                "Fmod with ITERATION_COMPENSATION takes only float");
  return tmp_size::Fmod(kArchitecture, {count, sizeof(T)});
}

// Past this power, the series of an exponential adds less than a float can show.
constexpr uint8_t kLastVisibleTaylorTerm = 9;

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_TENSOR(name) const LocalTensor<T>& name
#define ASCTWIN_SCALAR(name) asctwin::ScalarOf<T> name

// `sized` is the call's Temporary. It may use `count`, which a form either takes or `declares`.
#define ASCTWIN_FORM(Name, api, op, options, sources, after, declares, sized, operands, on910B, on950)              \
  ASCTWIN_WITH_TEMPORARY(Name, (class T, ASCTWIN_LIST options), (ASCTWIN_TENSOR(dst), ASCTWIN_LIST sources), after, \
                         ASCTWIN_REQUIRE_TYPE(#Name, T, on910B, on950) declares;                                    \
                         asctwin::IssueFunction(api, asctwin::Op::op, sized, count, dst, ASCTWIN_LIST operands))
#define ASCTWIN_USUAL_SIZES(Name) ASCTWIN_SIZED(Name, {count, sizeof(T), isReuseSource})

#define ASCTWIN_COUNTED_AS(Name, api, op, options, sized, on910B, on950) \
  ASCTWIN_FORM(Name, api, op, options, (ASCTWIN_TENSOR(src)), (, uint32_t count), , sized, (src), on910B, on950)
#define ASCTWIN_COUNTED(Name, op, options, on910B, on950) \
  ASCTWIN_COUNTED_AS(Name, #Name, op, options, ASCTWIN_USUAL_SIZES(Name), on910B, on950)
#define ASCTWIN_GELU(Name) \
  ASCTWIN_COUNTED_AS(Name, #Name, Name, ASCTWIN_TRADE_OFF, ASCTWIN_SIZED(Gelu, {count, sizeof(T)}), kFloats, kFloats)

// These also have forms without a count, which take a whole source.
#define ASCTWIN_OF_ONE_AS(Name, api, op, options, sized, on910B, on950)                                               \
  ASCTWIN_FORM(Name, api, op, options, (ASCTWIN_TENSOR(src)), (, uint32_t count), , sized, (src), on910B, on950)      \
  ASCTWIN_FORM(Name, api, op, options, (ASCTWIN_TENSOR(src)), (), const uint32_t count = src.GetSize(), sized, (src), \
               on910B, on950)
#define ASCTWIN_OF_ONE(Name, op, options, on910B, on950) \
  ASCTWIN_OF_ONE_AS(Name, #Name, op, options, ASCTWIN_USUAL_SIZES(Name), on910B, on950)
#define ASCTWIN_OF_TWO(Name, options, A, B, sized, on910B, on950)                                                 \
  ASCTWIN_FORM(Name, #Name, Name, options, (ASCTWIN_##A(a), ASCTWIN_##B(b)), (, uint32_t count), , sized, (a, b), \
               on910B, on950)                                                                                     \
  ASCTWIN_FORM(Name, #Name, Name, options, (ASCTWIN_##A(a), ASCTWIN_##B(b)), (),                                  \
               const uint32_t count = asctwin::CommonSize(#Name, a, b), sized, (a, b), on910B, on950)

// RADIAN_REDUCTION takes any angle, and memory of its own, so its calls go by another name.
#define ASCTWIN_REDUCES(Name) \
  (asctwin::kArchitecture.runsHighLevelInRegisters && config.algo == Name##Algo::RADIAN_REDUCTION)
#define ASCTWIN_PERIODIC(Name)                                                                                  \
  ASCTWIN_OF_ONE_AS(Name, ASCTWIN_REDUCES(Name) ? #Name " with RADIAN_REDUCTION" : #Name, Name,                 \
                    ASCTWIN_CONFIG(default##Name##Config),                                                      \
                    (ASCTWIN_REDUCES(Name) ? ASCTWIN_USUAL_SIZES(RadianReduction) : ASCTWIN_USUAL_SIZES(Name)), \
                    kFloats, kFloats)
#define ASCTWIN_POWER(A, B)                                       \
  ASCTWIN_OF_TWO(Power, ASCTWIN_CONFIG(defaultPowerConfig), A, B, \
                 temporary.Needing(asctwin::PowerSizes<T>(a, b, count, config)), kFloats | kI32, kNumbers & ~kInts64)

#define ASCTWIN_BOUNDED(Name, op)                                                                                  \
  ASCTWIN_FORM(Name, #Name, op, ASCTWIN_REUSE, (ASCTWIN_TENSOR(src)), (, ASCTWIN_SCALAR(bound), uint32_t count), , \
               ASCTWIN_USUAL_SIZES(Clamp), (src, bound), kFloats, kFloats)

#define ASCTWIN_REUSE (bool isReuseSource = false)
#define ASCTWIN_CONFIG(defaults) (bool isReuseSource = false, const decltype(defaults)& config = defaults)
#define ASCTWIN_TRADE_OFF (bool highPrecision = false, bool highPerformance = false)

// clang-format off
ASCTWIN_OF_ONE(Acos,    Acos,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Acosh,   Acosh,   ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Asin,    Asin,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Asinh,   Asinh,   ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Atan,    Atan,    ASCTWIN_CONFIG(defaultAtanConfig),   kFloats, kFloats)
ASCTWIN_OF_ONE(Atanh,   Atanh,   ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Cosh,    Cosh,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Erf,     Erf,     ASCTWIN_CONFIG(defaultErfConfig),    kFloats, kFloats)
ASCTWIN_OF_ONE(Erfc,    Erfc,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Frac,    Frac,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Log,     Ln,      ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Log2,    Log2,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Log10,   Log10,   ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Sigmoid, Sigmoid, ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Sign,    Sign,    ASCTWIN_REUSE,                       kFloats, kFloats | kI64)
ASCTWIN_OF_ONE(Sinh,    Sinh,    ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Tan,     Tan,     ASCTWIN_REUSE,                       kFloats, kFloats)
ASCTWIN_OF_ONE(Tanh,    Tanh,    ASCTWIN_CONFIG(DEFAULT_TANH_CONFIG), kFloats, kFloats)
ASCTWIN_OF_ONE(Trunc,   Trunc,   ASCTWIN_REUSE,                       kFloats, kFloats)

ASCTWIN_COUNTED(Ceil,         Ceil,         ASCTWIN_REUSE,     kFloats, kFloats)
ASCTWIN_COUNTED(Digamma,      Digamma,      ASCTWIN_REUSE,     kFloats, kFloats)
ASCTWIN_COUNTED(Floor,        Floor,        ASCTWIN_REUSE,     kFloats, kFloats)
ASCTWIN_COUNTED(Lgamma,       Lgamma,       ASCTWIN_REUSE,     kFloats, kFloats)
ASCTWIN_COUNTED(Round,        Round,        ASCTWIN_REUSE,     kFloats, kFloats)
ASCTWIN_COUNTED(Silu,         Silu,         ASCTWIN_REUSE,     kFloats, kFloats)

ASCTWIN_PERIODIC(Cos)
ASCTWIN_PERIODIC(Sin)

ASCTWIN_GELU(FasterGelu)
ASCTWIN_GELU(FasterGeluV2)
ASCTWIN_GELU(Gelu)

ASCTWIN_OF_TWO(Fmod, ASCTWIN_CONFIG(DEFAULT_FMOD_CONFIG), TENSOR, TENSOR,
               (temporary.Needing(asctwin::FmodSizes<T, config>(count))), kFloats, kFloats)
ASCTWIN_OF_TWO(Xor, ASCTWIN_REUSE, TENSOR, TENSOR, ASCTWIN_USUAL_SIZES(Xor), kInts16, kInts16)
ASCTWIN_POWER(TENSOR, TENSOR)
ASCTWIN_POWER(TENSOR, SCALAR)
ASCTWIN_POWER(SCALAR, TENSOR)

ASCTWIN_BOUNDED(ClampMax, Min)
ASCTWIN_BOUNDED(ClampMin, Max)

ASCTWIN_WITH_TEMPORARY(Exp, (class T, uint8_t taylorExpandLevel, bool isReuseSource = false),
    (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(src)), (, uint32_t count),
    ASCTWIN_REQUIRE_TYPE("Exp", T, kFloats, kFloats)
    if constexpr (taylorExpandLevel == 0)
      asctwin::IssueFunction("Exp", asctwin::Op::Exp, temporary, count, dst, src);
    else if constexpr (taylorExpandLevel > asctwin::kLastVisibleTaylorTerm)
      asctwin::IssueFunction("Exp", asctwin::Op::Exp, ASCTWIN_USUAL_SIZES(TaylorExp), count, dst, src);
    else
      asctwin::IssueFunction("Exp", asctwin::Op::TaylorExp, ASCTWIN_USUAL_SIZES(TaylorExp), count, dst, src,
                             static_cast<T>(taylorExpandLevel)))
// clang-format on

template <class T, class U, bool isReuseSource = false>
ASCTWIN_INLINE void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, asctwin::ScalarOf<U> scalar,
                         const LocalTensor<uint8_t>& buffer, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Axpy", T, kFloats, kFloats)
  ASCTWIN_REQUIRE_TYPE("Axpy", U, kFloats, kFloats)
  static_assert(sizeof(U) <= sizeof(T), "Axpy cannot add floats to halves");
  // It is a Muls and an Add in float, where only a product of halves is exact.
  constexpr auto kOp = std::is_same_v<U, float> ? asctwin::Op::UnfusedMulAddDst : asctwin::Op::MulAddDst;
  const asctwin::Temporary temporary = asctwin::TemporaryIn(buffer);
  asctwin::IssueFunction("Axpy", kOp, ASCTWIN_USUAL_SIZES(Axpy), count, dst, src, scalar);
}

template <class T, bool isReuseSource = false>
ASCTWIN_INLINE void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count,
                          asctwin::ScalarOf<T> beta) {
  ASCTWIN_REQUIRE_TYPE("Swish", T, kFloats, kFloats)
  asctwin::IssueFunction("Swish", asctwin::Op::Swish, asctwin::kWithoutBuffer, count, dst, src, beta);
}

// dst = x * activation(gate). The formula's sources from the gate on follow the count.
#define ASCTWIN_GLU(Name, formula, types, before, after, count, ...)                                                   \
  ASCTWIN_WITH_TEMPORARY(Name, (class T, bool isReuseSource = false),                                                  \
                         (ASCTWIN_TENSOR(dst), ASCTWIN_TENSOR(x), ASCTWIN_TENSOR(gate) ASCTWIN_LIST before), after,    \
                         ASCTWIN_REQUIRE_TYPE(#Name, T, types, types) IssueFormula(                                    \
                             #Name, asctwin::RowFormula::formula, ASCTWIN_SIZED(Name, {count, sizeof(T)}), count, dst, \
                             EachElement(x), __VA_ARGS__))

// clang-format off
ASCTWIN_GLU(GeGLU,  GeGlu,  kFloats,         (),             (, uint32_t count), count,       EachElement(gate))
ASCTWIN_GLU(GeGLU,  GeGlu,  kFloats,         (),             (),                 x.GetSize(), EachElement(gate))
ASCTWIN_GLU(ReGlu,  ReGlu,  kFloats | kBF16, (),             (, uint32_t count), count,       EachElement(gate))
ASCTWIN_GLU(SwiGLU, SwiGlu, kFloats,         (, float beta), (, uint32_t count), count,       EachElement(gate),
            asctwin::Constant(beta))
ASCTWIN_GLU(SwiGLU, SwiGlu, kFloats,         (, float beta), (),                 x.GetSize(), EachElement(gate),
            asctwin::Constant(beta))
// clang-format on
#undef ASCTWIN_GLU

struct ClampConfig {
  bool isReuseSource;
};
inline constexpr ClampConfig DEFAULT_CLAMP_CONFIG{false};

// Each bound is a scalar or a tensor.
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class Low, class High>
ASCTWIN_INLINE void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Low& low, const High& high,
                          uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Clamp", T, kNone, kNumbers)
  const auto typed = [](const auto& bound) {
    using Bound = std::decay_t<decltype(bound)>;
    return static_cast<std::conditional_t<asctwin::kIsTensor<Bound>, LocalTensor<T>, T>>(bound);
  };
  asctwin::IssueFunction("Clamp", asctwin::Op::Max, asctwin::kWithoutBuffer, count, dst, src, typed(low));
  asctwin::IssueFunction("Clamp", asctwin::Op::Min, {}, count, dst, dst, typed(high));
}

#undef ASCTWIN_TENSOR
#undef ASCTWIN_SCALAR
#undef ASCTWIN_FORM
#undef ASCTWIN_USUAL_SIZES
#undef ASCTWIN_COUNTED_AS
#undef ASCTWIN_COUNTED
#undef ASCTWIN_GELU
#undef ASCTWIN_OF_ONE_AS
#undef ASCTWIN_REDUCES
#undef ASCTWIN_PERIODIC
#undef ASCTWIN_POWER
#undef ASCTWIN_OF_ONE
#undef ASCTWIN_OF_TWO
#undef ASCTWIN_BOUNDED
#undef ASCTWIN_REUSE
#undef ASCTWIN_CONFIG
#undef ASCTWIN_TRADE_OFF

}  // namespace AscendC
