// The 950's arithmetic on tensors of complex numbers, which only the forms with a count have.
#pragma once

#include "asctwin/kernel/adv/temporary.h"

namespace asctwin {

template <class T>
constexpr bool kIsComplex = false;
#if __NPU_ARCH__ == 3510
template <class Part>
constexpr bool kIsComplex<AscendC::Complex<Part>> = true;
#endif

template <class T>
constexpr bool HasComplexForm(Op op) {
  return kIsComplex<T> && (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Div);
}

template <class T>
ASCTWIN_INLINE auto PartsOf(const AscendC::LocalTensor<T>& tensor) {
  return tensor.template ReinterpretCast<decltype(T::real)>();
}

// `second` is a tensor or one number. Each number is a row of two parts.
template <Op op, class T, class Second>
ASCTWIN_INLINE void IssueComplex(const char* api, const AscendC::LocalTensor<T>& dst,
                                 const AscendC::LocalTensor<T>& first, const Second& second, int32_t count) {
  constexpr RowFormula kFormula = op == Op::Add   ? RowFormula::ComplexAdd
                                  : op == Op::Sub ? RowFormula::ComplexSub
                                  : op == Op::Mul ? RowFormula::ComplexMul
                                                  : RowFormula::ComplexDiv;
  const auto issue = [&](const RowOperand& tensor, const T& number) __attribute__((always_inline)) {
    Issue(RowsInstruction{api,
                          kFormula,
                          {static_cast<uint32_t>(count), 2, 2},
                          {EachElement(PartsOf(dst), 2)},
                          {EachElement(PartsOf(first), 2), tensor, Constant(number.real), Constant(number.imag)}});
  };
  if constexpr (!kIsTensor<Second>)
    issue(Constant(-0.0F), second);
  else if constexpr (op == Op::Add || op == Op::Sub)
    Issue(Contiguous(api, op, 0, Counted(2 * count), PartsOf(dst), PartsOf(first), PartsOf(second)));
  else
    issue(EachElement(PartsOf(second), 2), T(-0.0F, -0.0F));
}

}  // namespace asctwin

#if __NPU_ARCH__ == 3510
namespace AscendC {

template <class Part, class T, std::enable_if_t<std::is_same_v<T, Complex<Part>>, int> = 0>
ASCTWIN_INLINE void Abs(const LocalTensor<Part>& dst, const LocalTensor<T>& src, const int32_t& count) {
  Issue(asctwin::RowsInstruction{"Abs",
                                 asctwin::RowFormula::ComplexAbs,
                                 {static_cast<uint32_t>(count), 2, 2},
                                 {EachRow(dst)},
                                 {EachElement(PartsOf(src), 2)}});
}

}  // namespace AscendC
#endif
