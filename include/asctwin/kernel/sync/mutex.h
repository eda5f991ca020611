// Mutexes between the pipes of a core, on the 950.
#pragma once

#include "asctwin/abi/mutexes.h"
#include "asctwin/kernel/language/builtins.h"

#if __NPU_ARCH__ == 3510
namespace AscendC {

using MutexID = uint8_t;

ASCTWIN_INLINE MutexID AllocMutexID() { return static_cast<MutexID>(asctwin::ReserveMutex()); }
ASCTWIN_INLINE void ReleaseMutexID(MutexID id) { asctwin::ReleaseMutex(id); }

struct Mutex {
  template <pipe_t pipe>
  ASCTWIN_INLINE static void Lock(MutexID id) {
    asctwin::LockMutex(static_cast<asctwin::Pipe>(pipe), id, true);
  }
  template <pipe_t pipe>
  ASCTWIN_INLINE static void Unlock(MutexID id) {
    asctwin::UnlockMutex(static_cast<asctwin::Pipe>(pipe), id, true);
  }
};

}  // namespace AscendC
#endif
