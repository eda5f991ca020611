// Flags and barriers, between the pipes of a core and between cores.
#pragma once

#include "asctwin/abi/cross_core.h"
#include "asctwin/kernel/memory/tensors.h"

// clang-format off
#define ASCTWIN_HARD_EVENTS(X) \
  X(MTE2, MTE1) X(MTE1, MTE2) X(MTE1, M) X(M, MTE1) X(MTE2, V) X(V, MTE2) X(MTE3, V) X(V, MTE3) X(M, V) X(V, M) \
  X(V, V) X(MTE3, MTE1) X(MTE1, MTE3) X(MTE1, V) X(MTE2, M) X(M, MTE2) X(V, MTE1) X(M, FIX) X(FIX, M) X(MTE3, MTE2) \
  X(MTE2, MTE3) X(S, V) X(V, S) X(S, MTE2) X(MTE2, S) X(S, MTE3) X(MTE3, S) X(MTE2, FIX) X(FIX, MTE2) X(FIX, S) \
  X(M, S) X(FIX, MTE3) X(MTE1, FIX) X(FIX, MTE1) X(FIX, FIX) X(FIX, V) X(V, FIX) X(MTE3, FIX) X(MTE1, S)
// clang-format on

namespace AscendC {

enum class EngineType { AIC = AscendC::AIC, AIV = AscendC::AIV };

// Only the cores of that kind make the call.
template <EngineType engine, auto function, class... Arguments>
ASCTWIN_INLINE void Async(Arguments&&... arguments) {
  if (asctwin::coreRole.isAic == (engine == EngineType::AIC)) function(arguments...);
}

#define ASCTWIN_EVENT_NAME(from, to) from##_##to,
enum class HardEvent : uint8_t { ASCTWIN_HARD_EVENTS(ASCTWIN_EVENT_NAME) MAX };
#undef ASCTWIN_EVENT_NAME

using TEventID = int8_t;

}  // namespace AscendC

namespace asctwin {

// The names are pasted before they can expand, since kernels define macros called M or S.
#define ASCTWIN_EVENT_PIPES(from, to) {static_cast<Pipe>(PIPE_##from), static_cast<Pipe>(PIPE_##to)},
constexpr FlagKind kHardEvents[] = {ASCTWIN_HARD_EVENTS(ASCTWIN_EVENT_PIPES)};
#undef ASCTWIN_EVENT_PIPES

constexpr FlagKind KindOf(AscendC::HardEvent event) { return kHardEvents[static_cast<int>(event)]; }

}  // namespace asctwin

namespace AscendC {

template <HardEvent event>
ASCTWIN_INLINE void SetFlag(int32_t eventId) {
  asctwin::SetFlag(asctwin::KindOf(event), eventId);
}
template <HardEvent event>
ASCTWIN_INLINE void WaitFlag(int32_t eventId) {
  asctwin::WaitFlag(asctwin::KindOf(event), eventId);
}
template <pipe_t pipe>
ASCTWIN_INLINE void PipeBarrier() {
  pipe_barrier(pipe);
}

template <pipe_t from, pipe_t to>
struct TQueSync {
  ASCTWIN_INLINE void SetFlag(TEventID id) { set_flag(from, to, id); }
  ASCTWIN_INLINE void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};

enum class MemDsbT { ALL, DDR, UB, SEQ };
// Holds the scalar unit until earlier accesses to that memory are done.
template <MemDsbT memory>
ASCTWIN_INLINE void DataSyncBarrier() {
  asctwin::AwaitAccesses(memory != MemDsbT::DDR);
}

template <bool isAIVOnly = true>
ASCTWIN_INLINE void SyncAll() {
  asctwin::SyncCores(!isAIVOnly);
}

template <uint8_t mode, pipe_t pipe>
ASCTWIN_INLINE void CrossCoreSetFlag(uint16_t flagId) {
  static_assert(mode <= 2 || (mode == 4 && asctwin::kArchitecture.signalsSingleAiv),
                "CrossCoreSetFlag has the modes 0, 1 and 2, and on the 950 also 4");
  asctwin::SetCrossCoreFlag(static_cast<asctwin::CoreGroup>(mode), static_cast<asctwin::Pipe>(pipe), flagId);
}
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
ASCTWIN_INLINE void CrossCoreWaitFlag(uint16_t flagId) {
  // The 910B ignores the pipe of a wait.
  if (pipe == PIPE_ALL && asctwin::kArchitecture.signalsSingleAiv) {
    asctwin::NoticeRule(asctwin::FaultKind::FlagMisuse, asctwin::Severity::Error,
                        "CrossCoreWaitFlag does not take PIPE_ALL", "name the pipe that must wait");
  }
  asctwin::WaitForCrossCoreFlag(static_cast<asctwin::CoreGroup>(mode), flagId);
}

template <bool isAIVOnly = true>
ASCTWIN_INLINE void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t usedCores = 0) {
  asctwin::SyncCoresThrough({gm.Where(), ub.Where()}, usedCores);
}
template <bool isAIVOnly = true>
ASCTWIN_INLINE void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t blockIdx,
                          int32_t eventId) {
  asctwin::SignalCore({gm.Where(), ub.Where()}, isAIVOnly, blockIdx, eventId);
}
template <bool isAIVOnly = true>
ASCTWIN_INLINE void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t blockIdx,
                           int32_t eventId) {
  asctwin::WaitForCore({gm.Where(), ub.Where()}, isAIVOnly, blockIdx, eventId);
}

ASCTWIN_INLINE void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  asctwin::StartTakingTurns({gm.Where(), ub.Where()});
}
ASCTWIN_INLINE void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  asctwin::WaitForTurn({gm.Where(), ub.Where()});
}
ASCTWIN_INLINE void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub) {
  asctwin::PassTurnOn({gm.Where(), ub.Where()});
}

}  // namespace AscendC
