// Pools: parts of an on-chip memory that a kernel divides anew for each of its stages.
#pragma once

#include "asctwin/kernel/memory/buffers.h"

// Makes a class a pool, which then writes its own InitBuffer.
#define EXTERN_IMPL_BUFPOOL(Class, position, buffers)                                                    \
 public:                                                                                                 \
  ASCTWIN_INLINE void Init() { ascTwinPool = {buffers, ::asctwin::MemoryAt(position)}; }                 \
  ASCTWIN_INLINE void Reset() { ::asctwin::ResetPool(ascTwinPool); }                                     \
  ASCTWIN_INLINE ::AscendC::TBufHandle GetBufHandle(uint8_t index) const {                               \
    return ::AscendC::TBufHandle{ascTwinPool.firstBuffer + index};                                       \
  }                                                                                                      \
  ASCTWIN_INLINE uint32_t GetCurAddr() const { return ascTwinPool.next; }                                \
  ASCTWIN_INLINE void SetCurAddr(uint32_t offset) { ascTwinPool.next = offset; }                         \
  ASCTWIN_INLINE uint8_t GetCurBufSize() const { return static_cast<uint8_t>(ascTwinPool.bufferCount); } \
  ASCTWIN_INLINE void SetCurBufSize(uint8_t count) { ascTwinPool.bufferCount = count; }                  \
  ::asctwin::Pool ascTwinPool { buffers, ::asctwin::MemoryAt(position) }

namespace AscendC {

constexpr uint32_t defaultBufIDSize = 4;

template <TPosition position, uint32_t buffers = defaultBufIDSize>
class TBufPool {
  static_assert(buffers <= 16, "a TBufPool holds at most 16 buffers");
  EXTERN_IMPL_BUFPOOL(TBufPool, position, buffers);

  template <class Pool>
  ASCTWIN_INLINE bool InitBufPool(Pool& pool, uint32_t bytes) {
    asctwin::OpenPool(pool.ascTwinPool, bytes, &ascTwinPool);
    return true;
  }
  template <class Pool, class Other>
  ASCTWIN_INLINE bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared) {
    asctwin::OpenSharedPool(pool.ascTwinPool, bytes, shared.ascTwinPool);
    return true;
  }

  template <TPosition source, TPosition destination, int32_t depth, auto config>
  ASCTWIN_INLINE bool InitBuffer(TQueBind<source, destination, depth, config>& queue, uint8_t count, uint32_t bytes) {
    asctwin::ClaimQueueBuffers(queue.queue_,
                               asctwin::ClaimMemoryAt<TQueBind<source, destination, depth, config>::kPosition>(), count,
                               bytes, &ascTwinPool);
    return true;
  }
  template <TPosition bufferPosition>
  ASCTWIN_INLINE bool InitBuffer(TBuf<bufferPosition>& buffer, uint32_t bytes) {
    buffer.buffer_ = asctwin::ClaimBuffer(asctwin::ClaimMemoryAt<bufferPosition>(), bytes, &ascTwinPool);
    return true;
  }
};

}  // namespace AscendC
