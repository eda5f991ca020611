// The LoadData of convolutions, which unfolds an image on its way to L0A or L0B.
#pragma once

#include "asctwin/kernel/cube/loads.h"

namespace AscendC {

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t padding[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                     uint16_t columns, uint16_t rows, uint16_t firstColumn, uint16_t firstRow, uint8_t stepW,
                     uint8_t stepH, uint8_t sizeW, uint8_t sizeH, uint8_t dilationW, uint8_t dilationH, bool transposes,
                     bool smallK, T value, bool widerW = false, bool widerH = false, bool rightMap = false)
      : padList{padding[0], padding[1], padding[2], padding[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(columns),
        mExtension(rows),
        kStartPt(firstColumn),
        mStartPt(firstRow),
        strideW(stepW),
        strideH(stepH),
        filterW(sizeW),
        filterH(sizeH),
        dilationFilterW(dilationW),
        dilationFilterH(dilationH),
        enTranspose(transposes),
        enSmallK(smallK),
        padValue(value),
        filterSizeW(widerW),
        filterSizeH(widerH),
        fMatrixCtrl(rightMap) {}
  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue = {};
  bool filterSizeW = false;  // Adds 256 to filterW.
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

// The same, with the part's four numbers in 16 bits each, and the filter's six in 8 bits each.
struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool smallK, bool widerW, bool widerH, bool rightMap,
                        uint64_t extent, uint64_t filter)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(smallK),
        filterSizeW(widerW),
        filterSizeH(widerH),
        fMatrixCtrl(rightMap),
        extConfig(extent),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x010101010101;
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

struct LoadDataRepeatParam {
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;
};
using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

ASCTWIN_INLINE void SetFmatrix(uint16_t height, uint16_t width, const uint8_t padding[PAD_SIZE], FmatrixMode mode) {
  asctwin::CheckLimits("the feature map", asctwin::Limit{"l1H", height, 0, INT16_MAX},
                       asctwin::Limit{"l1W", width, 0, INT16_MAX});
  asctwin::CoreCubeRegisters().maps[mode == FmatrixMode::FMATRIX_RIGHT] = {
      height, width, {padding[0], padding[1], padding[2], padding[3]}};
}
template <class T>
ASCTWIN_INLINE void SetLoadDataPaddingValue(T value) {
  asctwin::CoreCubeRegisters().padValue = asctwin::BitsOfValue(value);
}
ASCTWIN_INLINE void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  asctwin::CheckLimits("SetLoadDataRepeat", asctwin::Limit{"repeatMode", params.repeatMode, 0, 1});
  asctwin::CoreCubeRegisters().repeat = {params.repeatStride, params.repeatTime, params.repeatMode != 0,
                                         params.dstStride};
}
ASCTWIN_INLINE void SetLoadDataRepeatWithStride(const LoadDataRepeatParam& params) { SetLoadDataRepeat(params); }
#if __NPU_ARCH__ == 2201
ASCTWIN_INLINE void SetLoadDataBoundary(uint32_t bytes) { asctwin::CoreCubeRegisters().boundary = bytes; }
#endif

}  // namespace AscendC

namespace asctwin {

// The size of the image and its padding come from the core's registers.
template <class T, class U>
ASCTWIN_INLINE void UnfoldImage(const char* api, const Place& dst, const Place& src,
                                const AscendC::LoadData3DParamsV2<U>& params) {
  constexpr ElementType kType = MovedTypeOf<T>();
  constexpr uint32_t kWidth = ElementsInBlock(kType);
  if (params.enSmallK) Refuse("LoadData: this chip has no enSmallK");
  CheckLimits(api, Limit{"strideW", params.strideW, 0, 63}, Limit{"strideH", params.strideH, 0, 63},
              Limit{"mStartPt", params.mStartPt, 0, INT16_MAX}, Limit{"kStartPt", params.kStartPt}.MultipleOf(kWidth));
  const CubeRegisters& registers = CoreCubeRegisters();
  const CubeRegisters::Repeat repeat = registers.repeat;
  const auto repeated = [&](uint32_t length, uint32_t unit, bool applies) {
    if (!applies || repeat.times == 1 || length == 0) return MatrixAxis{length};
    const uint32_t whole = FractalsFor(length, unit) * unit;
    return MatrixAxis{whole * repeat.times, 1, whole, int64_t{repeat.stride} * unit};
  };
  const MatrixAxis rows = repeated(params.mExtension, kFractalRows, !repeat.alongColumns);
  const MatrixAxis columns = repeated(params.kExtension, kWidth, repeat.alongColumns);

  const bool isRight = dst.memory == OnChip::L0B;
  const bool transposes = isRight || params.enTranspose;
  if (!kArchitecture.hasNzLeftMatrix && transposes && (kBitsOf<T> == 8 || (isRight && kBitsOf<T> == 4))) {
    NoticeRule(FaultKind::BadArgument, Severity::Error,
               "LoadData: on this chip, an image of these elements cannot be transposed or go to the L0B",
               "use LoadDataWithTranspose");
  }
  const uint32_t height = transposes ? columns.count : rows.count;
  const uint32_t width = transposes ? rows.count : columns.count;
  // What is transposed goes in squares.
  const uint32_t wholeWidth = FractalsFor(width, kFractalRows) * kFractalRows;
  const MatrixView stored =
      kArchitecture.hasNzLeftMatrix || isRight
          ? Nz(dst, kType, height, width,
               int64_t{kFractalRows} * (kArchitecture.hasNzLeftMatrix ? repeat.dstStride : FractalsFor(height)))
          : Zz(dst, kType, height, width, FractalsFor(transposes ? wholeWidth : width, kWidth));
  Issue(ImageToColumns{api,
                       transposes ? stored.Transposed() : stored,
                       src,
                       registers.maps[params.fMatrixCtrl],
                       params.channelSize,
                       {params.filterH + 256U * params.filterSizeH, params.strideH, params.dilationFilterH},
                       {params.filterW + 256U * params.filterSizeW, params.strideW, params.dilationFilterW},
                       rows,
                       columns,
                       params.mStartPt,
                       params.kStartPt});
}

}  // namespace asctwin

namespace AscendC {

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                             const LoadData3DParamsV2<U>& params) {
  if (config.isSetFMatrix)
    SetFmatrix(params.l1H, params.l1W, params.padList, static_cast<FmatrixMode>(params.fMatrixCtrl));
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  asctwin::UnfoldImage<T>("LoadData", dst.Where(), src.Where(), params);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCTWIN_INLINE void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                       const LoadData3DParamsV2<U>& params) {
  ASCTWIN_REQUIRE_TYPE("LoadDataWithStride", T, kNone, kAny)
  LoadData<T, config>(dst, src, params);
}

inline constexpr IsResetLoad3dConfig kKeepLoad3dRegisters{false, false};

template <class T>
ASCTWIN_INLINE void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                             const LoadData3DParamsV2Pro& packed) {
  const auto part = [&](int i) { return static_cast<uint16_t>(packed.extConfig >> 16 * i); };
  const auto filter = [&](int i) { return static_cast<uint8_t>(packed.filterConfig >> 8 * i); };
  constexpr uint8_t kUnused[PAD_SIZE] = {};
  LoadData<T, kKeepLoad3dRegisters>(
      dst, src,
      LoadData3DParamsV2<T>(kUnused, 0, 0, packed.channelSize, part(0), part(1), part(2), part(3), filter(0), filter(1),
                            filter(2), filter(3), filter(4), filter(5), packed.enTranspose, packed.enSmallK, {},
                            packed.filterSizeW, packed.filterSizeH, packed.fMatrixCtrl));
}

}  // namespace AscendC
