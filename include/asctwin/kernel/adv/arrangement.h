// The high-level APIs that place elements without computing on them: broadcasts, masks, padding and layouts.
#pragma once

#include "asctwin/kernel/adv/math.h"
#include "asctwin/kernel/language/layout.h"
#include "asctwin/kernel/vector/transpose.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

using tiling::ConfusionTransposeTiling, tiling::PadTiling, tiling::UnPadTiling;

struct BroadcastTiling {
  uint32_t oriRank = 0;
};

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};
using DropOutShapeInfo = SelectWithBytesMaskShapeInfo;

struct PadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};
struct UnPadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
};

struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};
template <class SrcLayout, class DstLayout>
struct TransDataParams {
  SrcLayout srcLayout;
  DstLayout dstLayout;
};

}  // namespace AscendC

namespace asctwin {

// Each source is a tensor or a scalar.
template <class T, class A, class B>
ASCTWIN_INLINE void IssueChoice(const char* api, uint32_t rows, uint32_t width, const AscendC::LocalTensor<T>& dst,
                                const A& ifSet, const B& ifClear, const Operand& mask, uint64_t maskRowStep,
                                const Temporary& temporary) {
  const auto source = [](const auto& values) -> ChooseInstruction::Source {
    if constexpr (kIsTensor<std::decay_t<decltype(values)>>)
      return {Dense(static_cast<const AscendC::LocalTensor<T>&>(values))};
    else
      return {Scalar<T>(), BitsOfValue(static_cast<T>(values))};
  };
  Issue(
      ChooseInstruction{api, rows, width, Dense(dst), {source(ifSet), source(ifClear)}, mask, maskRowStep, temporary});
}

// Returns the temporary memory that the shape takes.
template <class T, class Mask, bool isReuseMask>
ASCTWIN_INLINE TemporarySizes CheckSelect(const char* api, const AscendC::SelectWithBytesMaskShapeInfo& shape) {
  constexpr uint32_t kMaskStep = kPerBlock < Mask >> 16 ? kPerBlock<Mask> : 16;
  // Rows of the same length are selected as one.
  const bool trimsMask = shape.maskLastAxis != shape.srcLastAxis;
  const Limit source = Limit{"srcLastAxis", shape.srcLastAxis}.MultipleOf(kPerBlock<T>);
  const Limit mask = Limit{"maskLastAxis", shape.maskLastAxis}.MultipleOf(kMaskStep);
  CheckLimits(api, source.OnlyWarns(), trimsMask && shape.firstAxis > 1 ? mask : mask.OnlyWarns());
  const uint64_t count = uint64_t{shape.firstAxis} * shape.srcLastAxis;
  return tmp_size::Select(kArchitecture, count, trimsMask && !isReuseMask ? count * sizeof(Mask) : 0);
}

}  // namespace asctwin

namespace AscendC {

// clang-format off
#define ASCTWIN_BROADCAST(Name)                                                                                \
  ASCTWIN_WITH_TEMPORARY(Name, (class T, int32_t dim, int32_t axis, bool isReuseSource = false),               \
      (const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape, const uint32_t* srcShape), (), \
      ASCTWIN_REQUIRE_TYPE(#Name, T, kNumbers & ~kInts64, kAny & ~kI4 & ~kFp4)                                  \
      static_assert((dim == 1 || dim == 2) && (axis == 0 || axis == 1), #Name ": dim must be 1 or 2, and axis 0 or 1"); \
      if (dim == 2 && srcShape[1 - axis] != dstShape[1 - axis])                                                \
        asctwin::Refuse(#Name ": the shapes may differ only in the axis that its template argument names");    \
      const asctwin::tmp_size::Matrix result{dim == 2 ? dstShape[0] : 1, dstShape[dim - 1], sizeof(T)};        \
      const uint64_t srcCount = uint64_t{dim == 2 ? srcShape[0] : 1} * srcShape[dim - 1];                      \
      Issue(asctwin::BroadcastInstruction{dim, dstShape, srcShape, Dense(dst), Dense(src),                     \
                                          ASCTWIN_SIZED(Broadcast, result, srcCount, axis == 1)}))

ASCTWIN_BROADCAST(Broadcast)
ASCTWIN_BROADCAST(BroadCast)
#undef ASCTWIN_BROADCAST

#define ASCTWIN_SELECT(Name, A, B)                                                                             \
  template <class T, class U, bool isReuseMask = true>                                                         \
  ASCTWIN_INLINE void Name(const LocalTensor<T>& dst, const A& ifClear, const B& ifSet, const LocalTensor<U>& mask, \
                           const asctwin::SharedBuffer& buffer, const SelectWithBytesMaskShapeInfo& shape) {   \
    ASCTWIN_REQUIRE_TYPE(#Name, T, kFloats, kFloats)                                                           \
    ASCTWIN_REQUIRE_TYPE(#Name "'s mask", U, kBool | (kInts & ~kInts64), kBool | (kInts & ~kInts64))           \
    const asctwin::TemporarySizes sizes = asctwin::CheckSelect<T, U, isReuseMask>(#Name, shape);               \
    IssueChoice(#Name, shape.firstAxis, shape.srcLastAxis, dst, ifSet, ifClear, Dense(mask), shape.maskLastAxis, \
                TemporaryIn(buffer).Needing(sizes));                                                           \
  }

ASCTWIN_SELECT(Select,              LocalTensor<T>,       asctwin::ScalarOf<T>)
ASCTWIN_SELECT(Select,              asctwin::ScalarOf<T>, LocalTensor<T>)
ASCTWIN_SELECT(SelectWithBytesMask, LocalTensor<T>,       asctwin::ScalarOf<T>)
ASCTWIN_SELECT(SelectWithBytesMask, asctwin::ScalarOf<T>, LocalTensor<T>)
#undef ASCTWIN_SELECT

// Modes 1 and 2 take a byte for each element, and 3 and 4 a bit. In 2 and 3 the mask's rows have no gaps.
ASCTWIN_WITH_TEMPORARY(DropOut, (class T, bool isInitBitMode = false, uint32_t mode = 0),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask),
    (, float keepProb, const DropOutShapeInfo& shape),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("DropOut", T, kFloats, kFloats | kBF16)
    static_assert(mode <= 4, "DropOut has the modes 0 to 4");
    const bool inBits = mode == 0 ? shape.maskLastAxis < shape.srcLastAxis : mode >= 3;
    const uint64_t maskRowStep = mode == 2 || mode == 3 ? shape.srcLastAxis : shape.maskLastAxis * (inBits ? 8ULL : 1);
    Operand kept = Dense(mask);
    if (inBits) kept.type = ElementType::Bit;
    if (!(keepProb > 0 && keepProb < 1)) {
      NoticeRule(FaultKind::BadArgument, keepProb == 1 ? Severity::Warning : Severity::Error,
                 "DropOut: keepProb must lie between 0 and 1, and be neither");
    }
    IssueChoice("DropOut", shape.firstAxis, shape.srcLastAxis, dst, src, 0, kept, maskRowStep,
                ASCTWIN_SIZED(DropOut, {uint64_t{shape.firstAxis} * shape.srcLastAxis, sizeof(T)}));
    IssueFormula("DropOut", RowFormula::Scale, {}, shape.firstAxis * shape.srcLastAxis, dst, EachElement(dst),
                 Constant(1 / keepProb)))

// Rows that fill whole blocks already keep their length, and have their surplus replaced.
ASCTWIN_WITH_TEMPORARY(Pad, (class T), (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& pad),
    (, const PadTiling& tiling),
    using namespace asctwin;
    ASCTWIN_REQUIRE_TYPE("Pad", T, kFloats | kInts16 | kInts32, kFloats | kInts16 | kInts32)
    const uint32_t width = InWholeBlocks<T>(tiling.srcWidth);
    const uint32_t used = width == tiling.srcWidth ? tiling.srcOriWidth : tiling.srcWidth;
    if (uint64_t{used} + pad.leftPad + pad.rightPad > width || (width == tiling.srcWidth && pad.leftPad != 0))
      Refuse("Pad: the padding must fit a row's last block, and a row of whole blocks takes none on its left");
    CheckLimits("Pad", Limit{"the number of the source's elements", int64_t{tiling.srcHeight} * tiling.srcWidth}
                           .MultipleOf(kPerBlock<T>).OnlyWarns());
    const uint64_t value = BitsOfValue(static_cast<T>(pad.padValue));
    const MoveInstruction::Axis rows{tiling.srcHeight, width, 0};
    Issue(MoveInstruction{"Pad", Dense(dst), Dense(src), {{rows.count, width, tiling.srcWidth}, {used, 1, 1}},
                          ASCTWIN_SIZED(Pad, {tiling.srcHeight, tiling.srcWidth, sizeof(T)}), 0, pad.leftPad});
    Issue(MoveInstruction{"Pad", Dense(dst), Scalar<T>(), {rows, {pad.leftPad, 1, 0}}, {}, value});
    Issue(MoveInstruction{"Pad", Dense(dst), Scalar<T>(), {rows, {pad.rightPad, 1, 0}}, {}, value, pad.leftPad + used}))

ASCTWIN_WITH_TEMPORARY(UnPad, (class T), (const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& pad),
    (, const UnPadTiling& tiling),
    ASCTWIN_REQUIRE_TYPE("UnPad", T, kFloats | kInts16 | kInts32, kFloats | kInts16 | kInts32)
    if (tiling.srcWidth % asctwin::kPerBlock<T> != 0 || pad.rightPad >= asctwin::kPerBlock<T>)
      asctwin::Refuse("UnPad: a row must take a multiple of 32 bytes, and rightPad fewer than 32");
    asctwin::CheckLimits("UnPad", asctwin::Limit{"leftPad", pad.leftPad, 0, 0}.OnlyWarns(),
                         asctwin::Limit{"rightPad", pad.rightPad, 1}.OnlyWarns());
    const uint32_t width = tiling.srcWidth - pad.rightPad;
    Issue(asctwin::MoveInstruction{"UnPad", Dense(dst), Dense(src),
                                   {{tiling.srcHeight, width, tiling.srcWidth}, {width, 1, 1}}, temporary}))

ASCTWIN_WITH_TEMPORARY(Transpose, (class T), (const LocalTensor<T>& dst, const LocalTensor<T>& src),
    (, TransposeType type, const ConfusionTransposeTiling& tiling),
    ASCTWIN_REQUIRE_TYPE("Transpose", T, kFloats | kInts16 | kInts32, kNumbers & ~kInts64)
    if (static_cast<asctwin::Permutation>(type) >= asctwin::Permutation::Order021 &&
        dst.Where().address == src.Where().address) {
      asctwin::NoticeRule(asctwin::FaultKind::BadArgument, asctwin::Severity::Error,
                          "Transpose of three axes: dst must not be src", "give the destination a buffer of its own");
    }
    // Kernels fill the tiling of a plain matrix themselves, with its sides in param1 and param2.
    const bool isPlain = type == TransposeType::TRANSPOSE_ND2ND_ONLY;
    const uint32_t rows = isPlain ? tiling.param1 : tiling.param2;
    const uint32_t columns = isPlain ? tiling.param2 : tiling.param3;
    Issue(asctwin::PermuteInstruction{static_cast<asctwin::Permutation>(type),
        {isPlain ? 1 : tiling.param0, isPlain ? 1 : tiling.param1, rows, columns}, Dense(dst), Dense(src),
        ASCTWIN_SIZED(Transpose, {rows, columns, sizeof(T)}, static_cast<uint32_t>(type))}))

ASCTWIN_WITH_TEMPORARY(TransData, (const TransDataConfig& config, class T, class SrcLayout, class DstLayout),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (, const TransDataParams<SrcLayout, DstLayout>& layouts),
    ASCTWIN_REQUIRE_TYPE("TransData", T, kF16 | kBF16 | kInts16, kF16 | kBF16 | kInts16)
    constexpr bool kPacks = config.srcFormat == DataFormat::NCDHW;
    constexpr DataFormat kPacked = kPacks ? config.dstFormat : config.srcFormat;
    static_assert((kPacks || config.dstFormat == DataFormat::NCDHW) &&
                  (kPacked == DataFormat::NDC1HWC0 || kPacked == DataFormat::FRACTAL_Z_3D),
                  "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
    const auto [n, c, d, h, w] = Std::get<kPacks ? 0 : 1>(Std::tie(layouts.srcLayout, layouts.dstLayout)).GetShape();
    asctwin::PackChannelsInstruction pack{kPacks, kPacked == DataFormat::FRACTAL_Z_3D, static_cast<uint32_t>(n),
        static_cast<uint32_t>(c), static_cast<uint32_t>(d), static_cast<uint32_t>(h * w), Dense(dst), Dense(src), {}};
    pack.temporary = ASCTWIN_SIZED(TransData, {pack.batch, pack.channels, pack.depth, pack.plane}, kPacks, pack.isFractal);
    Issue(pack))
// clang-format on

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
ASCTWIN_INLINE void GetBroadcastTilingInfo(uint32_t rank, const uint32_t*, const uint32_t*, bool srcInnerPad,
                                           BroadcastTiling& tiling) {
  if (srcInnerPad) asctwin::Refuse("GetBroadcastTilingInfo: srcInnerPad must be false");
  tiling.oriRank = rank;
}
template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
ASCTWIN_INLINE void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
                              const uint32_t* srcShape, const BroadcastTiling* tiling) {
  ASCTWIN_REQUIRE_TYPE("Broadcast of any rank", T, kNone, kAny & ~kI4 & ~kFp4)
  asctwin::CheckLimits(
      "Broadcast", asctwin::Limit{"the rank of the tiling", tiling->oriRank, constRank, constRank}.If(constRank > 0));
  Issue(asctwin::BroadcastInstruction{tiling->oriRank, dstShape, srcShape, Dense(dst), Dense(src),
                                      asctwin::kWithoutBuffer});
}

}  // namespace AscendC
