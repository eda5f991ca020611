// The core's identity, its modes, and the ordering of its pipes and of cores.
#pragma once

#include "asctwin/kernel/language/intrinsics.h"
#include "asctwin/kernel/memory/data_copy.h"
#include "asctwin/kernel/scalar/scalar.h"
#include "asctwin/kernel/sync/mutex.h"
#include "asctwin/kernel/sync/sync.h"

ASCTWIN_INLINE void asc_init() { AscendC::InitSocState(); }

ASCTWIN_INLINE int64_t asc_get_block_idx() { return block_idx; }
ASCTWIN_INLINE int64_t asc_get_block_num() { return block_num; }
ASCTWIN_INLINE int64_t asc_get_sub_block_id() { return AscendC::GetSubBlockIdx(); }
ASCTWIN_INLINE int64_t asc_get_sub_block_num() { return AscendC::GetSubBlockNum(); }
constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
ASCTWIN_INLINE void asc_get_arch_ver(uint32_t& version) { AscendC::GetArchVersion(version); }
ASCTWIN_INLINE int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
ASCTWIN_INLINE int64_t asc_get_program_counter() { return AscendC::GetProgramCounter(); }
ASCTWIN_INLINE uint64_t asc_get_phy_buf_addr(uint64_t offset) {
  return reinterpret_cast<uintptr_t>(asctwin::LocalMemoryStart()) + offset;
}

ASCTWIN_INLINE void asc_set_mask_count() { AscendC::SetMaskCount(); }
ASCTWIN_INLINE void asc_set_mask_norm() { AscendC::SetMaskNorm(); }
ASCTWIN_INLINE void asc_set_vector_mask(uint64_t high, uint64_t low) { AscendC::SetVectorMask<uint8_t>(high, low); }

ASCTWIN_INLINE int64_t asc_get_ctrl() { return get_ctrl(); }
ASCTWIN_INLINE void asc_set_ctrl(uint64_t bits) { set_ctrl(bits); }

#define ASCTWIN_C_ATOMIC_MODES(suffix, T)                                           \
  ASCTWIN_INLINE void asc_set_atomic_add_##suffix() { AscendC::SetAtomicAdd<T>(); } \
  ASCTWIN_INLINE void asc_set_atomic_max_##suffix() { AscendC::SetAtomicMax<T>(); } \
  ASCTWIN_INLINE void asc_set_atomic_min_##suffix() { AscendC::SetAtomicMin<T>(); }
ASCTWIN_C_ATOMIC_MODES(int8, int8_t)
ASCTWIN_C_ATOMIC_MODES(int16, int16_t)
ASCTWIN_C_ATOMIC_MODES(int, int32_t)
ASCTWIN_C_ATOMIC_MODES(bfloat, bfloat16_t)
ASCTWIN_C_ATOMIC_MODES(float16, half)
ASCTWIN_C_ATOMIC_MODES(float, float)
#undef ASCTWIN_C_ATOMIC_MODES
ASCTWIN_INLINE void asc_set_atomic_none() { AscendC::SetAtomicNone(); }

#if __NPU_ARCH__ != 3510
union asc_store_atomic_config {
  uint64_t config = 0;
  struct {
    uint64_t atomic_type : 3;
    uint64_t atomic_op : 2;
    uint64_t reserved1 : 59;
  };
};

// As with SetStoreAtomicConfig, this is only kept and read back. The one operation is the sum, whose number is 0.
ASCTWIN_INLINE void asc_set_store_atomic_config_v1(uint16_t type, uint16_t op) {
  CheckLimits("asc_set_store_atomic_config_v1", asctwin::Limit{"type", type, 0, 6}, asctwin::Limit{"op", op, 0, 0});
  asctwin::CoreRegisters().storeAtomicType = type;
}
ASCTWIN_INLINE void asc_get_store_atomic_config(asc_store_atomic_config& config) {
  config.config = asctwin::CoreRegisters().storeAtomicType;
}
#endif

ASCTWIN_INLINE void asc_sync() { pipe_barrier(PIPE_ALL); }
ASCTWIN_INLINE void asc_sync_vec() { pipe_barrier(PIPE_ALL); }
ASCTWIN_INLINE void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
ASCTWIN_INLINE void asc_sync_notify(pipe_t from, pipe_t to, int id) { set_flag(from, to, id); }
ASCTWIN_INLINE void asc_sync_wait(pipe_t from, pipe_t to, int id) { wait_flag(from, to, id); }

namespace asctwin::c_api {

// Once the scalar unit has waited for a pipe, so has every later instruction. A cube core has no such flags.
ASCTWIN_INLINE void AwaitPipe(pipe_t pipe, int id) {
  if (coreRole.isAic) return pipe_barrier(PIPE_ALL);
  set_flag(pipe, PIPE_S, id);
  wait_flag(pipe, PIPE_S, id);
}

}  // namespace asctwin::c_api

ASCTWIN_INLINE void asc_sync_mte2(int id) { asctwin::c_api::AwaitPipe(PIPE_MTE2, id); }
ASCTWIN_INLINE void asc_sync_mte3(int id) { asctwin::c_api::AwaitPipe(PIPE_MTE3, id); }

// A wait holds up the whole core here, so all that matters of its pipe is that the 950 does not take PIPE_ALL.
#define ASCTWIN_C_CROSS_CORE(name, group)                                                                           \
  ASCTWIN_INLINE void name##_arrive(pipe_t pipe, int flag) {                                                        \
    asctwin::SetCrossCoreFlag(asctwin::CoreGroup::group, static_cast<asctwin::Pipe>(pipe), flag);                   \
  }                                                                                                                 \
  ASCTWIN_INLINE void name##_wait(pipe_t pipe, int flag) {                                                          \
    constexpr auto kMode = static_cast<uint8_t>(asctwin::CoreGroup::group);                                         \
    pipe == PIPE_ALL ? AscendC::CrossCoreWaitFlag<kMode, PIPE_ALL>(flag) : AscendC::CrossCoreWaitFlag<kMode>(flag); \
  }
ASCTWIN_C_CROSS_CORE(asc_sync_inter, All)
ASCTWIN_C_CROSS_CORE(asc_sync_subblock, Pair)
ASCTWIN_C_CROSS_CORE(asc_sync_block, Block)
#if __NPU_ARCH__ == 3510
ASCTWIN_C_CROSS_CORE(asc_sync_intra, Single)
#else
// On the chip, the flags between cores live at this address. Here they are the scheduler's, and need none.
ASCTWIN_INLINE void asc_set_ffts_base_addr(uint64_t) {}
#endif
#undef ASCTWIN_C_CROSS_CORE

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
ASCTWIN_INLINE void asc_sync_data_barrier(mem_dsb_t memory) { asctwin::AwaitAccesses(memory != DSB_DDR); }

#if __NPU_ARCH__ == 3510
enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

ASCTWIN_INLINE void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  asctwin::LockMutex(static_cast<asctwin::Pipe>(pipe), id, mode == ASC_LOCK_BLOCK);
}
ASCTWIN_INLINE void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  asctwin::UnlockMutex(static_cast<asctwin::Pipe>(pipe), id, mode == ASC_LOCK_BLOCK);
}
#endif

// Each function that takes a count has a twin that then waits for all pipes.
#define ASCTWIN_C_WITH_SYNC(name)                           \
  template <class... Arguments>                             \
  ASCTWIN_INLINE void name##_sync(Arguments... arguments) { \
    name(arguments...);                                     \
    asc_sync();                                             \
  }
