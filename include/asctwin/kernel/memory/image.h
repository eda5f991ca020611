// Bilinear interpolation, and the settings for preprocessing images.
#pragma once

#include "asctwin/abi/special_instructions.h"
#include "asctwin/kernel/vector/forms.h"

namespace AscendC {

template <class T>
ASCTWIN_INLINE void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                          const LocalTensor<uint32_t>& offsets, const LocalTensor<T>& weights,
                                          asctwin::Mask mask, uint8_t hRepeat, bool weighsEachBlock,
                                          uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                                          const LocalTensor<uint8_t>& scratch) {
  ASCTWIN_REQUIRE_TYPE("BilinearInterpolation", T, kF16, kF16)
  using asctwin::Limit;
  CheckLimits("BilinearInterpolation", Limit{"hRepeat", hRepeat, 1, 255}, Limit{"vRepeat", vRepeat, 1, 255});
  if (vRepeat > 1 && (vROffset < B16_DATA_NUM_PER_REPEAT || vROffset % B16_DATA_NUM_PER_BLOCK != 0))
    asctwin::Refuse("BilinearInterpolation: vROffset must be a multiple of 16, and at least 128");
  Issue(asctwin::InterpolateInstruction{"BilinearInterpolation", mask.Over<true, T>(vRepeat),
                                        asctwin::Strided(dst, dstBlkStride, vROffset / B16_DATA_NUM_PER_BLOCK),
                                        src.Where(), offsets.Where(), weights.Where(), hRepeat, weighsEachBlock,
                                        scratch.Where()});
}

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <class T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};
struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};
struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};
struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
  half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
  uint32_t dtcRoundMode = 0;
};
template <class T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue{};
};
struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};
template <class T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
  uint16_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
  uint8_t topPadSize = 0, botPadSize = 0;
  uint16_t leftPadSize = 0, rightPadSize = 0;
  uint8_t sid = 0;
};

// Only LoadImageToLocal reads these settings, so nothing keeps them.
template <class T, class U>
void SetAippFunctions(const GlobalTensor<T>&, AippInputFormat, const AippParams<U>&) {}
template <class T, class U>
void SetAippFunctions(const GlobalTensor<T>&, const GlobalTensor<T>&, AippInputFormat, const AippParams<U>&) {}

template <class T>
void LoadImageToLocal(const LocalTensor<T>&, const LoadImageToLocalParams&) {
  static_assert(asctwin::kNever<T>, "LoadImageToLocal is not supported yet");
}

}  // namespace AscendC
