// The buffers that a TPipe hands out, and the queues that pass them from pipe to pipe.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "asctwin/abi/calls.h"
#include "base/source_location.h"
#include "events/sync_events.h"

namespace asctwin {

class Core;

class Buffers {
 public:
  explicit Buffers(Core& core) : core_(core) {}
  void Clear();

  void Open(void* pipe);
  void Reset();
  void Close(const void* pipe, bool drain);
  void* CurrentPipe() const { return pipe_; }
  uint32_t StartFill(std::span<const std::byte> element, uint32_t bytes);
  // Something else is about to use the free UB.
  void ForgetFill() { filled_ = {}; }

  // Where a pool is null, memory comes from the TPipe.
  void OpenPool(Pool& pool, uint32_t bytes, Pool* parent);
  void OpenSharedPool(Pool& pool, uint32_t bytes, const Pool& other);
  void ResetPool(Pool& pool);
  LocalBuffer PlaceInPool(const Pool& pool, int index, uint32_t offset, uint32_t bytes, bool forQueue);

  LocalBuffer Claim(OnChip memory, uint32_t bytes, Pool* pool, bool forQueue = false);
  LocalBuffer Unclaimed(OnChip memory);
  // A buffer that the kernel places by itself.
  LocalBuffer At(OnChip memory, uint32_t offset, uint64_t bytes);
  // The same for a static tensor, which may be declared longer than the memory.
  LocalBuffer View(OnChip memory, uint32_t offset, uint64_t bytes);
  // Variables are placed from their memory's end downwards, since they are only met as the kernel runs.
  const Place& Static(OnChip memory, const void* declaration, uint32_t bytes, uint32_t alignment);
  std::optional<Place> StaticAround(const std::byte* address) const;
  const Place& Dynamic();
  uint32_t ClaimedUbBytes() const { return usage_[0].claimed; }
  uint32_t PeakBytes() const { return usage_[0].peak + usage_[0].variables; }
  uint32_t ClaimedBytes() const { return usage_[0].claimed; }
  uint32_t VariableBytes() const { return usage_[0].variables; }

  void ClaimFor(Queue& queue, OnChip memory, int count, uint32_t bytes, Pool* pool);
  LocalBuffer Alloc(Queue& queue);
  bool Enqueue(Queue& queue, const Place& tensor, FlagKind flag);
  LocalBuffer Dequeue(Queue& queue, const Place* tensor);
  void Free(Queue& queue, const Place& tensor);
  void WaitForFreeFlags(int first, int count);
  bool HasIdle(const Queue& queue) const;
  int32_t& UserTag(const Place& tensor);

 private:
  using Action = QueueEvent::Action;
  enum class State : uint8_t { Plain, Free, Held, Queued };
  struct Entry {
    Place place;
    State state;
    bool flagPending;
    FlagKind flag;
    int flagId;
    int32_t userTag;
    Site lastChange;
    const Pool* keptFor = nullptr;
  };

  // The bytes of one memory.
  struct Usage {
    uint32_t claimed = 0;  // By the TPipe.
    uint32_t peak = 0;
    uint32_t variables = 0;
  };

  LocalBuffer ViewOf(int index) const { return {entries_[index].place, entries_[index].place.bufferBytes}; }
  LocalBuffer DequeueAgain(Queue& queue);
  void Tell(const QueueEvent& step) const;
  void TellOwnFlag(FlagEvent::Action action, const Entry& entry) const;
  Entry& EntryOf(const Place& tensor, const char* api);
  Usage& UsageOf(OnChip memory);
  int AddEntries(int count, const char* api);
  LocalBuffer Fill(int index, OnChip memory, uint32_t offset, uint64_t bytes, bool forQueue);
  void StartPool(Pool& pool, uint32_t offset, uint32_t bytes);
  void RequireOpen(const Pool& pool, const char* api);
  void CheckRoom(const Pool& pool, uint64_t offset, uint64_t bytes, const char* api);
  void Move(Entry& entry, State state);
  void SetFlag(Entry& entry, FlagKind flag);
  void WaitForFlag(Entry& entry);

  Core& core_;
  void* pipe_ = nullptr;
  std::span<const std::byte> filled_;
  std::array<Usage, static_cast<size_t>(OnChip::TSCM) + 1> usage_;
  std::vector<std::pair<const void*, Place>> statics_;
  std::optional<Place> dynamic_;
  int count_ = 0;
  int pipeBuffers_ = 0;
  int32_t looseTag_ = 0;
  std::array<Entry, kBufferTableSize> entries_;
};

}  // namespace asctwin
