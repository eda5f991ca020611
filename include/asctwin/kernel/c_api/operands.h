// What the vector instructions on pointers share. Most take either a count, or repeats and strides under the mask that
// the core has. A function passes those last arguments on as its `shape`, and so needs only one overload for both.
//
// They build their instructions themselves, because the checker tells by an instruction's name that it is of the C API,
// for which the vendor's compiler adds no flags.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/abi/rules.h"
#include "asctwin/kernel/c_api/core.h"

namespace asctwin::c_api {

template <class T>
ASCTWIN_INLINE Operand At(const char* api, const T* address, uint16_t blockStride = 1, uint16_t repeatStride = 8) {
  return {LocalPlaceOf(api, address), Operand::Kind::Tensor, ElementTypeOf<T>(), blockStride, repeatStride};
}

// The repeat stride of contiguous elements of T. The wider of the two types sets the lanes of a repeat.
template <class T, class Other>
constexpr uint16_t kDenseStride = kBitsOf<Other> > kBitsOf<T> ? 8 * kBitsOf<T> / kBitsOf<Other> : 8;

ASCTWIN_INLINE Lanes Repeats(uint8_t repeats) { return {Lanes::Form::CoreMask, repeats, {}}; }

template <class T, class U>
ASCTWIN_INLINE VectorInstruction Unary(const char* api, Op op, T* dst, const U* src, uint32_t count) {
  return {api, op, 0, Counted(count), At(api, dst, 1, kDenseStride<T, U>), {At(api, src, 1, kDenseStride<U, T>)}, 0};
}
template <class T, class U>
ASCTWIN_INLINE VectorInstruction Unary(const char* api, Op op, T* dst, const U* src, uint8_t repeats, uint16_t dstBlock,
                                       uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat) {
  return {api, op, 0, Repeats(repeats), At(api, dst, dstBlock, dstRepeat), {At(api, src, srcBlock, srcRepeat)}, 0};
}

template <class T, class U>
ASCTWIN_INLINE VectorInstruction Binary(const char* api, Op op, T* dst, const U* src0, const U* src1, uint32_t count) {
  VectorInstruction instruction = Unary(api, op, dst, src0, count);
  instruction.src[1] = At(api, src1, 1, kDenseStride<U, T>);
  return instruction;
}
template <class T, class U>
ASCTWIN_INLINE VectorInstruction Binary(const char* api, Op op, T* dst, const U* src0, const U* src1, uint8_t repeats,
                                        uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat,
                                        uint8_t src0Repeat, uint8_t src1Repeat) {
  VectorInstruction instruction = Unary(api, op, dst, src0, repeats, dstBlock, src0Block, dstRepeat, src0Repeat);
  instruction.src[1] = At(api, src1, src1Block, src1Repeat);
  return instruction;
}

}  // namespace asctwin::c_api
