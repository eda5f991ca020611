// How a kernel gets on-chip memory: from a TPipe through queues and buffers, or from a LocalMemAllocator.
#pragma once

#include "asctwin/kernel/sync/sync.h"

namespace asctwin {

constexpr AscendC::TPosition kPositionsByHardware[] = {
    AscendC::TPosition::GM, AscendC::TPosition::VECCALC, AscendC::TPosition::A1, AscendC::TPosition::A2,
    AscendC::TPosition::B2, AscendC::TPosition::CO1,     AscendC::TPosition::C2, AscendC::TPosition::C2PIPE2GM};

// Where the buffers of a queue are.
constexpr AscendC::TPosition PositionBetween(AscendC::TPosition source, AscendC::TPosition destination) {
  const OnChip to = MemoryAt(destination);
  return source == AscendC::TPosition::GM || (to != OnChip::UB && MemoryAt(source) != OnChip::L0C) ? destination
                                                                                                   : source;
}

// The flag that says a buffer has been filled. A queue's positions alone choose it.
constexpr FlagKind FlagBetween(AscendC::TPosition source, AscendC::TPosition destination) {
  using AscendC::TPosition;
  switch (MemoryAt(PositionBetween(source, destination))) {
    case OnChip::UB: break;
    case OnChip::L0C: return {Pipe::M, Pipe::FIX};
    case OnChip::Fix: return {Pipe::FIX, Pipe::FIX};
    case OnChip::L1:
    case OnChip::TSCM:
      return {IsOnChip(source) && MemoryAt(source) == OnChip::UB ? Pipe::MTE3 : Pipe::MTE2,
              destination == TPosition::GM ? Pipe::MTE3 : Pipe::MTE1};
    default: return {Pipe::MTE1, Pipe::M};
  }
  return {source == TPosition::VECOUT && destination == TPosition::GM ? Pipe::V : Pipe::MTE2,
          source == TPosition::GM && destination == TPosition::VECIN ? Pipe::V : Pipe::MTE3};
}

// The same for the positions that an EnQue names itself.
constexpr FlagKind FlagNamedBy(AscendC::TPosition source, AscendC::TPosition destination) {
  using AscendC::TPosition;
  if (source == TPosition::VECIN && destination == TPosition::VECCALC) return {Pipe::MTE2, Pipe::V};
  if (source == TPosition::VECCALC && destination == TPosition::VECOUT) return {Pipe::V, Pipe::MTE3};
  return {source == TPosition::GM ? Pipe::MTE2 : Pipe::V, destination == TPosition::GM ? Pipe::MTE3 : Pipe::V};
}

}  // namespace asctwin

namespace AscendC {

template <TPosition position, uint32_t buffers>
class TBufPool;

// The sizes repeat those of InitBuffer, to save time on the chip. The rest is for the cube unit, or reserved.
struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition source, TPosition destination, int32_t depth, auto config = 0>
class TQueBind {
 public:
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> AllocTensor() {
    RequireDepth("AllocTensor: a queue of depth 0 takes only the form with the tensor as its argument");
    return {asctwin::AllocFromQueue(queue_), kPosition};
  }
  template <class T>
  ASCTWIN_INLINE void AllocTensor(LocalTensor<T>& tensor) {
    tensor = {asctwin::AllocFromQueue(queue_), kPosition};
  }

  template <class T>
  ASCTWIN_INLINE bool EnQue(const LocalTensor<T>& tensor) {
    return asctwin::Enqueue(queue_, tensor.Where(), queue_.filled);
  }
  template <TPosition from, TPosition to, class T>
  ASCTWIN_INLINE bool EnQue(const LocalTensor<T>& tensor) {
    return asctwin::Enqueue(queue_, tensor.Where(), asctwin::FlagNamedBy(from, to));
  }

  template <class T = uint8_t>
  ASCTWIN_INLINE LocalTensor<T> DeQue() {
    RequireDepth("DeQue: a queue of depth 0 takes only the form with the tensor as its argument");
    return {asctwin::Dequeue(queue_, nullptr), kPosition};
  }
  template <TPosition from, TPosition to, class T>
  ASCTWIN_INLINE LocalTensor<T> DeQue() {
    return DeQue<T>();
  }
  template <class T>
  ASCTWIN_INLINE void DeQue(LocalTensor<T>& tensor) {
    tensor = {asctwin::Dequeue(queue_, depth == 0 ? &tensor.Where() : nullptr), kPosition};
  }

  template <class T>
  ASCTWIN_INLINE void FreeTensor(const LocalTensor<T>& tensor) {
    asctwin::FreeToQueue(queue_, tensor.Where());
  }
  ASCTWIN_INLINE void FreeAllEvent() { asctwin::WaitForFreeFlags(queue_); }

  ASCTWIN_INLINE bool HasIdleBuffer() const { return asctwin::HasIdleBuffer(queue_); }
  ASCTWIN_INLINE bool HasTensorInQue() const { return queue_.waitingCount != 0; }
  ASCTWIN_INLINE bool VacantInQue() const { return queue_.waitingCount < depth; }
  ASCTWIN_INLINE int32_t GetTensorCountInQue() const { return queue_.waitingCount; }

  // For the InitBuffer of a kernel's own pool.
  ASCTWIN_INLINE void InitStartBufHandle(TBufHandle first, uint8_t count, uint32_t) {
    queue_ = {queue_.filled, depth, static_cast<int>(first), count};
  }
  template <class Pool>
  ASCTWIN_INLINE void InitBufHandle(Pool* pool, uint32_t index, TBufHandle first, uint32_t offset, uint32_t bytes) {
    asctwin::PlaceInPool(pool->ascTwinPool, static_cast<int>(first) + index, offset, bytes, true);
  }

 private:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;
  static constexpr TPosition kPosition = asctwin::PositionBetween(source, destination);

  ASCTWIN_INLINE static void RequireDepth(const char* message) {
    if constexpr (depth == 0) asctwin::NoticeRule(asctwin::FaultKind::QueueMisuse, asctwin::Severity::Error, message);
  }

  asctwin::Queue queue_{asctwin::FlagBetween(source, destination), depth};
};

template <TPosition position, int32_t depth, auto config = 0>
class TQue : public TQueBind<position == TPosition::VECIN ? TPosition::GM : position,
                             position == TPosition::VECOUT ? TPosition::GM : position, depth, config> {};

template <TPosition source, int32_t depth = 1, auto config = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, config>;

template <TPosition position = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> Get() const {
    return {buffer_, position};
  }
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset) const {
    // The length is only a field of the tensor. An access beyond the buffer is an error of its own.
    const int64_t room = asctwin::ElementsInBytes<T>(byteOffset < buffer_.bytes ? buffer_.bytes - byteOffset : 0);
    asctwin::CheckLimits("TBuf::Get", asctwin::Limit{"the length", count, 0, room}.OnlyWarns(),
                         asctwin::Limit{"bufOffset", byteOffset}.MultipleOf(asctwin::kBlockBytes).OnlyWarns());
    LocalTensor<T> tensor = Get<uint8_t>()[byteOffset].template ReinterpretCast<T>();
    tensor.SetSize(count);
    return tensor;
  }

  ASCTWIN_INLINE TBuffAddr GetBufferAddr(TBufHandle) const { return Get<uint8_t>().AsBuffAddr(); }

  // A TBuf shares a queue's interface, without its synchronisation.
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  ASCTWIN_INLINE void EnQue(const LocalTensor<T>&) const {}
  template <class T>
  ASCTWIN_INLINE void FreeTensor(const LocalTensor<T>&) const {}

  // For the InitBuffer of a kernel's own pool.
  ASCTWIN_INLINE void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
  template <class Pool>
  ASCTWIN_INLINE void InitBufHandle(Pool* pool, uint32_t index, TBufHandle first, uint32_t offset, uint32_t bytes) {
    buffer_ = asctwin::PlaceInPool(pool->ascTwinPool, static_cast<int>(first) + index, offset, bytes, false);
  }

 private:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;

  asctwin::LocalBuffer buffer_;
};

// Its state is the core's, since a core has one live TPipe.
class TPipe {
 public:
  ASCTWIN_INLINE TPipe() { Init(); }
  ASCTWIN_INLINE ~TPipe() { Destroy(); }

  ASCTWIN_INLINE void Init() { asctwin::OpenPipe(this); }
  ASCTWIN_INLINE void Reset() { asctwin::ResetPipe(); }
  ASCTWIN_INLINE void Destroy() { asctwin::ClosePipe(this, true); }
  ASCTWIN_INLINE void DestroyWithoutPipeAll() { asctwin::ClosePipe(this, false); }

  template <TPosition source, TPosition destination, int32_t depth, auto config>
  ASCTWIN_INLINE bool InitBuffer(TQueBind<source, destination, depth, config>& queue, uint8_t count, uint32_t bytes) {
    asctwin::UsePipe(original_);
    asctwin::ClaimQueueBuffers(
        queue.queue_, asctwin::ClaimMemoryAt<TQueBind<source, destination, depth, config>::kPosition>(), count, bytes);
    return true;
  }
  template <TPosition position>
  ASCTWIN_INLINE bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
    asctwin::UsePipe(original_);
    buffer.buffer_ = asctwin::ClaimBuffer(asctwin::ClaimMemoryAt<position>(), bytes);
    return true;
  }

  template <class Pool>
  ASCTWIN_INLINE bool InitBufPool(Pool& pool, uint32_t bytes) {
    asctwin::UsePipe(original_);
    asctwin::OpenPool(pool.ascTwinPool, bytes);
    return true;
  }
  template <class Pool, class Other>
  ASCTWIN_INLINE bool InitBufPool(Pool& pool, uint32_t bytes, Other& shared) {
    asctwin::OpenSharedPool(pool.ascTwinPool, bytes, shared.ascTwinPool);
    return true;
  }

  ASCTWIN_INLINE uint8_t* GetBaseAddr(int8_t position) {
    return reinterpret_cast<uint8_t*>(
        asctwin::LocalMemoryStart(asctwin::RequireMemoryAt(static_cast<TPosition>(position))));
  }

  template <HardEvent event>
  ASCTWIN_INLINE TEventID AllocEventID() {
    return static_cast<TEventID>(asctwin::FindFreeFlag(asctwin::KindOf(event), true));
  }
  template <HardEvent event>
  ASCTWIN_INLINE void ReleaseEventID(TEventID id) {
    asctwin::ReleaseFlag(asctwin::KindOf(event), id);
  }
  template <HardEvent event>
  ASCTWIN_INLINE TEventID FetchEventID() {
    return FetchEventID(event);
  }
  ASCTWIN_INLINE TEventID FetchEventID(HardEvent event) {
    return static_cast<TEventID>(asctwin::FindFreeFlag(asctwin::KindOf(event), false));
  }

 private:
  const void* original_ = this;
};

// The memory that the TPipe has not handed out.
template <class T, TPosition position>
ASCTWIN_INLINE bool PopStackBuffer(LocalTensor<T>& tensor) {
  tensor = {asctwin::UnclaimedLocalMemory(asctwin::RequireMemoryAt(position)), position};
  return true;
}

template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
  static constexpr TPosition kPosition = asctwin::kPositionsByHardware[static_cast<int>(hardware)];

 public:
  ASCTWIN_INLINE uint32_t GetCurAddr() const { return used_; }

  template <TPosition position, class T>
  ASCTWIN_INLINE LocalTensor<T> Alloc(uint32_t count) {
    static_assert(asctwin::MemoryAt(position) == asctwin::MemoryAt(kPosition) || position == TPosition::TSCM,
                  "this position is not in the allocator's memory");
    const LocalTensor<T> tensor(position, used_, count);
    used_ += tensor.Where().bufferBytes;
    return tensor;
  }
  template <TPosition position, class T, uint32_t count>
  ASCTWIN_INLINE LocalTensor<T> Alloc() {
    return Alloc<position, T>(count);
  }
  template <class T>
  ASCTWIN_INLINE LocalTensor<T> Alloc(uint32_t count) {
    return Alloc<kPosition, T>(count);
  }
  template <class T, uint32_t count>
  ASCTWIN_INLINE LocalTensor<T> Alloc() {
    return Alloc<T>(count);
  }

 private:
  uint32_t used_ = 0;
};

}  // namespace AscendC

ASCTWIN_INLINE AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(asctwin::CurrentPipe()); }

namespace AscendC {
using ::GetTPipePtr;
}  // namespace AscendC
