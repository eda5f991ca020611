// The functions that fill in the tiling of a high-level API.
#pragma once

#include "asctwin/host/high_level_sizes.h"

namespace optiling {

// The qualified name tells the toolchain that the kernel has the struct already.
#define ASCTWIN_TILING_CLASS(Name, FIELDS)                                                                      \
  class Name : public TilingDef {                                                                               \
   public:                                                                                                      \
    Name() : TilingDef("AscendC::tiling::" #Name) {}                                                            \
    void Assign(const AscendC::tiling::Name& plain){FIELDS(ASCTWIN_ASSIGN_FIELD)} FIELDS(TILING_DATA_FIELD_DEF) \
  };
#define ASCTWIN_ASSIGN_FIELD(Type, name) set_##name(plain.name);

// Programs define macros called M and N.
#pragma push_macro("M")
#pragma push_macro("N")
#undef M
#undef N
ASCTWIN_TILING_STRUCTS(ASCTWIN_TILING_CLASS)
#pragma pop_macro("M")
#pragma pop_macro("N")
#undef ASCTWIN_ASSIGN_FIELD
#undef ASCTWIN_TILING_CLASS

}  // namespace optiling

namespace asctwin {

// `original` ends with the length of a row without its padding.
template <class Tiling>
Tiling NormTilingFor(const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes) {
  const ge::Shape padded = WithoutOriginalLength(shape);
  return {LengthFromEnd(padded, 2),
          LengthFromEnd(padded, 1),
          LengthFromEnd(padded, 0),
          LengthFromEnd(original, 0),
          bufferBytes,
          bufferBytes / static_cast<uint32_t>(sizeof(float))};
}

}  // namespace asctwin

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

// Defines a tiling function for both forms of its struct, which goes between the parameters `before` and `after`. The
// rest is the struct's value, where `Tiling` names its type. A function that returns bool returns `succeeds`.
// clang-format off
#define ASCTWIN_HOST_LIST(...) __VA_ARGS__
#define ASCTWIN_CHECKED_TILING(Result, Function, Name, before, after, succeeds, ...)              \
  inline Result Function(ASCTWIN_HOST_LIST before, tiling::Name& out ASCTWIN_HOST_LIST after) {   \
    using Tiling = tiling::Name;                                                                  \
    out = __VA_ARGS__;                                                                            \
    return static_cast<Result>(succeeds);                                                         \
  }                                                                                               \
  inline Result Function(ASCTWIN_HOST_LIST before, optiling::Name& out ASCTWIN_HOST_LIST after) { \
    using Tiling = tiling::Name;                                                                  \
    out.Assign(__VA_ARGS__);                                                                      \
    return static_cast<Result>(succeeds);                                                         \
  }
#define ASCTWIN_TILING(Function, Name, before, after, ...) \
  ASCTWIN_CHECKED_TILING(void, Function, Name, before, after, true, __VA_ARGS__)
#define ASCTWIN_SOFTMAX(Function, Name, sizes, after)                                                            \
  ASCTWIN_TILING(Function, Name, (const ge::Shape& shape, ASCTWIN_HOST_LIST sizes, uint32_t bufferBytes), after, \
                 asctwin::SoftMaxTilingOf<Tiling>(asctwin::MatrixOf(shape, totalBytes), bufferBytes))
#define ASCTWIN_NORM(Function, Name)                                                                 \
  ASCTWIN_TILING(Function, Name, (const ge::Shape& shape, uint32_t bufferBytes, uint32_t, bool), (), \
                 asctwin::NormTilingFor<Tiling>(shape, shape, bufferBytes))

ASCTWIN_SOFTMAX(SoftMaxTilingFunc,        SoftMaxTiling,    (uint32_t totalBytes), ())
ASCTWIN_SOFTMAX(LogSoftMaxTilingFunc,     LogSoftMaxTiling, (uint32_t totalBytes), ())
ASCTWIN_SOFTMAX(SoftMaxGradTilingFunc,    SoftMaxTiling,    (uint32_t totalBytes), (, bool = false))
ASCTWIN_SOFTMAX(SoftMaxFlashTilingFunc,   SoftMaxTiling,    (uint32_t totalBytes), (, bool = false))
ASCTWIN_SOFTMAX(SoftMaxFlashV2TilingFunc, SoftMaxTiling,    (uint32_t, uint32_t totalBytes),
                (, bool, bool = false, bool = false))
ASCTWIN_SOFTMAX(SoftMaxFlashV3TilingFunc, SoftMaxTiling,    (uint32_t, uint32_t totalBytes), (, bool, bool = false))

ASCTWIN_NORM(GetLayerNormNDTilingInfo,         LayerNormTiling)
ASCTWIN_NORM(GetLayerNormNDTillingInfo,        LayerNormTiling)
ASCTWIN_NORM(GetLayerNormGradNDTilingInfo,     LayerNormGradTiling)
ASCTWIN_NORM(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling)

ASCTWIN_TILING(GetLayerNormNDTilingInfo, LayerNormSeparateTiling,
    (const ge::Shape& shape, uint32_t, uint32_t, bool, bool), (),
    Tiling{asctwin::LengthFromEnd(shape, 1), asctwin::LengthFromEnd(shape, 0)})
ASCTWIN_TILING(PadTilingFunc, PadTiling, (const ge::Shape& shape, const ge::Shape& original, uint32_t, uint32_t), (),
    Tiling{asctwin::LengthFromEnd(shape, 1), asctwin::LengthFromEnd(shape, 0), asctwin::LengthFromEnd(original, 1),
           asctwin::LengthFromEnd(original, 0)})
ASCTWIN_TILING(UnPadTilingFunc, UnPadTiling, (const ge::Shape& shape, uint32_t, uint32_t), (),
    Tiling{asctwin::LengthFromEnd(shape, 1), asctwin::LengthFromEnd(shape, 0)})
// 7 is TRANSPOSE_ND2ND_ONLY, whose tiling has the sides of the matrix in param1 and param2.
#define ASCTWIN_TRANSPOSE(Name) \
  ASCTWIN_TILING(Name, ConfusionTransposeTiling, (const ge::Shape& shape, uint32_t, uint32_t, uint32_t type), (), \
      type == 7 ? Tiling{0, asctwin::LengthFromEnd(shape, 1), asctwin::LengthFromEnd(shape, 0)} \
                : Tiling{asctwin::LengthFromEnd(shape, 3), asctwin::LengthFromEnd(shape, 2), \
                         asctwin::LengthFromEnd(shape, 1), asctwin::LengthFromEnd(shape, 0)})
ASCTWIN_TRANSPOSE(GetTransposeTilingInfo)
ASCTWIN_TRANSPOSE(GetConfusionTransposeTilingInfo)
#undef ASCTWIN_TRANSPOSE

ASCTWIN_TILING(GetGroupNormNDTilingInfo, GroupNormTiling,
    (const ge::Shape& shape, uint32_t bufferBytes, uint32_t, bool, uint32_t groups), (),
    Tiling{asctwin::LengthFromEnd(shape, 3), asctwin::LengthFromEnd(shape, 2),
           asctwin::LengthFromEnd(shape, 1) * asctwin::LengthFromEnd(shape, 0), groups,
           groups == 0 ? 0 : asctwin::LengthFromEnd(shape, 2) / groups, bufferBytes / 4})

ASCTWIN_CHECKED_TILING(bool, GetBatchNormNDTilingInfo, BatchNormTiling,
    (const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes, uint32_t typeSize, bool), (, bool = false),
    bufferBytes >= asctwin::tmp_size::BatchNorm(asctwin::TiledArchitecture(),
                                                asctwin::BatchesOf(shape, original, typeSize)).least,
    Tiling{asctwin::LengthFromEnd(original, 2), asctwin::LengthFromEnd(shape, 1) * asctwin::LengthFromEnd(shape, 0)})
ASCTWIN_CHECKED_TILING(bool, GetDeepNormTilingInfo, DeepNormTiling,
    (const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes, uint32_t typeSize, bool isReuseSource,
     bool), (),
    bufferBytes >= asctwin::tmp_size::DeepNorm(asctwin::TiledArchitecture(),
                                               asctwin::MatrixOf(shape, typeSize, isReuseSource)).least,
    asctwin::NormTilingFor<Tiling>(shape, original, bufferBytes))
ASCTWIN_CHECKED_TILING(bool, TopKTilingFunc, TopkTiling,
    (const asctwin::Platform&, int32_t inner, int32_t outter, int32_t k, uint32_t, bool, TopKMode, bool), (),
    k > 0 && k <= inner && inner % 32 == 0, Tiling{4 * inner, inner * outter})

#undef ASCTWIN_NORM
#undef ASCTWIN_SOFTMAX
#undef ASCTWIN_TILING
#undef ASCTWIN_CHECKED_TILING
#undef ASCTWIN_HOST_LIST

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  return asctwin::IsBasicBlock(tiling.splitM, tiling.splitK) && tiling.tailM == 0 && tiling.splitK * typeSize >= 256;
}
inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t typeSize = 2) {
  AscendC::tiling::SoftMaxTiling plain;
  plain.splitM = tiling.get_splitM();
  plain.splitK = tiling.get_splitK();
  plain.tailM = tiling.get_tailM();
  return IsBasicBlockInSoftMax(plain, typeSize);
}

// clang-format on

inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes,
                                 uint32_t typeSize, tiling::RmsNormTiling& out, bool isBasicBlock = false) {
  const asctwin::tmp_size::Matrix padded = asctwin::MatrixOf(shape, typeSize);
  const asctwin::tmp_size::Matrix unpadded = asctwin::MatrixOf(original, typeSize);
  const auto rows = static_cast<uint32_t>(padded.rows);
  uint32_t most = 0;
  uint32_t least = 0;
  if (!GetRmsNormMaxMinTmpSize(shape, typeSize, most, least, isBasicBlock) || bufferBytes < least ||
      unpadded.rows != rows || unpadded.width > padded.width)
    return false;
  out.bLength = shape.GetDimNum() > 2 ? static_cast<uint32_t>(shape.GetDim(0)) : 1;
  out.sLength = rows / out.bLength;
  out.hLength = static_cast<uint32_t>(padded.width);
  out.originalHLength = static_cast<uint32_t>(unpadded.width);
  out.reciprocalOfHLength = 1.0F / static_cast<float>(unpadded.width);
  out.mainBsLength = asctwin::BatchOf(rows, least, bufferBytes);
  out.mainBsLengthAlign = (out.mainBsLength + 7) / 8 * 8;
  out.mainBshLength = out.mainBsLength * out.hLength;
  out.loopRound = rows / out.mainBsLength;
  out.inputTailPos = out.loopRound * out.mainBshLength;
  out.tailBsLength = rows % out.mainBsLength;
  out.tailBshLength = out.tailBsLength * out.hLength;
  return true;
}
inline bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& original, uint32_t bufferBytes,
                                 uint32_t typeSize, optiling::RmsNormTiling& out, bool isBasicBlock = false) {
  tiling::RmsNormTiling plain;
  if (!GetRmsNormTilingInfo(shape, original, bufferBytes, typeSize, plain, isBasicBlock)) return false;
  out.Assign(plain);
  return true;
}

}  // namespace AscendC
