// The first form of Fixpipe, whose parameters count bursts of 16 columns. Matmul's callbacks still use it.
#pragma once

#include "asctwin/kernel/cube/fixpipe.h"

namespace asctwin {

struct BurstsToRows {
  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

}  // namespace asctwin

namespace AscendC {

struct QuantParams {
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
};

template <class Sum = int32_t>
struct FixpipeParams {
  FixpipeParams() = default;
  FixpipeParams(uint16_t bursts, uint16_t length, uint16_t srcGap, uint32_t dstGap)
      : cburstNum(bursts), burstLen(length), dstStride(dstGap), srcStride(srcGap) {}
  uint16_t cburstNum = 1;
  uint16_t burstLen = 1;   // In blocks of the source.
  uint32_t dstStride = 0;  // For NZ the gap in blocks, and otherwise the elements from row to row.
  uint16_t srcStride = 0;  // The gap in fractals.
  QuantParams quantParams;
  bool reluEn = false;
  asctwin::BurstsToRows nz2ndParams;
  uint8_t unitFlag = 0;
};

}  // namespace AscendC

namespace asctwin {

template <class T, class Sum>
struct FixpipeForm<T, AscendC::FixpipeParams<Sum>> {
  static constexpr FixpipeCall CallOf(AscendC::CO2Layout, const AscendC::FixpipeParams<Sum>& params) {
    const BurstsToRows& toRows = params.nz2ndParams;
    const uint32_t rows = params.burstLen * kBlockBytes / sizeof(Sum) / kFractalRows;
    const int64_t strip = int64_t{rows} * (sizeof(T) == 1 ? 2 * kFractalRows : kFractalRows);
    return {"Fixpipe",
            toRows.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ,
            rows,
            toRows.nz2ndEn ? toRows.originalNSize : params.cburstNum * kFractalRows,
            int64_t{FractalsFor(rows) + params.srcStride} * kFractalRows,
            toRows.nz2ndEn ? params.dstStride : strip + int64_t{params.dstStride} * ElementsInBlock(ElementTypeOf<T>()),
            params.quantParams.quantPre,
            params.quantParams.deqScalar,
            params.reluEn,
            params.unitFlag,
            false,
            toRows.nz2ndEn ? toRows.ndNum : 1U,
            int64_t{toRows.srcNdStride} * kFractalRows,
            toRows.dstNdStride};
  }
};

}  // namespace asctwin
