// AscendQuant, AscendDequant and AscendAntiQuant, in the forms that every chip has.
#pragma once

#include "asctwin/kernel/adv/temporary.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count = 0, uint32_t offsets = 0, uint32_t scales = 0, uint32_t bufferBytes = 0)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(bufferBytes) {}
  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

struct ASCTWIN_NOT_SUPPORTED("AscendQuant per token or per group, which Quantize replaces,") AscendQuantParam;
struct ASCTWIN_NOT_SUPPORTED("AscendDequant per token or per group, which Dequantize replaces,") AscendDeQuantParam;
struct ASCTWIN_NOT_SUPPORTED("AscendAntiQuant per token or per group, which AntiQuantize replaces,")
    AscendAntiQuantParam;

enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t calCount = 0;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace asctwin {

template <class T>
ASCTWIN_INLINE QuantizeInstruction::Parameter PerChannel(const AscendC::LocalTensor<T>& values, uint32_t channels) {
  return {Dense(values), channels, 0};
}
ASCTWIN_INLINE QuantizeInstruction::Parameter PerTensor(float value) { return {{}, 0, value}; }

template <class Result, class T>
ASCTWIN_INLINE void IssueQuantize(const AscendC::AscendQuantConfig& config, const Temporary& temporary,
                                  const AscendC::LocalTensor<Result>& dst, const AscendC::LocalTensor<T>& src,
                                  QuantizeInstruction::Parameter scale, QuantizeInstruction::Parameter offset,
                                  uint32_t count) {
  ASCTWIN_REQUIRE_TYPE("AscendQuant", Result, kI8, kI8 | kFp8 | kHiF8)
  ASCTWIN_REQUIRE_TYPE("AscendQuant", T, kFloats, kFloats | kBF16)
  // A configuration that is complete takes the place of the arguments.
  if (config.calcCount != 0 && config.workLocalSize != 0 &&
      (scale.tensor.kind == Operand::Kind::Absent || config.scaleCount != 0)) {
    count = config.calcCount;
    scale.channels = offset.channels = config.scaleCount;
  }
  const bool hasBuffer = temporary.source == Temporary::Source::Buffer;
  CheckLimits("AscendQuant", Limit{"the count", count}.MultipleOf(kPerBlock<T>).OnlyWarns(),
              Limit{"workLocalSize", config.workLocalSize, 0, temporary.bytes}.If(hasBuffer));
  Issue(QuantizeInstruction{count, Dense(dst), Dense(src), scale, offset,
                            ASCTWIN_SIZED(AscendQuant, {count, sizeof(T)})});
}

// A scale of 64 bits has a float in its low half.
template <class T>
ASCTWIN_INLINE RowOperand ForEachChannel(const AscendC::LocalTensor<T>& values) {
  if constexpr (std::is_same_v<T, uint64_t>)
    return {Dense(values.template ReinterpretCast<float>()), 0, 1, 1, 2};
  else
    return EachElement(values);
}

// For rows of `width` elements, of which `size` in a row, or else in a column, share a value.
template <class T>
ASCTWIN_INLINE RowOperand ForEachGroup(const AscendC::LocalTensor<T>& values, uint32_t width, uint32_t size,
                                       bool inRows) {
  if (!inRows) return {Dense(values), width, 1, size};
  return {Dense(values), size == 0 ? 0 : (width + size - 1) / size, size};
}

template <AscendC::DeQuantMode mode, class T, class Scale>
ASCTWIN_INLINE void IssueDequant(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<int32_t>& src,
                                 const RowOperand& scale, const Temporary& temporary, AscendC::DequantParams shape) {
  ASCTWIN_REQUIRE_TYPE("AscendDequant", T, kFloats | kBF16, kFloats | kBF16)
  ASCTWIN_REQUIRE_TYPE("AscendDequant's scale", Scale, kF32 | kBF16 | kU64, kF32 | kBF16 | kU64)
  const uint32_t used = shape.calCount;
  if (used == 0 || used > shape.n) Refuse("AscendDequant: calCount must be 1 to n");
  if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && used % kPerBlock<T> == 0 &&
      shape.n % used == 0)
    shape = {shape.n / used, used, used};
  Issue(RowsInstruction{"AscendDequant",
                        RowFormula::Scale,
                        {shape.m, used, used},
                        {EachElement(dst, InWholeBlocks<T>(shape.n))},
                        {EachElement(src, shape.n), scale},
                        ASCTWIN_SIZED(AscendDequant, {shape.m, shape.n, sizeof(T)})});
}

// The source is [k, n], or [n, k] if transposed, and its groups lie along k. A scale or offset is a tensor or a scalar.
template <bool isTranspose, class T, class U, class Offset, class Scale>
ASCTWIN_INLINE void IssueAntiQuant(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                                   const Offset& offset, const Scale& scale, const Temporary& temporary, uint32_t k,
                                   AscendC::AntiQuantShapeInfo shape) {
  ASCTWIN_REQUIRE_TYPE("AscendAntiQuant", T, kF16 | kBF16, kF16 | kBF16)
  ASCTWIN_REQUIRE_TYPE("AscendAntiQuant", U, kI8 | kI4, kI8 | kFp8 | kHiF8 | kFp4)
  if (k == 0 || k > src.GetSize()) Refuse("AscendAntiQuant: k must be 1 to the size of the source");
  uint32_t n = src.GetSize() / k;
  uint32_t groups = 1;
  if constexpr (kIsTensor<Scale>) {
    if (const AscendC::ShapeInfo stated = scale.GetShapeInfo(); shape.scaleHeight == 0 && stated.shapeDim == 2)
      shape = {0, 0, stated.shape[0], stated.shape[1]};
    if (shape.scaleHeight != 0) n = isTranspose ? shape.scaleHeight : shape.scaleWidth;
    groups = shape.scaleHeight == 0 ? scale.GetSize() / n : isTranspose ? shape.scaleWidth : shape.scaleHeight;
  }
  const uint32_t groupSize = kBitsOf<U> == 4 && kArchitecture.runsHighLevelInRegisters ? 32
                             : groups == 0                                             ? 0
                                                                                       : k / groups;
  const Rows rows = isTranspose ? Rows{n, k, k} : Rows{k, n, n};
  const auto operand = [&](const auto& values) {
    if constexpr (kIsTensor<std::decay_t<decltype(values)>>)
      return ForEachGroup(values, rows.width, groupSize, isTranspose);
    else
      return Constant(values);
  };
  CheckLimits("AscendAntiQuant", Limit{"when transposed, k", k}.MultipleOf(kPerBlock<U>).If(isTranspose));
  const tmp_size::AntiQuantForm form{kIsTensor<Scale> ? uint64_t{n} * groups : 1, isTranspose,
                                     kBitsOf<U> == 4 && kArchitecture.runsHighLevelInRegisters,
                                     std::is_same_v<T, half>};
  const bool inHalves = std::is_same_v<T, half> && !kArchitecture.runsHighLevelInRegisters;
  Issue(RowsInstruction{"AscendAntiQuant",
                        inHalves ? RowFormula::AntiQuantizeInHalves : RowFormula::AntiQuantize,
                        rows,
                        {EachElement(dst, rows.width)},
                        {EachElement(src, rows.width), operand(scale), operand(offset)},
                        ASCTWIN_SIZED(AscendAntiQuant, {rows.count, rows.width, 1}, form)});
}

}  // namespace asctwin

namespace AscendC {

// After the parameters come the scale, the offset and the count. The second pair of overloads is the 950's, with a
// choice of results.
#define ASCTWIN_QUANT(parameters, ...)                                                                                \
  ASCTWIN_WITH_TEMPORARY(                                                                                             \
      AscendQuant, (class T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG), \
      (const LocalTensor<int8_t>& dst, const LocalTensor<T>& src), (, ASCTWIN_LIST parameters),                       \
      using asctwin::PerChannel, asctwin::PerTensor;                                                                  \
      IssueQuantize(config, temporary, dst, src, __VA_ARGS__))                                                        \
  ASCTWIN_WITH_TEMPORARY(AscendQuant, (class Result, class T, bool isReuseSource = false),                            \
                         (const LocalTensor<Result>& dst, const LocalTensor<T>& src), (, ASCTWIN_LIST parameters),    \
                         using asctwin::PerChannel, asctwin::PerTensor;                                               \
                         IssueQuantize({}, temporary, dst, src, __VA_ARGS__))

// clang-format off
ASCTWIN_QUANT((float scale, float offset, uint32_t count), PerTensor(scale), PerTensor(offset), count)
ASCTWIN_QUANT((float scale, float offset),                 PerTensor(scale), PerTensor(offset), src.GetSize())

ASCTWIN_QUANT((const LocalTensor<T>& scales, asctwin::ScalarOf<T> offset, uint32_t scaleCount, uint32_t count),
              PerChannel(scales, scaleCount), PerTensor(offset), count)
ASCTWIN_QUANT((const LocalTensor<T>& scales, asctwin::ScalarOf<T> offset),
              PerChannel(scales, scales.GetSize()), PerTensor(offset), src.GetSize())

ASCTWIN_QUANT((const LocalTensor<T>& scales, const LocalTensor<T>& offsets, uint32_t scaleCount, uint32_t offsetCount,
               uint32_t count),
              PerChannel(scales, scaleCount), PerChannel(offsets, offsetCount), count)
ASCTWIN_QUANT((const LocalTensor<T>& scales, const LocalTensor<T>& offsets),
              PerChannel(scales, scales.GetSize()), PerChannel(offsets, offsets.GetSize()), src.GetSize())
#undef ASCTWIN_QUANT

#define ASCTWIN_DEQUANT(Parameter, operand, after, ...)                                                  \
  ASCTWIN_WITH_TEMPORARY(AscendDequant,                                                                  \
      (class T, class Scale, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW),                   \
      (const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, const Parameter& scale), after,       \
      asctwin::IssueDequant<mode, T, Scale>(dst, src, asctwin::operand(scale), temporary, __VA_ARGS__))

ASCTWIN_DEQUANT(LocalTensor<Scale>, ForEachChannel, (, DequantParams shape), shape)
ASCTWIN_DEQUANT(LocalTensor<Scale>, ForEachChannel, (, uint32_t count),      {1, src.GetSize(), count})
ASCTWIN_DEQUANT(LocalTensor<Scale>, ForEachChannel, (),                      {1, src.GetSize(), scale.GetSize()})
ASCTWIN_DEQUANT(Scale,              Constant,       (, DequantParams shape), shape)
#undef ASCTWIN_DEQUANT

#define ASCTWIN_ANTI_QUANT(parameters, offset)                                                           \
  ASCTWIN_WITH_TEMPORARY(AscendAntiQuant, (class U, class T, bool isTranspose),                          \
      (const LocalTensor<T>& dst, const LocalTensor<U>& src, ASCTWIN_LIST parameters),                   \
      (, uint32_t k, const AntiQuantShapeInfo& shape = {}),                                              \
      asctwin::IssueAntiQuant<isTranspose>(dst, src, offset, scale, temporary, k, shape))

ASCTWIN_ANTI_QUANT((const LocalTensor<T>& offset, const LocalTensor<T>& scale), offset)
ASCTWIN_ANTI_QUANT((const LocalTensor<T>& scale),                               0)
ASCTWIN_ANTI_QUANT((const LocalTensor<fp8_e8m0_t>& scale),                      0)
ASCTWIN_ANTI_QUANT((T offset, T scale),                                         offset)
ASCTWIN_ANTI_QUANT((T scale),                                                   0)
#undef ASCTWIN_ANTI_QUANT
// clang-format on

}  // namespace AscendC
