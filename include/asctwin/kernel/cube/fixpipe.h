// Fixpipe and the DataCopy from L0C, which convert and rearrange sums on their way out.
#pragma once

#include "asctwin/abi/fixpipe.h"
#include "asctwin/kernel/memory/data_copy.h"

namespace AscendC {

using ::QuantMode_t;

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t srcStep, uint32_t dstStep, bool relu,
                    QuantMode_t mode = NoQuant, uint64_t word = 0, uint16_t matrices = 1, uint16_t srcMatrixStep = 0,
                    uint16_t dstMatrixStep = 0, uint8_t flag = 0)
      : nSize(columns),
        mSize(rows),
        srcStride(srcStep),
        dstStride(dstStep),
        reluEn(relu),
        quantPre(mode),
        deqScalar(word),
        ndNum(matrices),
        srcNdStride(srcMatrixStep),
        dstNdStride(dstMatrixStep),
        unitFlag(flag) {}
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;  // In blocks for NZ, and otherwise in elements.
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;  // In fractals, and on the 950 in their rows.
  uint16_t dstNdStride = 0;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

// The strides of their sources count rows of a fractal.
struct Nz2NdParams {
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
};
struct Nz2DnParams {
  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t srcStep, uint32_t dstStep)
      : nSize(columns), mSize(rows), srcStride(srcStep), dstStride(dstStep) {}
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;  // In elements.
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  std::conditional_t<format == CO2Layout::NZ, uint8_t,
                     std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
      params = {};
  uint8_t dualDstCtl = 0;  // 1 gives each vector core half of the rows, and 2 half of the columns.
  bool subBlockId = false;
  bool isChannelSplit = false;
};
// Libraries declare this as a class, so it cannot be an alias.
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
  using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dstStep, uint16_t srcStep, QuantMode_t mode,
                        uint8_t relu, bool splitsChannels, bool toRows)
      : nSize(columns),
        mSize(rows),
        dstStride(dstStep),
        srcStride(srcStep),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splitsChannels),
        nz2ndEn(toRows) {}
  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace asctwin {

// Whether the mode turns sums of type `from` into `to`, on this chip.
constexpr bool ConvertsTo(QuantMode_t mode, ElementType to, ElementType from) {
  using namespace types;
  // A row for each pair of modes from DEQF16 on.
  constexpr TypeSet kPairs[][2] = {
      {kI32, kF16},  {kF32, kInts8}, {kI32, kInts8}, {kF32, SetOf(ElementType::Float8E4M3)},
      {kF32, kHiF8}, {kF32, kHiF8},  {kI32, kBF16},  {kF32, kF16},
      {kF32, kBF16}, {kF32, kF32}};
  if (mode == NoQuant) return to == from;
  if (mode < DEQF16) return SetOf(from) == kF32 && SetOf(to) == (mode == F322F16 ? kF16 : kBF16);
  if (mode > (kArchitecture.hasExtendedFixpipe ? VQF322F32_PRE : VREQ8)) return false;
  return SetOf(from) == kPairs[(mode - DEQF16) / 2][0] && (SetOf(to) & kPairs[(mode - DEQF16) / 2][1]) != 0;
}

constexpr int64_t kRowsInMatrixStride = kArchitecture.hasExtendedFixpipe ? 1 : kFractalRows;

ASCTWIN_INLINE Requantization ConversionOf(const FixpipeCall& call, ElementType to, const Place* words) {
  using Kind = Requantization::Kind;
  const Kind kind = call.mode < DEQF16 ? Kind::None : (call.mode - DEQF16) % 2 == 0 ? Kind::Word : Kind::WordPerColumn;
  const bool isHybrid = call.mode == QF322HIF8_PRE_HYBRID || call.mode == VQF322HIF8_PRE_HYBRID;
  return {kind, call.word, words != nullptr ? *words : CoreCubeRegisters().quantizerTable, call.relu,
          isHybrid                      ? Rounding::Hybrid
          : to == ElementType::HiFloat8 ? Rounding::NearestAway
                                        : Rounding::NearestEven};
}

template <class T, class Sum>
ASCTWIN_INLINE void StoreSums(const Place& dst, const Place& src, const Place* words, const FixpipeCall& call) {
  using AscendC::CO2Layout;
  constexpr ElementType kType = ElementTypeOf<T>();
  if (!ConvertsTo(call.mode, kType, ElementTypeOf<Sum>()))
    Refuse("Fixpipe: on this chip, quantPre does not convert the source's element type to the destination's");
  const Requantization conversion = ConversionOf(call, kType, words);
  CheckFixpipe(call, dst, kType, conversion);
  const uint32_t rows = call.halves == 1 ? call.rows / 2 : call.rows;
  const uint32_t columns = call.halves == 2 ? call.columns / 2 : call.columns;
  const uint32_t width = sizeof(T) == 1 ? 2 * kFractalRows : call.splitsChannels ? kFractalRows / 2 : kFractalRows;
  MatrixView to = RowMajor(dst, kType, rows, columns, call.dstStride);
  if (call.layout == CO2Layout::COLUMN_MAJOR) to = RowMajor(dst, kType, columns, rows, call.dstStride).Transposed();
  if (call.layout == CO2Layout::NZ) to = {dst, kType, {rows, width}, {columns, 1, width, call.dstStride}};
  // Strips of bytes merge in pairs, and one that is left over stays narrow.
  const uint32_t unpaired =
      call.layout == CO2Layout::NZ && sizeof(T) == 1 && columns % width <= kFractalRows ? columns % width : 0;
  MatrixView from = Nz(src, ElementTypeOf<Sum>(), call.rows, call.columns, call.srcStride, kFractalRows);
  from.rows.step *= call.srcRowStride;

  for (uint32_t matrix = 0; matrix < call.matrices; ++matrix) {
    const uint8_t parts = call.halves != 0 ? 2 : 1;
    for (uint8_t half = 0; half < parts; ++half) {
      const MatrixView part =
          from.Rows(half * (call.rows - rows), rows).Columns(half * (call.columns - columns), columns);
      MatrixStore store{call.api,   to.Columns(0, columns - unpaired),    part.Columns(0, columns - unpaired),
                        conversion, static_cast<UnitFlag>(call.unitFlag), call.halves != 0 ? half : call.subBlock};
      // Halves may share a fractal, so the second gives back all that the two have read.
      if (parts == 2 && store.unitFlag == UnitFlag::HandOver) {
        if (half == 0) store.unitFlag = UnitFlag::Keep;
        if (half == 1 && unpaired == 0) store.flagged = from;
      }
      Issue(store);
      if (unpaired == 0) continue;
      store.dst = to.Columns(columns - unpaired, unpaired);
      store.dst.rows.step = kFractalRows;
      store.src = part.Columns(columns - unpaired, unpaired);
      store.conversion.words.address += sizeof(uint64_t) * (columns - unpaired);
      Issue(store);
    }
    to.place.address += call.dstMatrixStride * static_cast<int64_t>(sizeof(T));
    from.place.address += call.srcMatrixStride * kFractalRows * static_cast<int64_t>(sizeof(Sum));
  }
}

template <class T>
constexpr FixpipeCall CallOf(AscendC::CO2Layout layout, const AscendC::FixpipeParamsV220& params) {
  const bool isNz = layout == AscendC::CO2Layout::NZ;
  return {"Fixpipe",
          layout,
          params.mSize,
          params.nSize,
          params.srcStride,
          int64_t{params.dstStride} * (isNz ? ElementsInBlock(ElementTypeOf<T>()) : 1),
          params.quantPre,
          params.deqScalar,
          params.reluEn,
          params.unitFlag,
          params.isChannelSplit,
          isNz ? 1U : params.ndNum,
          params.srcNdStride * kRowsInMatrixStride,
          params.dstNdStride};
}

template <class T, AscendC::CO2Layout format>
constexpr FixpipeCall CallOf(AscendC::CO2Layout, const AscendC::FixpipeParamsArch3510<format>& params) {
  static_assert(kArchitecture.hasExtendedFixpipe || sizeof(T) == 0, "only the 950 has FixpipeParamsArch3510");
  FixpipeCall call{"Fixpipe",        format,           params.mSize,         params.nSize,
                   params.srcStride, params.dstStride, params.quantPre,      params.deqScalar,
                   params.reluEn,    params.unitFlag,  params.isChannelSplit};
  const auto& batch = params.params;
  if constexpr (format == AscendC::CO2Layout::ROW_MAJOR) {
    call.matrices = batch.ndNum;
    call.srcMatrixStride = batch.srcNdStride;
    call.dstMatrixStride = batch.dstNdStride;
  } else if constexpr (format == AscendC::CO2Layout::COLUMN_MAJOR) {
    call.matrices = batch.dnNum;
    call.srcMatrixStride = batch.srcNzMatrixStride;
    call.dstMatrixStride = batch.dstDnMatrixStride;
    call.srcRowStride = batch.srcNzC0Stride;
  }
  call.halves = params.dualDstCtl;
  call.subBlock = params.subBlockId;
  return call;
}

// Reads one form of Fixpipe's parameters, for results of the type T.
template <class T, class Params>
struct FixpipeForm {
  static constexpr FixpipeCall CallOf(AscendC::CO2Layout layout, const Params& params) {
    return asctwin::CallOf<T>(layout, params);
  }
};

// The word of the quantisation and the batch of matrices come from the core's registers.
template <class T, class Sum>
ASCTWIN_INLINE void StoreSumsByRegisters(const Place& dst, const Place& src, FixpipeCall call) {
  const CubeRegisters& registers = CoreCubeRegisters();
  call.word = registers.quantizer;
  if (call.layout != AscendC::CO2Layout::NZ) {
    if (!registers.stores.isSet && coreRole.isAic) {
      NoticeRule(FaultKind::BadArgument, Severity::Error,
                 "a copy with nz2ndEn needs SetFixpipeNz2ndFlag first, or it takes what an earlier kernel has set");
    }
    call.matrices = registers.stores.count;
    call.srcMatrixStride = registers.stores.srcStride * kRowsInMatrixStride;
    call.dstMatrixStride = registers.stores.dstStride;
  }
  StoreSums<T, Sum>(dst, src, nullptr, call);
}

template <class T, class Sum>
ASCTWIN_INLINE void CopySums(const char* api, const Place& dst, const Place& src,
                             const AscendC::DataCopyCO12DstParams& params) {
  using AscendC::CO2Layout;
  StoreSumsByRegisters<T, Sum>(
      dst, src,
      {api, params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, params.mSize, params.nSize, params.srcStride,
       int64_t{params.dstStride} * (params.nz2ndEn ? 1 : ElementsInBlock(ElementTypeOf<T>())), params.quantPre, 0,
       params.reluPre != 0, params.unitFlag, params.channelSplit});
}

}  // namespace asctwin

namespace AscendC {

#define ASCTWIN_FIXPIPE(To)                                                                                          \
  template <class T, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, class Params = FixpipeParamsV220>       \
  ASCTWIN_INLINE void Fixpipe(const To<T>& dst, const LocalTensor<Sum>& src, const Params& params) {                 \
    asctwin::StoreSums<T, Sum>(dst.Where(), src.Where(), nullptr,                                                    \
                               asctwin::FixpipeForm<T, Params>::CallOf(config.format, params));                      \
  }                                                                                                                  \
  template <class T, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, class Params = FixpipeParamsV220>       \
  ASCTWIN_INLINE void Fixpipe(const To<T>& dst, const LocalTensor<Sum>& src, const LocalTensor<uint64_t>& words,     \
                              const Params& params) {                                                                \
    asctwin::StoreSums<T, Sum>(dst.Where(), src.Where(), &words.Where(),                                             \
                               asctwin::FixpipeForm<T, Params>::CallOf(config.format, params));                      \
  }                                                                                                                  \
  template <class T, class Sum>                                                                                      \
  ASCTWIN_INLINE void DataCopy(const To<T>& dst, const LocalTensor<Sum>& src, const DataCopyCO12DstParams& params) { \
    asctwin::CopySums<T, Sum>("DataCopy", dst.Where(), src.Where(), params);                                         \
  }
ASCTWIN_FIXPIPE(GlobalTensor)
ASCTWIN_FIXPIPE(LocalTensor)
#undef ASCTWIN_FIXPIPE

ASCTWIN_INLINE void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t srcStride, uint32_t dstStride) {
  asctwin::CheckLimits("SetFixpipeNz2ndFlag", asctwin::Limit{"ndNum", matrices, 1}.OnlyWarns());
  asctwin::CoreCubeRegisters().stores = {matrices, srcStride, dstStride, true};
}
ASCTWIN_INLINE void SetFixpipePreQuantFlag(uint64_t word) { asctwin::CoreCubeRegisters().quantizer = word; }

template <class T, bool setRelu = false>
ASCTWIN_INLINE void SetFixPipeConfig(const LocalTensor<T>& words, bool clearsUnitFlags = false) {
  static_assert(!setRelu, "SetFixPipeConfig for the parameters of a ReLU is not supported yet");
  asctwin::CoreCubeRegisters().quantizerTable = words.Where();
  if (clearsUnitFlags) asctwin::ClearUnitFlags();
}
template <class T>
ASCTWIN_INLINE void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& words, bool clearsUnitFlags = false) {
  SetFixPipeConfig(words, clearsUnitFlags);
}

}  // namespace AscendC
