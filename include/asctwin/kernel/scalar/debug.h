// Printing and assertions in kernels.
#pragma once

#include <cassert>
#include <cstdio>

#include "asctwin/abi/print.h"
#include "asctwin/kernel/memory/tensors.h"

namespace asctwin {

template <class... Values>
ASCTWIN_INLINE void Assert(bool holds, const char* condition, const char* format = "", const Values&... values) {
  if (holds) return;
  const PrintArgument arguments[] = {Printable(values)..., {}};
  FailAssertion(condition, {format, arguments, sizeof...(Values)});
}

}  // namespace asctwin

namespace AscendC {

template <class... Values>
ASCTWIN_INLINE int printf(const char* format, const Values&... values) {
  const asctwin::PrintArgument arguments[] = {asctwin::Printable(values)..., {}};
  return asctwin::Print({format, arguments, sizeof...(Values)});
}
template <class... Values>
ASCTWIN_INLINE void PRINTF(const char* format, const Values&... values) {
  AscendC::printf(format, values...);
}

template <template <class> class Tensor, class T>
ASCTWIN_INLINE void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& info = {}) {
  asctwin::PrintTensor(tensor.Where(), asctwin::ElementTypeOf<T>(), label, count, info.shape, info.shapeDim);
}
template <template <class> class Tensor, class T>
ASCTWIN_INLINE void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count) {
  DumpTensor(tensor[offset], label, count);
}

ASCTWIN_INLINE void Trap() { asctwin::Refuse("the kernel called Trap"); }

// Marks for a profiler, which change no result.
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <auto pipe, uint16_t index = 0>
void MarkStamp(uint16_t = index) {}

struct CheckLocalMemoryIAParam {
  uint8_t enableBit = 0;
  uint32_t startAddr = 0, endAddr = 0;
  bool isScalarRead = false, isScalarWrite = false;
  bool isVectorRead = false, isVectorWrite = false;
  bool isMteRead = false, isMteWrite = false;
  bool isEnable = false;
  uint32_t reserved = 0;
};

// A watchpoint on the UB. Only switching it off is supported.
template <bool exists = asctwin::kArchitecture.hasUbWatchpoint>
ASCTWIN_INLINE void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& params) {
  static_assert(exists, "CheckLocalMemoryIA is not on the 950");
  if (params.isEnable) asctwin::Refuse("CheckLocalMemoryIA with isEnable set is not supported yet");
}

}  // namespace AscendC

ASCTWIN_INLINE void __trap() { AscendC::Trap(); }

inline void asc_time_stamp(uint32_t) {}
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
template <auto pipe = 0, uint16_t index = 0>
void asc_mark_stamp(uint16_t = index) {}
#define TRACE_START(...)
#define TRACE_STOP(...)

#define ascendc_assert(condition, ...) ::asctwin::Assert(static_cast<bool>(condition), #condition, ##__VA_ARGS__)
#define ASSERT_MSG(...) ascendc_assert(__VA_ARGS__)
#ifndef NDEBUG
// The kernel language's assert also takes a message.
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// These only exist in the vendor's CPU mode, and are empty on the chip.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
