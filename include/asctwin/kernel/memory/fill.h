// Functions that fill a tensor by means of several instructions, which the checker sees one by one.
#pragma once

#include "asctwin/abi/high_level.h"
#include "asctwin/abi/rules.h"
#include "asctwin/kernel/memory/buffers.h"
#include "asctwin/kernel/memory/data_copy.h"
#include "asctwin/kernel/vector/math.h"
#include "asctwin/kernel/vector/move.h"

namespace asctwin {

template <AscendC::HardEvent event>
ASCTWIN_INLINE void OrderPipes() {
  const int id = FindFreeFlag(KindOf(event), false);
  SetFlag(KindOf(event), id);
  WaitFlag(KindOf(event), id);
}

// The value passes through the start of the UB that the TPipe has not handed out.
template <class T>
ASCTWIN_INLINE void FillGlobal(const AscendC::GlobalTensor<T>& dst, uint64_t count, T value) {
  constexpr uint64_t kMostAtOnce = (32 << 10) / sizeof(T);
  if (count == 0 || coreRole.isAic) return;
  AscendC::LocalTensor<T> spare;
  AscendC::PopStackBuffer<T, AscendC::TPosition::LCM>(spare);
  if (spare.GetSize() == 0) Refuse("filling global memory needs spare UB, but none is left; fill before InitBuffer");
  constexpr uint64_t kPerBlock = kBlockBytes / sizeof(T);
  const uint64_t wanted = (AscendC::Std::min(count, kMostAtOnce) + kPerBlock - 1) / kPerBlock * kPerBlock;
  const uint64_t tile = AscendC::Std::min(wanted, spare.GetSize());
  // An earlier fill may still be copying these out. Writing the same value again would change nothing, and is no race.
  const uint64_t kept = StartFill(&value, sizeof(T), tile * sizeof(T)) / sizeof(T);
  if (kept < tile) AscendC::Duplicate(spare[kept], value, static_cast<int32_t>(tile - kept));
  OrderPipes<AscendC::HardEvent::V_MTE3>();
  for (uint64_t done = 0; done < count; done += tile) {
    const auto bytes = static_cast<uint32_t>(AscendC::Std::min(tile, count - done) * sizeof(T));
    AscendC::DataCopyPad(dst[done], spare, AscendC::DataCopyExtParams(1, bytes, 0, 0, 0));
  }
}

}  // namespace asctwin

namespace AscendC {

// Returns with its copies still under way on MTE3.
template <class T>
ASCTWIN_INLINE void InitOutput(const GlobalTensor<T>& dst, uint32_t count, asctwin::ScalarOf<T> value = 0) {
  ASCTWIN_REQUIRE_TYPE("InitOutput", T, kNumbers & ~kInts8 & ~kInts64, kNumbers)
  asctwin::FillGlobal(dst, count, value);
}

template <class T>
ASCTWIN_INLINE void Fill(const GlobalTensor<T>& dst, uint64_t count, asctwin::ScalarOf<T> value) {
  ASCTWIN_REQUIRE_TYPE("Fill", T, kNumbers & ~kInts8 & ~kInts64, kNumbers)
  asctwin::CheckFillPrecedesBuffers();
  asctwin::FillGlobal(dst, count, value);
  asctwin::OrderPipes<HardEvent::MTE3_S>();
}
template <class T>
ASCTWIN_INLINE void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, asctwin::ScalarOf<T> value) {
  Fill(dst, count, value);
}

template <class T>
ASCTWIN_INLINE void Arange(const LocalTensor<T>& dst, asctwin::ScalarOf<T> first, asctwin::ScalarOf<T> step,
                           int32_t count) {
  ASCTWIN_REQUIRE_TYPE("Arange", T, kFloats | kI16 | kI32, kFloats | kI16 | kI32 | kI64)
  asctwin::CheckLimits("Arange", asctwin::Limit{"count", count, 1}.OnlyWarns());
  if (static_cast<float>(step) < 0)
    asctwin::NoticeRule(asctwin::FaultKind::BadArgument, asctwin::Severity::Warning,
                        "Arange: diffValue must not be negative");
  // Floats grow from one block by additions, each of which rounds. For integers that makes no difference.
  constexpr int32_t kPerBlock = asctwin::kBlockBytes / sizeof(T);
  constexpr int32_t kPerRepeat = asctwin::kRepeatBytes / sizeof(T);
  const int32_t start = std::is_integral_v<T> ? count : Std::min(count, kPerBlock);
  CreateVecIndex(dst, 0, start);
  PipeBarrier<PIPE_V>();
  Muls(dst, dst, step, start);
  PipeBarrier<PIPE_V>();
  Adds(dst, dst, first, start);
  for (int32_t done = start, length = 0; done < count; done += length) {
    length = done < kPerRepeat ? kPerBlock : kPerRepeat;
    PipeBarrier<PIPE_V>();
    Adds(dst[done], dst[done - length], static_cast<T>(static_cast<float>(step) * static_cast<float>(length)),
         Std::min(length, count - done));
  }
}
template <class T>
ASCTWIN_INLINE void ArithProgression(const LocalTensor<T>& dst, asctwin::ScalarOf<T> first, asctwin::ScalarOf<T> step,
                                     int32_t count) {
  Arange(dst, first, step, count);
}

}  // namespace AscendC
