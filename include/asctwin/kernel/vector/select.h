// Compare and Select, which write and read one bit for each element.
#pragma once

#include "asctwin/kernel/vector/forms.h"

namespace asctwin {

// With `advances` false, every repeat uses the first repeat's bits.
ASCTWIN_INLINE Operand BitsIn(const TensorView& tensor, bool advances = true) {
  return {tensor.Where(), Operand::Kind::Tensor, ElementType::Bit, 1, static_cast<uint16_t>(advances ? 1 : 0)};
}

ASCTWIN_INLINE Operand CompareRegister(ElementType type = ElementType::Bit) {
  return {{}, Operand::Kind::CompareRegister, type};
}

// `instruction` was built with a source standing in for the destination.
template <class T>
ASCTWIN_INLINE void IssueCompare(VectorInstruction instruction, const Operand& bits, AscendC::CMPMODE mode) {
  ASCTWIN_REQUIRE_TYPE("Compare", T, kFloats | kI32, kNumbers | kF64)
  instruction.mode = static_cast<uint8_t>(mode);
  instruction.dst = bits;
  Issue(instruction);
}

template <class T>
ASCTWIN_INLINE void IssueSelect(VectorInstruction instruction, const Operand& bits) {
  ASCTWIN_REQUIRE_TYPE("Select", T, kFloats, kNumbers)
  instruction.src[2] = bits;
  Issue(instruction);
}

}  // namespace asctwin

namespace AscendC {

template <class T, class U>
ASCTWIN_INLINE void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                            CMPMODE mode, uint32_t count) {
  asctwin::IssueCompare<T>(
      asctwin::Contiguous("Compare", asctwin::Op::Compare, 0, asctwin::Counted(count), src0, src0, src1),
      asctwin::BitsIn(dst), mode);
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                            CMPMODE mode, asctwin::Mask mask, uint32_t repeats, const BinaryRepeatParams& params) {
  asctwin::IssueCompare<T>(
      asctwin::Repeated<isSetMask>("Compare", asctwin::Op::Compare, 0, src0, src0, src1, mask, repeats, params),
      asctwin::BitsIn(dst), mode);
}
template <class T, bool isSetMask = true>
ASCTWIN_INLINE void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, asctwin::Mask mask,
                            const BinaryRepeatParams& params) {
  asctwin::IssueCompare<T>(
      asctwin::Repeated<isSetMask>("Compare", asctwin::Op::Compare, 0, src0, src0, src1, mask, 1, params),
      asctwin::CompareRegister(), mode);
}

#define ASCTWIN_COMPARE_WITH_SCALAR(Name)                                                                           \
  template <class T, class U>                                                                                       \
  ASCTWIN_INLINE void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, asctwin::ScalarOf<T> scalar,       \
                           CMPMODE mode, uint32_t count) {                                                          \
    asctwin::IssueCompare<T>(                                                                                       \
        WithScalar(asctwin::Contiguous(#Name, asctwin::Op::Compare, 0, asctwin::Counted(count), src, src), scalar), \
        asctwin::BitsIn(dst), mode);                                                                                \
  }                                                                                                                 \
  template <class T, class U, bool isSetMask = true>                                                                \
  ASCTWIN_INLINE void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, asctwin::ScalarOf<T> scalar,       \
                           CMPMODE mode, asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params) {   \
    asctwin::IssueCompare<T>(                                                                                       \
        WithScalar(asctwin::Repeated<isSetMask>(#Name, asctwin::Op::Compare, 0, src, src, mask, repeats, params),   \
                   scalar),                                                                                         \
        asctwin::BitsIn(dst), mode);                                                                                \
  }

ASCTWIN_COMPARE_WITH_SCALAR(Compares)
ASCTWIN_COMPARE_WITH_SCALAR(CompareScalar)
#undef ASCTWIN_COMPARE_WITH_SCALAR

// On the 950 the scalar may also come first, or be the first element of a tensor.
template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class U, class First>
ASCTWIN_INLINE void Compares(const LocalTensor<U>& dst, const First& src0, const LocalTensor<T>& src1, CMPMODE mode,
                             uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Compares with the scalar first or in a tensor", T, kNone, kAny)
  const auto unary = asctwin::Contiguous("Compares", asctwin::Op::Compare, 0, asctwin::Counted(count), src1, src1);
  asctwin::IssueCompare<T>(asctwin::WithEitherScalar<config.scalarTensorIndex>(unary, src0, src1), asctwin::BitsIn(dst),
                           mode);
}
template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class U, class First>
ASCTWIN_INLINE void Compares(const LocalTensor<U>& dst, const First& src0, const LocalTensor<T>& src1, CMPMODE mode,
                             asctwin::Mask mask, uint32_t repeats, const UnaryRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Compares with the scalar first or in a tensor", T, kNone, kAny)
  const auto unary =
      asctwin::Repeated<isSetMask>("Compares", asctwin::Op::Compare, 0, src1, src1, mask, repeats, params);
  asctwin::IssueCompare<T>(asctwin::WithEitherScalar<config.scalarTensorIndex>(unary, src0, src1), asctwin::BitsIn(dst),
                           mode);
}

// Select's isSetMask is reserved: a form that has a mask argument always uses it.
template <class T, class U>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
                           const LocalTensor<T>& src1, SELMODE mode, uint32_t count) {
  asctwin::IssueSelect<T>(
      asctwin::Contiguous("Select", asctwin::Op::Select, 0, asctwin::Counted(count), dst, src0, src1),
      asctwin::BitsIn(bits, mode != SELMODE::VSEL_CMPMASK_SPR));
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
                           const LocalTensor<T>& src1, SELMODE mode, asctwin::Mask mask, uint32_t repeats,
                           const BinaryRepeatParams& params) {
  asctwin::IssueSelect<T>(
      asctwin::Repeated<true>("Select", asctwin::Op::Select, 0, dst, src0, src1, mask, repeats, params),
      asctwin::BitsIn(bits, mode != SELMODE::VSEL_CMPMASK_SPR));
}
template <class T, class U>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
                           asctwin::ScalarOf<T> scalar, SELMODE, uint32_t count) {
  asctwin::IssueSelect<T>(
      WithScalar(asctwin::Contiguous("Select", asctwin::Op::Select, 0, asctwin::Counted(count), dst, src), scalar),
      asctwin::BitsIn(bits));
}
template <class T, class U, bool isSetMask = true>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
                           asctwin::ScalarOf<T> scalar, SELMODE, asctwin::Mask mask, uint32_t repeats,
                           const BinaryRepeatParams& params) {
  asctwin::IssueSelect<T>(
      WithScalar(asctwin::Repeated<true>("Select", asctwin::Op::Select, 0, dst, src, src, mask, repeats, params),
                 scalar),
      asctwin::BitsIn(bits));
}

// The 950's other places for the scalar. Two tensors only come here if the call names its `config`.
template <class = BinaryDefaultType, class U = uint8_t, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T,
          class First>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const First& src0,
                           const LocalTensor<T>& src1, SELMODE, uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("Select with the scalar first or in a tensor", T, kNone, kNumbers)
  const auto unary = asctwin::Contiguous("Select", asctwin::Op::Select, 0, asctwin::Counted(count), dst, src1);
  asctwin::IssueSelect<T>(asctwin::WithEitherScalar<config.scalarTensorIndex>(unary, src0, src1),
                          asctwin::BitsIn(bits));
}
template <class = BinaryDefaultType, class U = uint8_t, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class First>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const First& src0,
                           const LocalTensor<T>& src1, SELMODE, asctwin::Mask mask, uint32_t repeats,
                           const BinaryRepeatParams& params) {
  ASCTWIN_REQUIRE_TYPE("Select with the scalar first or in a tensor", T, kNone, kNumbers)
  const auto both = asctwin::Repeated<true>("Select", asctwin::Op::Select, 0, dst, src1, src1, mask, repeats, params);
  auto instruction = asctwin::WithEitherScalar<config.scalarTensorIndex>(both, src0, src1);
  if (instruction.src[1].kind == asctwin::Operand::Kind::Tensor) instruction.src[1] = both.src[1];
  asctwin::IssueSelect<T>(instruction, asctwin::BitsIn(bits));
}

// These two take the core's mask. The compare register holds the bits for the first, and the scalar for the second.
template <class T, SELMODE mode>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                           uint32_t repeats, const BinaryRepeatParams& params) {
  static_assert(mode == SELMODE::VSEL_CMPMASK_SPR,
                "Select with the address of its bits in the compare register is not supported yet");
  asctwin::IssueSelect<T>(
      asctwin::Repeated<false>("Select", asctwin::Op::Select, 0, dst, src0, src1, 0, repeats, params),
      asctwin::CompareRegister());
}
template <class T, class U>
ASCTWIN_INLINE void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src,
                           uint32_t repeats, const BinaryRepeatParams& params) {
  auto instruction = asctwin::Repeated<false>("Select", asctwin::Op::Select, 0, dst, src, src, 0, repeats, params);
  instruction.src[1] = asctwin::CompareRegister(asctwin::ElementTypeOf<T>());
  asctwin::IssueSelect<T>(instruction, asctwin::BitsIn(bits));
}

template <class T>
ASCTWIN_INLINE void GetCmpMask(const LocalTensor<T>& dst) {
  asctwin::MoveCompareRegister(dst.Where(), true);
}
template <class T>
ASCTWIN_INLINE void SetCmpMask(const LocalTensor<T>& src) {
  asctwin::MoveCompareRegister(src.Where(), false);
}

}  // namespace AscendC
