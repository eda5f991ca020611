// A call of Fixpipe as the kernel made it, before it is split into stores. The rules are about the whole call.
#pragma once

#include "asctwin/abi/matrices.h"

// A mode that starts with V has a parameter for each column.
// clang-format off
enum QuantMode_t {
  NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8,
  // Only the 950 has these.
  QF322FP8_PRE, VQF322FP8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE, QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID,
  QS322BF16_PRE, VQS322BF16_PRE, QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE, QF322F32_PRE, VQF322F32_PRE,
};
// clang-format on

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

}  // namespace AscendC

namespace asctwin {

// What all forms of the instruction come to. Strides count elements of the destination, and rows of the source.
struct FixpipeCall {
  const char* api;
  AscendC::CO2Layout layout;
  uint32_t rows;
  uint32_t columns;
  int64_t srcStride;
  int64_t dstStride;
  QuantMode_t mode;
  uint64_t word;
  bool relu;
  uint8_t unitFlag;
  bool splitsChannels;
  uint32_t matrices = 1;
  int64_t srcMatrixStride = 0;
  int64_t dstMatrixStride = 0;
  int64_t srcRowStride = 1;
  uint8_t halves = 0;
  uint8_t subBlock = 0;
};

// Silent unless the launch is checked.
void CheckFixpipe(const FixpipeCall& call, const Place& dst, ElementType type, const Requantization& conversion);

}  // namespace asctwin
