// AscendQuant, per tensor and per channel.
#pragma once

#include "asctwin/high_level/temporary.h"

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

struct ASCTWIN_NOT_SUPPORTED("AscendQuant per token or per group") AscendQuantParam;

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
  Issue(QuantizeInstruction{count, Dense(dst), Dense(src), scale, offset, temporary});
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
// clang-format on
#undef ASCTWIN_QUANT

}  // namespace AscendC
