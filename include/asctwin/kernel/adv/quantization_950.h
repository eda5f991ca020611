// Quantize, Dequantize and AntiQuantize, which only the 950 has.
#pragma once

#include "asctwin/kernel/adv/quantization.h"

namespace AscendC {

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };
using DequantizePolicy = QuantizePolicy;
using AntiQuantizePolicy = QuantizePolicy;

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};
using AntiQuantizeConfig = DequantizeConfig;

struct QuantizeParams {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t groupSize = 0;
};
using DequantizeParams = QuantizeParams;
using AntiQuantizeParams = QuantizeParams;

}  // namespace AscendC

namespace asctwin {

// A mode that the type lacks gives way to its usual one.
template <class T>
constexpr Rounding QuantizeRounding(AscendC::RoundMode mode) {
  const auto wanted = static_cast<Rounding>(mode);
  if (std::is_same_v<T, hifloat8_t>) return wanted == Rounding::Hybrid ? wanted : Rounding::NearestAway;
  const bool hasIt = !ChipHas<T>(types::kFp8, types::kFp8) && wanted > Rounding::None && wanted <= Rounding::TowardZero;
  return hasIt ? wanted : Rounding::NearestEven;
}

template <const auto& config, class T, class U, class Scale, class Offset>
ASCTWIN_INLINE void IssueScaled(const char* api, RowFormula formula, Rounding rounding,
                                const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                                const Scale& scale, const Offset& offset, const Temporary& temporary,
                                const AscendC::QuantizeParams& shape) {
  using Policy = AscendC::QuantizePolicy;
  static_assert(kIsTensor<Scale> != (config.policy == Policy::PER_TENSOR), "only PER_TENSOR takes a scalar scale");
  constexpr bool kInGroups = config.policy == Policy::PER_GROUP;
  constexpr bool kHasFloat4 = kBitsOf<T> == 4 || kBitsOf<U> == 4;
  static_assert(!kHasFloat4 || (kInGroups && !config.hasOffset), "4-bit floats take only PER_GROUP, and no offset");
  CheckLimits(api, Limit{"n", shape.n}.MultipleOf(kPerBlock<U>).OnlyWarns(),
              Limit{"groupSize", shape.groupSize, 32}.MultipleOf(32).If(kInGroups));
  const auto operand = [&](const auto& values) {
    if constexpr (!kIsTensor<std::decay_t<decltype(values)>>)
      return Constant(values);
    else if constexpr (config.policy == Policy::PER_GROUP)
      return ForEachGroup(values, shape.n, shape.groupSize, config.kDim == 1);
    else
      return config.policy == Policy::PER_TOKEN ? EachRow(values) : ForEachChannel(values);
  };
  Issue(
      RowsInstruction{api,
                      formula,
                      {shape.m, shape.n, shape.n},
                      {EachElement(dst, shape.n)},
                      {EachElement(src, shape.n), operand(scale), config.hasOffset ? operand(offset) : Constant(-0.0F)},
                      temporary,
                      rounding});
}

}  // namespace asctwin

namespace AscendC {

// clang-format off
ASCTWIN_WITH_TEMPORARY(Quantize, (const QuantizeConfig& config, class T, class U, class Scale, class Offset),
    (const LocalTensor<T>& dst, const LocalTensor<U>& src),
    (, const Scale& scale, const Offset& offset, const QuantizeParams& shape),
    ASCTWIN_REQUIRE_TYPE("Quantize", T, kNone, kI8 | kFp8 | kHiF8 | kFp4)
    ASCTWIN_REQUIRE_TYPE("Quantize", U, kNone, kFloats | kBF16)
    asctwin::IssueScaled<config>("Quantize", asctwin::RowFormula::Quantize,
                                 asctwin::QuantizeRounding<T>(config.roundMode), dst, src, scale, offset, temporary, shape))

#define ASCTWIN_WIDENING(Name, sources)                                                                        \
  ASCTWIN_WITH_TEMPORARY(Name, (const Name##Config& config, class T, class U, class Scale, class Offset),      \
      (const LocalTensor<T>& dst, const LocalTensor<U>& src, const Scale& scale, const Offset& offset),        \
      (, const Name##Params& shape),                                                                           \
      ASCTWIN_REQUIRE_TYPE(#Name, T, kNone, kFloats | kBF16)                                                   \
      ASCTWIN_REQUIRE_TYPE(#Name, U, kNone, sources)                                                           \
      static_assert(sizeof(U) == 1 || !config.hasOffset, "Dequantize takes no offset");                        \
      asctwin::IssueScaled<config>(#Name, asctwin::RowFormula::AntiQuantize, asctwin::Rounding::NearestEven, dst, \
                                   src, scale, offset, temporary, shape))

ASCTWIN_WIDENING(AntiQuantize, kI8 | kFp8 | kHiF8 | kFp4)
ASCTWIN_WIDENING(Dequantize, kI32 | kF32)
#undef ASCTWIN_WIDENING
// clang-format on

}  // namespace AscendC
