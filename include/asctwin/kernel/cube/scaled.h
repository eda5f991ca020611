// The 950's MX products, in which each 32 elements along K share a scale that is a power of two.
#pragma once

#include "asctwin/kernel/cube/loads.h"
#include "asctwin/kernel/cube/mmad.h"

namespace AscendC {

// It counts fractals of 16 x 2 scales. X runs along M or N, and Y along K.
struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t xCount, uint8_t yCount, uint16_t srcStep,
                     uint16_t dstStep)
      : xStartPosition(xStart),
        yStartPosition(yStart),
        xStep(xCount),
        yStep(yCount),
        srcStride(srcStep),
        dstStride(dstStep) {}
  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

// The type that elements have in L0A and L0B.
template <class T, bool isMx>
struct GetL0DataType {
  using Type = std::conditional_t<isMx && std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t,
                                  std::conditional_t<isMx && std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t, T>>;
};

}  // namespace AscendC

namespace asctwin {

// `scales` is where they go, in the buffer beside L0A or L0B.
ASCTWIN_INLINE void LoadScales(const char* api, const Place& scales, Place src,
                               const AscendC::LoadData2DMxParams& params) {
  src.address += (int64_t{params.xStartPosition} * params.srcStride + params.yStartPosition) * kBlockBytes;
  Issue(CopyInstruction{
      api,
      ElementType::Float8E8M0,
      scales,
      src,
      uint64_t{params.yStep} * kBlockBytes,
      1,
      {{params.xStep, int64_t{params.dstStride} * kBlockBytes, int64_t{params.srcStride} * kBlockBytes}}});
}

// `sixteenth` is the address of the matrix that the scales belong to, divided by 16.
ASCTWIN_INLINE void LoadScalesBeside(const char* api, OnChip memory, uint64_t sixteenth, const void* src,
                                     const AscendC::LoadData2DMxParams& params) {
  const Place matrix = CubePlaceOf(api, memory, reinterpret_cast<void*>(sixteenth * 16));
  LoadScales(api, BesideOperand(api, matrix), CubePlaceOf(api, OnChip::L1, src), params);
}

}  // namespace asctwin

namespace AscendC {

template <class T, class U = T>
ASCTWIN_INLINE void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                             const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                             const LoadData2DMxParams& scaleParams) {
  ASCTWIN_REQUIRE_TYPE("LoadData with LoadData2DMxParams", T, kNone, kFp8 | kFp4)
  asctwin::LoadFractals<T>("LoadData", dst.Where(), src.Where(), params);
  asctwin::LoadScales("LoadData", asctwin::BesideOperand("LoadData", dst.Where()), scales.Where(), scaleParams);
}

template <class C, class A, class B>
ASCTWIN_INLINE void MmadMx(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                           const MmadParams& params) {
  asctwin::MultiplyFractals<C, A, B>("MmadMx", asctwin::ProductKind::Scaled, c.Where(), a.Where(), b.Where(),
                                     asctwin::BiasFor(params), params);
}
template <class C, class A, class B, class Bias>
ASCTWIN_INLINE void MmadMx(const LocalTensor<C>& c, const LocalTensor<A>& a, const LocalTensor<B>& b,
                           const LocalTensor<Bias>& bias, const MmadParams& params) {
  asctwin::MultiplyFractals<C, A, B>("MmadMx", asctwin::ProductKind::Scaled, c.Where(), a.Where(), b.Where(),
                                     bias.Where(), params);
}

}  // namespace AscendC
