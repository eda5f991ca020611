// The forms of DataCopy that change a layout on the way: fractal matrices, slices, and the 950's N-dimensional copy.
#pragma once

#include "asctwin/abi/matrices.h"
#include "asctwin/kernel/memory/data_copy.h"

namespace AscendC {

// These take their values in braces, but must not be taken for a DataCopyParams with fewer.
struct Nd2NzParams {
  Nd2NzParams() = default;
  Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t srcMatrixStep, uint64_t srcRowStep,
              uint16_t dstColumnStep, uint16_t dstRowStep, uint32_t dstMatrixStep)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStep),
        srcDValue(srcRowStep),
        dstNzC0Stride(dstColumnStep),
        dstNzNStride(dstRowStep),
        dstNzMatrixStride(dstMatrixStep) {}
  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

// The same for a source that is column-major.
struct Dn2NzParams {
  Dn2NzParams() = default;
  Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t srcMatrixStep, uint64_t srcColumnStep,
              uint16_t dstColumnStep, uint16_t dstRowStep, uint32_t dstMatrixStep)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(srcMatrixStep),
        srcDValue(srcColumnStep),
        dstNzC0Stride(dstColumnStep),
        dstNzNStride(dstRowStep),
        dstNzMatrixStride(dstMatrixStep) {}
  uint16_t dnNum = 0;
  uint16_t nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0;
  uint64_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStep, uint16_t srcColumnStep,
                  uint16_t dstRowStep, uint16_t dstMatrixStep)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStep),
        srcNStride(srcColumnStep),
        dstDStride(dstRowStep),
        dstNdMatrixStride(dstMatrixStep) {}
  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
};

struct SliceInfo {
  uint32_t startIndex = 0;
  uint32_t endIndex = 0;  // Inclusive.
  uint32_t stride = 0;    // The gap between pieces.
  uint32_t burstLen = 1;  // Blocks in a piece of the innermost axis.
  uint32_t shapeValue = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;
  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
inline constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

// Innermost axis first. Strides count elements, from start to start.
template <uint8_t dim>
struct NdDmaLoopInfo {
  static_assert(dim >= 1 && dim <= 5, "an N-dimensional copy has 1 to 5 dimensions");
  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <class T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <class T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

}  // namespace AscendC

namespace asctwin {

// Elements that are only moved may be of any type. Those of 4 bits go in pairs where `inBytes`.
template <class T, bool inBytes = false>
constexpr ElementType MovedTypeOf() {
  constexpr ElementType kByBytes[] = {ElementType::UInt8, ElementType::UInt16, ElementType::UInt32,
                                      ElementType::UInt64};
  return kBitsOf<T> < 8 && !inBytes ? ElementType::Int4 : kByBytes[__builtin_ctz(sizeof(T))];
}

// These four fields have 16 bits on the 910B. They are wide here, so that the copy can report what is lost.
ASCTWIN_INLINE AscendC::Nd2NzParams AsTheChipHolds(AscendC::Nd2NzParams params) {
  if constexpr (!kArchitecture.hasExtendedCopies) {
    const auto narrow = [](auto& field, const char* name, Severity severity) __attribute__((always_inline)) {
      field = Narrow<uint16_t>("DataCopy", name, static_cast<int64_t>(field), severity);
    };
    narrow(params.dValue, "dValue", Severity::Error);
    narrow(params.srcDValue, "srcDValue", SeverityOfStride(params.nValue));
    narrow(params.srcNdMatrixStride, "srcNdMatrixStride", SeverityOfStride(params.ndNum));
    narrow(params.dstNzMatrixStride, "dstNzMatrixStride", SeverityOfStride(params.ndNum));
  }
  return params;
}

// Shipped operators leave a stride at 0 where there is nothing to step over.
template <class T>
ASCTWIN_INLINE void CheckNd2NzIntoUb(const AscendC::Nd2NzParams& params) {
  const bool hasRows = params.nValue > 1;
  const bool hasMatrices = params.ndNum > 1;
  CheckLimits("DataCopy", Limit{"ndNum", params.ndNum, 0, 4095}, Limit{"nValue", params.nValue, 0, 16384},
              Limit{"dValue", params.dValue, 0, 65535},
              Limit{"srcNdMatrixStride", static_cast<int64_t>(params.srcNdMatrixStride), 0, 65535}.If(hasMatrices),
              Limit{"srcDValue", static_cast<int64_t>(params.srcDValue), 1, 65535}.If(hasRows),
              Limit{"dstNzC0Stride", params.dstNzC0Stride, 1, 16384}.If(params.dValue * sizeof(T) > kBlockBytes),
              Limit{"dstNzNStride", params.dstNzNStride, 1, 16384}.If(hasRows),
              Limit{"dstNzMatrixStride", params.dstNzMatrixStride, 1, 65535}.If(hasMatrices));
}

// The end of each row is filled up to a block with zeros.
template <class T, class Params>
ASCTWIN_INLINE void CopyToFractals(const char* api, const Place& dst, MatrixView src, const Params& params,
                                   uint32_t matrices, uint64_t srcStep) {
  const uint32_t width = ElementsInBlock(src.type);
  MatrixView to{dst,
                src.type,
                {params.nValue, int64_t{params.dstNzNStride} * width},
                {FractalsFor(params.dValue, width) * width, 1, width, int64_t{params.dstNzC0Stride} * width}};
  if (dst.memory != OnChip::UB) {
    CheckLimits(api, Limit{"the number of matrices", matrices, 0, 4095}, Limit{"nValue", params.nValue, 0, 16384},
                Limit{"dstNzC0Stride", params.dstNzC0Stride, 1, 16384}.If(params.dValue > width),
                Limit{"dstNzNStride", params.dstNzNStride, 1, 16384}.If(params.nValue > 1));
  }
  for (uint32_t matrix = 0; matrix < matrices; ++matrix) {
    Issue(MatrixCopy{api, to, src});
    to.place.address += params.dstNzMatrixStride * sizeof(T);
    src.place.address += srcStep * sizeof(T);
  }
}

// From L1 to the bias table, which holds floats. The length counts the source's bytes.
ASCTWIN_INLINE void WidenBias(const char* api, const Place& dst, const Place& src, ElementType type,
                              const AscendC::DataCopyParams& params) {
  constexpr int64_t kUnit = BurstUnitOf(OnChip::Bias);
  const auto length = static_cast<uint32_t>(params.blockLen * kUnit / 2);
  Issue(MatrixCopy{
      api, RowMajor(dst, ElementType::Float32, params.blockCount, length, length + params.dstStride * kUnit / 4),
      RowMajor(src, type, params.blockCount, length, length + params.srcStride * int64_t{16})});
}

}  // namespace asctwin

namespace AscendC {

template <class T, template <class> class From>
ASCTWIN_INLINE void DataCopy(const LocalTensor<T>& dst, const From<T>& src, const Nd2NzParams& given) {
  const Nd2NzParams params = asctwin::AsTheChipHolds(given);
  if (dst.Where().memory == asctwin::OnChip::UB) asctwin::CheckNd2NzIntoUb<T>(params);
  asctwin::CopyToFractals<T>(
      "DataCopy", dst.Where(),
      asctwin::RowMajor(src.Where(), asctwin::MovedTypeOf<T, true>(), params.nValue, params.dValue, params.srcDValue),
      params, params.ndNum, params.srcNdMatrixStride);
}

template <class T, bool enableSmallC0 = false, template <class> class From>
ASCTWIN_INLINE void DataCopy(const LocalTensor<T>& dst, const From<T>& src, const Dn2NzParams& params) {
  ASCTWIN_REQUIRE_TYPE("DataCopy with Dn2NzParams", T, kNone, kAny)
  static_assert(!enableSmallC0, "enableSmallC0 is not supported yet");
  const auto stored =
      asctwin::RowMajor(src.Where(), asctwin::MovedTypeOf<T, true>(), params.dValue, params.nValue, params.srcDValue);
  asctwin::CopyToFractals<T>("DataCopy", dst.Where(), stored.Transposed(), params, params.dnNum,
                             params.srcDnMatrixStride);
}

template <class T, std::enable_if_t<sizeof(T) == 2, int> = 0>
ASCTWIN_INLINE void DataCopy(const LocalTensor<float>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  ASCTWIN_REQUIRE_TYPE("DataCopy to floats", T, kF16, kF16 | kBF16)
  if (dst.Where().memory != asctwin::OnChip::Bias)
    asctwin::Refuse("DataCopy only converts on its way to the bias table");
  asctwin::WidenBias("DataCopy", dst.Where(), src.Where(), asctwin::ElementTypeOf<T>(), params);
}

template <class T, uint8_t subBlock = 0>
ASCTWIN_INLINE void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params) {
  const int64_t bytes = int64_t{params.blockLen} * ONE_BLK_SIZE;
  asctwin::CopyInstruction copy =
      asctwin::Bursts<T>("DataCopyL1ToUB", dst, src, bytes,
                         {params.blockCount, bytes + int64_t{params.dstStride} * ONE_BLK_SIZE,
                          bytes + int64_t{params.srcStride} * ONE_BLK_SIZE});
  copy.subBlock = subBlock;
  Issue(copy);
}
template <class T, uint8_t subBlock = 0>
ASCTWIN_INLINE void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  DataCopyL1ToUB<T, subBlock>(dst, src, DataCopyParams(1, asctwin::BytesOfElements<T>(count) / ONE_BLK_SIZE, 0, 0));
}

template <class T>
ASCTWIN_INLINE void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kRow = BLOCK_CUBE * kSize;
  const asctwin::CopyInstruction copy{
      "DataCopy",
      asctwin::ElementTypeOf<T>(),
      dst.Where(),
      src.Where(),
      kRow,
      3,
      {{params.nValue, params.dstDStride * kSize, kRow},
       {static_cast<uint64_t>(params.dValue / BLOCK_CUBE), kRow, params.srcNStride * kRow},
       {params.ndNum, params.dstNdMatrixStride * kSize, params.srcNdMatrixStride * kRow * BLOCK_CUBE}}};
  using asctwin::Limit;
  const bool hasMatrices = params.ndNum > 1;
  CheckLimits("DataCopy", Limit{"ndNum", params.ndNum, 0, 4095}, Limit{"nValue", params.nValue, 1, 8192},
              Limit{"dValue", params.dValue, 1, 8192}.MultipleOf(BLOCK_CUBE),
              Limit{"srcNdMatrixStride", params.srcNdMatrixStride, 1, 512}.If(hasMatrices),
              Limit{"srcNStride", params.srcNStride, 0, 4096}.If(params.dValue > BLOCK_CUBE),
              Limit{"dstDStride", params.dstDStride, 1, 65535}.If(params.nValue > 1),
              Limit{"dstNdMatrixStride", params.dstNdMatrixStride, 1, 65535}.If(hasMatrices));
  Issue(copy);
}

}  // namespace AscendC

namespace asctwin {

// `piece` counts the elements that lie side by side on this axis.
ASCTWIN_INLINE void CheckSlice(const AscendC::SliceInfo& slice, int64_t piece, int64_t burstLen) {
  const int64_t withLastGap = int64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride;
  CheckLimits("DataCopy", Limit{"a slice's burstLen", slice.burstLen, burstLen, burstLen},
              Limit{"a slice's endIndex", slice.endIndex, slice.startIndex, slice.shapeValue}.If(slice.shapeValue != 0),
              Limit{"endIndex - startIndex + 1 + stride of a slice", withLastGap}.MultipleOf(piece + slice.stride));
}

template <class T>
ASCTWIN_INLINE void CopySlices(const TensorView& dst, const TensorView& src, const AscendC::SliceInfo* to,
                               const AscendC::SliceInfo* from, uint32_t rank) {
  if (rank == 0 || rank > CopyInstruction::kMaxLoops) Refuse("DataCopy of slices takes 1 to 8 dimensions");
  CopyInstruction copy{"DataCopy",
                       ElementTypeOf<T>(),
                       dst.Where(),
                       src.Where(),
                       uint64_t{from[0].burstLen} * kBlockBytes,
                       static_cast<int>(rank)};
  int64_t dstUnit = sizeof(T);
  int64_t srcUnit = sizeof(T);
  for (uint32_t axis = 0; axis < rank; ++axis) {
    const int64_t piece = axis == 0 ? static_cast<int64_t>(copy.burstBytes / sizeof(T)) : 1;
    const int64_t period = piece + from[axis].stride;
    if (piece == 0 || from[axis].endIndex < from[axis].startIndex) Refuse("DataCopy: a slice must not be empty");
    CheckSlice(from[axis], piece, axis == 0 ? from[0].burstLen : 1);
    CheckSlice(to[axis], piece, axis == 0 ? from[0].burstLen : 1);
    copy.loops[axis] = {
        static_cast<uint64_t>((from[axis].endIndex - from[axis].startIndex + 1 + from[axis].stride) / period),
        (piece + to[axis].stride) * dstUnit, period * srcUnit};
    copy.dst.address += to[axis].startIndex * dstUnit;
    copy.src.address += from[axis].startIndex * srcUnit;
    // Without a length of its own, an axis has that of the tensor's ShapeInfo.
    dstUnit *= to[axis].shapeValue != 0 ? to[axis].shapeValue : dst.GetShapeInfo().shape[axis];
    srcUnit *= from[axis].shapeValue != 0 ? from[axis].shapeValue : src.GetShapeInfo().shape[axis];
  }
  Issue(copy);
}

}  // namespace asctwin

namespace AscendC {

template <class T>
ASCTWIN_INLINE void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSlices[],
                             const SliceInfo srcSlices[], uint32_t rank = 1) {
  asctwin::CopySlices<T>(dst, src, dstSlices, srcSlices, rank);
}
template <class T>
ASCTWIN_INLINE void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSlices[],
                             const SliceInfo srcSlices[], uint32_t rank = 1) {
  asctwin::CopySlices<T>(dst, src, dstSlices, srcSlices, rank);
}

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
ASCTWIN_INLINE void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, dim>& params) {
  ASCTWIN_REQUIRE_TYPE("DataCopy with NdDmaParams", T, kNone, kAny)
  constexpr int64_t kSize = sizeof(T);
  constexpr auto kIsPadding = [](uint16_t size) { return size <= UINT8_MAX || size == NdDmaConfig::unsetPad; };
  static_assert(kIsPadding(config.loopLpSize) && kIsPadding(config.loopRpSize),
                "the paddings of an NdDmaConfig are 0 to 255");
  const NdDmaLoopInfo<dim>& info = params.loopInfo;
  asctwin::PaddedAxis axes[dim];
  for (int i = 0; i < dim; ++i) {
    axes[i] = {
        {info.loopSize[i], info.loopDstStride[i] * kSize, static_cast<int64_t>(info.loopSrcStride[i]) * kSize},
        static_cast<uint32_t>(config.loopLpSize != NdDmaConfig::unsetPad ? config.loopLpSize : info.loopLpSize[i]),
        static_cast<uint32_t>(config.loopRpSize != NdDmaConfig::unsetPad ? config.loopRpSize : info.loopRpSize[i])};
  }
  asctwin::CopyInstruction element{"DataCopy", asctwin::ElementTypeOf<T>(), dst.Where(), src.Where(), kSize};
  element.padding.value = asctwin::BitsOfValue(params.constantValue);
  IssueWithPaddedAxes(element, axes, dim, config.isNearestValueMode);
}

// The N-dimensional copy has no cache here.
inline void NdDmaDci() {}

}  // namespace AscendC
