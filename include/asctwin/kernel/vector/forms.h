// What the vector APIs share: masks, repeat strides, and the macros that spell out each API's overloads.
#pragma once

#include "asctwin/abi/fields.h"
#include "asctwin/abi/modes.h"
#include "asctwin/kernel/memory/tensors.h"

namespace asctwin {

// A loss is only a warning, since the call that gets the parameters may have one repeat, and then no use for it.
template <class Field>
ASCTWIN_INLINE Field NarrowStride(const char* name, int64_t blocks) {
  return Narrow<Field>("repeatParams", name, blocks, Severity::Warning);
}

}  // namespace asctwin

namespace AscendC {

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  ASCTWIN_INLINE UnaryRepeatParams(int64_t dstBlock, int64_t srcBlock, int64_t dstRepeat, int64_t srcRepeat,
                                   bool upperHalf = false)
      : dstBlkStride(asctwin::NarrowStride<uint16_t>("dstBlkStride", dstBlock)),
        srcBlkStride(asctwin::NarrowStride<uint16_t>("srcBlkStride", srcBlock)),
        dstRepStride(asctwin::NarrowStride<uint8_t>("dstRepStride", dstRepeat)),
        srcRepStride(asctwin::NarrowStride<uint8_t>("srcRepStride", srcRepeat)),
        halfBlock(upperHalf) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t srcRepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  ASCTWIN_INLINE BinaryRepeatParams(int64_t dstBlock, int64_t src0Block, int64_t src1Block, int64_t dstRepeat,
                                    int64_t src0Repeat, int64_t src1Repeat)
      : dstBlkStride(asctwin::NarrowStride<uint8_t>("dstBlkStride", dstBlock)),
        src0BlkStride(asctwin::NarrowStride<uint8_t>("src0BlkStride", src0Block)),
        src1BlkStride(asctwin::NarrowStride<uint8_t>("src1BlkStride", src1Block)),
        dstRepStride(asctwin::NarrowStride<uint8_t>("dstRepStride", dstRepeat)),
        src0RepStride(asctwin::NarrowStride<uint8_t>("src0RepStride", src0Repeat)),
        src1RepStride(asctwin::NarrowStride<uint8_t>("src1RepStride", src1Repeat)) {}
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = 8;
  uint8_t src0RepStride = 8;
  uint8_t src1RepStride = 8;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct BinaryDefaultType {};
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

ASCTWIN_INLINE void SetMaskCount() { asctwin::SetMaskMode(true); }
ASCTWIN_INLINE void SetMaskNorm() { asctwin::SetMaskMode(false); }

template <class T, MaskMode mode = MaskMode::NORMAL>
ASCTWIN_INLINE void SetVectorMask(uint64_t high, uint64_t low) {
  asctwin::SetMaskBits(low, high);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
ASCTWIN_INLINE void SetVectorMask(int32_t lanes) {
  CheckLimits("SetVectorMask", asctwin::Limit{"len", lanes});
  const auto leading = [](int32_t count) { return count >= 64 ? ~0ULL : count <= 0 ? 0 : (1ULL << count) - 1; };
  if (mode == MaskMode::COUNTER)
    SetVectorMask<T>(0, static_cast<uint32_t>(lanes));
  else
    SetVectorMask<T>(leading(lanes - 64), leading(lanes));
}

struct AscendCUtils {
  template <class T, class... Mask>
  ASCTWIN_INLINE static void SetMask(Mask... mask) {
    SetVectorMask<T>(mask...);
  }
  template <class T>
  ASCTWIN_INLINE static void SetMaskCount() {
    AscendC::SetMaskCount();
  }
  template <class T>
  ASCTWIN_INLINE static void SetMaskNorm() {
    AscendC::SetMaskNorm();
  }
  ASCTWIN_INLINE static int64_t GetRsvdCnt();
  // 1 lets 16-bit floats overflow to infinity, and 0 saturates them.
  ASCTWIN_INLINE static void SetOverflow(uint64_t keepsInfinity) {
    constexpr int kBit = asctwin::SpecialRegisters::kKeepInfinityBit;
    asctwin::SetControlBits(kBit, kBit, keepsInfinity != 0 ? 1 : 0);
  }
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
};

ASCTWIN_INLINE void ResetMask() { SetVectorMask<uint8_t>(FULL_MASK, FULL_MASK); }

}  // namespace AscendC

namespace asctwin {

// A mask parameter: either a number of leading lanes, or an array of bits. One overload thus serves both forms.
class Mask {
 public:
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>, int> = 0>
  ASCTWIN_INLINE Mask(Number lanes) : lanes_(static_cast<uint64_t>(lanes)) {}
  template <class Word, std::enable_if_t<sizeof(Word) == sizeof(uint64_t), int> = 0>
  ASCTWIN_INLINE Mask(const Word* bits) : bits_(reinterpret_cast<const uint64_t*>(bits)) {}

  // Only 16-bit lanes need the second word, and for others the array may not have one.
  template <bool isSetMask, class... Operands>
  ASCTWIN_INLINE Lanes Over(uint32_t repeats) const {
    if (!isSetMask) return {Lanes::Form::CoreMask, repeats, {}};
    if (bits_ == nullptr) return {Lanes::Form::Leading, repeats, {lanes_}};
    return {Lanes::Form::Bits, repeats, {bits_[0], ((sizeof(Operands) <= 2) && ...) ? bits_[1] : 0}};
  }

 private:
  uint64_t lanes_ = 0;
  const uint64_t* bits_ = nullptr;
};

template <bool isSetMask = true>
ASCTWIN_INLINE Lanes Counted(uint32_t count) {
  return {isSetMask || !kArchitecture.countUsesMask ? Lanes::Form::Count : Lanes::Form::CoreMask, 1, {count}};
}

template <class T>
ASCTWIN_INLINE Operand Strided(const AscendC::LocalTensor<T>& tensor, uint16_t blockStride, uint16_t repeatStride) {
  return {tensor.Where(), Operand::Kind::Tensor, ElementTypeOf<T>(), blockStride, repeatStride};
}

// Without gaps, in an instruction that also has elements of type Other. The wider type sets the lanes of a repeat.
template <class Other = void, class T>
ASCTWIN_INLINE Operand Dense(const AscendC::LocalTensor<T>& tensor) {
  if constexpr (std::is_void_v<Other>)
    return Strided(tensor, 1, 8);
  else
    return Strided(tensor, 1, kBitsOf<Other> > kBitsOf<T> ? 8 * kBitsOf<T> / kBitsOf<Other> : 8);
}

template <class T>
ASCTWIN_INLINE Operand Scalar() {
  return {{}, Operand::Kind::Scalar, ElementTypeOf<T>()};
}

// The operands of the forms that take repeat strides. The vendor's API has 8 bits for the repeats. Here they stay wide
// until they reach the device, which can then report what is lost.
template <bool isSetMask, class T, class U>
ASCTWIN_INLINE VectorInstruction Repeated(const char* api, Op op, uint8_t mode, const AscendC::LocalTensor<T>& dst,
                                          const AscendC::LocalTensor<U>& src, Mask mask, uint32_t repeats,
                                          const AscendC::UnaryRepeatParams& params) {
  return {api,
          op,
          mode,
          mask.Over<isSetMask, T, U>(repeats),
          Strided(dst, params.dstBlkStride, params.dstRepStride),
          {Strided(src, params.srcBlkStride, params.srcRepStride)},
          0};
}

template <bool isSetMask, class T, class U>
ASCTWIN_INLINE VectorInstruction Repeated(const char* api, Op op, uint8_t mode, const AscendC::LocalTensor<T>& dst,
                                          const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<U>& src1,
                                          Mask mask, uint32_t repeats, const AscendC::BinaryRepeatParams& params) {
  return {api,
          op,
          mode,
          mask.Over<isSetMask, T, U>(repeats),
          Strided(dst, params.dstBlkStride, params.dstRepStride),
          {Strided(src0, params.src0BlkStride, params.src0RepStride),
           Strided(src1, params.src1BlkStride, params.src1RepStride)},
          0};
}

// The operands of the forms that take a count.
template <class T, class U, class... More>
ASCTWIN_INLINE VectorInstruction Contiguous(const char* api, Op op, uint8_t mode, Lanes lanes,
                                            const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                                            const More&... more) {
  return {api, op, mode, lanes, Dense<U>(dst), {Dense<T>(src), Dense<T>(more)...}, 0};
}

// Makes a scalar the second source, or else the first.
template <class T>
ASCTWIN_INLINE VectorInstruction WithScalar(VectorInstruction instruction, const T& scalar, bool first = false) {
  instruction.src[1] = instruction.src[0];
  instruction.src[first ? 0 : 1] = Scalar<T>();
  instruction.scalar = BitsOfValue(scalar);
  return instruction;
}

// For an instruction whose one source so far is `second`. If `first` is a tensor too, the one at `kScalarAt` only gives
// its first element, and the other has the strides.
template <int kScalarAt, class First, class T>
ASCTWIN_INLINE VectorInstruction WithEitherScalar(VectorInstruction instruction, const First& first,
                                                  const AscendC::LocalTensor<T>&) {
  if constexpr (std::is_base_of_v<AscendC::LocalTensor<T>, First>) {
    static_assert(kScalarAt == 0 || kScalarAt == 1, "scalarTensorIndex must be 0 or 1");
    instruction.src[1] = instruction.src[0];
    instruction.src[0].place = first.Where();
    instruction.src[kScalarAt].kind = Operand::Kind::FirstElement;
    return instruction;
  } else {
    return WithScalar<T>(instruction, first, true);
  }
}

}  // namespace asctwin
