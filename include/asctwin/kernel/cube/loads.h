// LoadData and its kin, which bring fractals to L0A and L0B.
#pragma once

#include "asctwin/kernel/memory/shaped_copy.h"

namespace AscendC {

// Starts, strides and gaps count fractals.
struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t srcStep, uint8_t unused, uint16_t gap, bool transposes,
                   uint8_t descends)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(srcStep),
        sid(unused),
        dstGap(gap),
        ifTranspose(transposes),
        addrMode(descends) {}
  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t mCount, uint16_t kCount, int32_t srcStep,
                     uint16_t dstStep, bool transposes, uint8_t unused)
      : mStartPosition(mStart),
        kStartPosition(kStart),
        mStep(mCount),
        kStep(kCount),
        srcStride(srcStep),
        dstStride(dstStep),
        ifTranspose(transposes),
        sid(unused) {}
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

// Here the source's start and stride count squares, each of as many fractals as make one.
struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t srcStep, uint16_t gap, uint16_t fractalGap,
                            uint8_t descends = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(srcStep),
        dstGap(gap),
        dstFracGap(fractalGap),
        addrMode(descends) {}
  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint16_t srcFracGap = 0;
  uint8_t addrMode = 0;
};

// Lengths and gaps count blocks in L1, and fractals in L0.
template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeats, uint16_t length, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(length), dstGap(gap), initValue(value) {}
  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue = {};
};

}  // namespace AscendC

namespace asctwin {

ASCTWIN_INLINE Place FractalsOn(Place place, int64_t fractals) {
  place.address += fractals * kFractalBytes;
  return place;
}

ASCTWIN_INLINE Limit TransposesOnlyFromL1(const Place& src, bool transposes) {
  return Limit{"ifTranspose, for a source in GM,", transposes, 0, 0}.If(src.space == Space::Global);
}

template <class T>
ASCTWIN_INLINE void LoadFractals(const char* api, const Place& dst, const Place& src,
                                 const AscendC::LoadData2DParams& params) {
  CheckLimits(api, TransposesOnlyFromL1(src, params.ifTranspose));
  constexpr ElementType kType = MovedTypeOf<T>();
  constexpr int64_t kFractal = int64_t{kFractalRows} * kFractalRows;
  const int64_t srcStep = params.addrMode != 0 ? -params.srcStride : params.srcStride;
  const int64_t dstStep = params.dstGap + 1;
  const Place first = FractalsOn(src, params.startIndex);
  if (!params.ifTranspose) {
    MarkNeedsAic();
    return Issue(CopyInstruction{api,
                                 kType,
                                 dst,
                                 first,
                                 kFractalBytes,
                                 1,
                                 {{params.repeatTimes, dstStep * kFractalBytes, srcStep * kFractalBytes}}});
  }
  if (kBitsOf<T> != 16) Refuse("LoadData: ifTranspose takes 16-bit elements only; LoadDataWithTranspose takes others");
  const uint32_t rows = params.repeatTimes * kFractalRows;
  MarkNeedsAic();
  Issue(MatrixCopy{api,
                   {dst, kType, {rows, 1, kFractalRows, dstStep * kFractal}, {kFractalRows, kFractalRows}},
                   {first, kType, {rows, kFractalRows, kFractalRows, srcStep * kFractal}, {kFractalRows}}});
}

template <class T>
ASCTWIN_INLINE void LoadFractals(const char* api, const Place& dst, const Place& src,
                                 const AscendC::LoadData2DParamsV2& params) {
  CheckLimits(api, Limit{"mStep", params.mStep, 0, 255}, Limit{"kStep", params.kStep, 0, 255},
              TransposesOnlyFromL1(src, params.ifTranspose));
  constexpr ElementType kType = MovedTypeOf<T>();
  const int64_t srcStep = params.srcStride;
  const Place first =
      FractalsOn(src, params.kStartPosition * (srcStep < 0 ? -srcStep : srcStep) + params.mStartPosition);
  if (!params.ifTranspose) {
    MarkNeedsAic();
    return Issue(CopyInstruction{api,
                                 kType,
                                 dst,
                                 first,
                                 uint64_t{params.mStep} * kFractalBytes,
                                 1,
                                 {{params.kStep, int64_t{params.dstStride} * kFractalBytes, srcStep * kFractalBytes}}});
  }
  const uint32_t rows = params.mStep * kFractalRows;
  const uint32_t columns = params.kStep * ElementsInBlock(kType);
  if (rows % ElementsInBlock(kType) != 0 || columns % kFractalRows != 0)
    Refuse("LoadData: to transpose, mStep and kStep must cover whole squares of fractals");
  MarkNeedsAic();
  Issue(MatrixCopy{api, Nz(dst, kType, columns, rows, int64_t{params.dstStride} * kFractalRows).Transposed(),
                   Nz(first, kType, rows, columns, srcStep * kFractalRows)});
}

// As many fractals as make a square, each `step` fractals after the last.
constexpr MatrixView SquareAt(const Place& place, ElementType type, int64_t step) {
  const uint32_t width = ElementsInBlock(type);
  const uint32_t side = width > kFractalRows ? width : kFractalRows;
  const int64_t elements = step * kFractalRows * width;
  return {place, type, {side, width, kFractalRows, elements}, {side, 1, width, elements}};
}

template <class T, class Params>
ASCTWIN_INLINE void TransposeSquares(const char* api, const Place& dst, const Place& src, const Params& params,
                                     int64_t srcUnit, int64_t srcFractalStep) {
  constexpr ElementType kType = MovedTypeOf<T>();
  if (kBitsOf<T> == 4 && dst.memory != OnChip::L0B)
    NoticeRule(FaultKind::BadArgument, Severity::Error, "LoadDataWithTranspose takes 4-bit elements only to the L0B");
  for (int64_t i = 0; i < params.repeatTimes; ++i) {
    const int64_t from = params.startIndex + (params.addrMode != 0 ? -i : i) * params.srcStride;
    MarkNeedsAic();
    Issue(MatrixCopy{api, SquareAt(FractalsOn(dst, i * (params.dstGap + 1)), kType, params.dstFracGap + 1).Transposed(),
                     SquareAt(FractalsOn(src, from * srcUnit), kType, srcFractalStep)});
  }
}

template <class T>
ASCTWIN_INLINE void LoadTransposed(const char* api, const Place& dst, const Place& src,
                                   const AscendC::LoadData2dTransposeParams& params) {
  constexpr int kFractalsInSquare = kBitsOf<T> == 16 ? 1 : kBitsOf<T> == 4 ? 4 : 2;
  TransposeSquares<T>(api, dst, src, params, kFractalsInSquare, 1);
}
template <class T>
ASCTWIN_INLINE void LoadTransposed(const char* api, const Place& dst, const Place& src,
                                   const AscendC::LoadData2dTransposeParamsV2& params) {
  if (sizeof(T) == 4) Refuse("a transposing load of 32-bit elements with gaps in its source is not supported yet");
  TransposeSquares<T>(api, dst, src, params, 1, params.srcFracGap + 1);
}

template <class T>
ASCTWIN_INLINE void FillFractals(const char* api, const Place& dst,
                                 const AscendC::InitConstValueParams<ScalarOf<T>>& params) {
  CheckLimits(api, Limit{"repeatTimes", params.repeatTimes, 0, INT16_MAX},
              Limit{"blockNum", params.blockNum, 0, INT16_MAX}, Limit{"dstGap", params.dstGap, 0, INT16_MAX});
  const int64_t unit = dst.memory == OnChip::L0A || dst.memory == OnChip::L0B ? kFractalBytes : kBlockBytes;
  CopyInstruction fill{api,
                       MovedTypeOf<T>(),
                       dst,
                       {},
                       static_cast<uint64_t>(params.blockNum * unit),
                       1,
                       {{params.repeatTimes, (params.blockNum + params.dstGap) * unit, 0}}};
  fill.fills = true;
  fill.padding.value = BitsOfValue(params.initValue);
  Issue(fill);
}

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_LOAD_DATA(From)                                                                                   \
  template <class T>                                                                                              \
  ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const From<T>& src, const LoadData2DParams& params) {   \
    asctwin::LoadFractals<T>("LoadData", dst.Where(), src.Where(), params);                                       \
  }                                                                                                               \
  template <class T>                                                                                              \
  ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const From<T>& src, const LoadData2DParamsV2& params) { \
    ASCTWIN_REQUIRE_TYPE("LoadData with LoadData2DParamsV2", T, kNone, kAny)                                      \
    asctwin::LoadFractals<T>("LoadData", dst.Where(), src.Where(), params);                                       \
  }
ASCTWIN_LOAD_DATA(LocalTensor)
ASCTWIN_LOAD_DATA(GlobalTensor)
#undef ASCTWIN_LOAD_DATA

template <class T>
ASCTWIN_INLINE void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                          const LoadData2dTransposeParams& params) {
  asctwin::LoadTransposed<T>("LoadDataWithTranspose", dst.Where(), src.Where(), params);
}
template <class T, class = void>
ASCTWIN_INLINE void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                          const LoadData2dTransposeParamsV2& params) {
  ASCTWIN_REQUIRE_TYPE("LoadDataWithTranspose with LoadData2dTransposeParamsV2", T, kNone, kAny)
  asctwin::LoadTransposed<T>("LoadDataWithTranspose", dst.Where(), src.Where(), params);
}

template <class T>
ASCTWIN_INLINE void Fill(const LocalTensor<T>& dst, const InitConstValueParams<asctwin::ScalarOf<T>>& params) {
  asctwin::FillFractals<T>("Fill", dst.Where(), params);
}
template <class T>
ASCTWIN_INLINE void InitConstValue(const LocalTensor<T>& dst,
                                   const InitConstValueParams<asctwin::ScalarOf<T>>& params) {
  Fill(dst, params);
}

}  // namespace AscendC
