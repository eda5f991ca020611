#include "device/sync/buffers.h"

#include <algorithm>
#include <cstring>

#include "device/core/core.h"
#include "device/global_memory.h"
#include "device/launch/scheduler.h"

namespace asctwin {

void Buffers::Clear() {
  pipe_ = nullptr;
  filled_ = {};
  usage_ = {};
  statics_.clear();
  dynamic_.reset();
  count_ = pipeBuffers_ = 0;
}

void Buffers::Tell(const QueueEvent& step) const { core_.Tell(kSync, &CoreObserver::OnQueue, step); }

void Buffers::Open(void* pipe) {
  core_.modes.NoteInitialized();
  Tell({Action::OpenPipe, pipe});
  pipe_ = pipe;
  Reset();
}

uint32_t Buffers::StartFill(std::span<const std::byte> element, uint32_t bytes) {
  const std::byte* spare = core_.localMemory + UsageOf(OnChip::UB).claimed;
  const bool repeats = filled_.data() == spare && std::ranges::equal(element, filled_.first(element.size())) &&
                       std::memcmp(spare, spare + element.size(), filled_.size() - element.size()) == 0;
  const size_t kept = repeats ? filled_.size() : 0;
  filled_ = {spare, std::max<size_t>(kept, bytes)};
  return kept;
}

void Buffers::Reset() {
  Tell({Action::ResetPipe, pipe_});
  WaitForFreeFlags(0, count_);
  for (Usage& usage : usage_) usage.claimed = 0;
  count_ = pipeBuffers_ = 0;
}

void Buffers::Close(const void* pipe, bool drain) {
  if (pipe == pipe_) {
    pipe_ = nullptr;
    Reset();
  }
  if (drain) core_.Drain(Pipe::All, Origin::Kernel);
}

Buffers::Usage& Buffers::UsageOf(OnChip memory) {
  return usage_[static_cast<int>(memory == OnChip::TSCM && core_.role.isAic ? OnChip::L1 : memory)];
}

LocalBuffer Buffers::At(OnChip memory, uint32_t offset, uint64_t bytes) {
  if (memory == OnChip::TSCM && core_.role.isAic) memory = OnChip::L1;
  // What GetPhyAddr gives is an offset on the chip.
  if (core_.local.Shows(reinterpret_cast<void*>(uintptr_t{offset}))) offset %= kUbRoom;
  const uint32_t shares = memory == OnChip::TSCM ? core_.role.subBlocks : 1;
  const uint32_t size = memory == OnChip::Fix ? core_.Arch().wholeFixpipeBytes : SizeOf(memory, core_.Arch()) / shares;
  Usage& usage = UsageOf(memory);
  // A mixed kernel may claim the whole L1 on each of its cores, for use on the AIC alone. An AIV keeps its share of it.
  if (shares > 1 && offset == 0 && bytes == SizeOf(memory, core_.Arch())) bytes = size;
  const uint64_t needed = offset + bytes + usage.variables;
  if (needed > size) {
    Fault full{FaultKind::LocalMemoryFull, core_.site,
               fmt::format("a buffer of {} bytes at offset {} needs {} bytes of {}, but {} has {}{}", bytes, offset,
                           needed, NameOf(memory), core_.chip->name, size, shares > 1 ? " for each vector core" : "")};
    const uint32_t reserved = core_.Arch().reservedUbBytes;
    if (memory != OnChip::UB || usage.variables != 0 || needed > size + reserved) core_.Fail(std::move(full));
    full.remedy =
        fmt::format("the {} bytes above those are there, but the vendor's compiler and library use them", reserved);
    core_.Notice(std::move(full));
    core_.local.UseWhole();
  }
  usage.peak = std::max<uint32_t>(usage.peak, offset + bytes);
  std::byte* address = core_.StartOf(memory) + size_t{size} * (core_.role.subBlock % shares) + offset;
  // Whole blocks are what the chip moves and what every allocator reserves.
  const Place place{address, address, static_cast<uint32_t>(AlignUp(bytes, kBlockBytes)), -1, Space::Local, memory};
  core_.Tell(kInstructions, &CoreObserver::OnBufferClaimed, place);
  return {place, static_cast<uint32_t>(bytes)};
}

LocalBuffer Buffers::View(OnChip memory, uint32_t offset, uint64_t bytes) {
  const uint32_t size = SizeOf(memory, core_.Arch()) - UsageOf(memory).variables;
  if (offset >= size || offset + bytes <= size || memory == OnChip::TSCM) return At(memory, offset, bytes);
  // On the chip the length is only a field, so the kernel goes on. An access beyond the memory is a fault of its own.
  core_.Notice({FaultKind::LocalMemoryFull,
                core_.site,
                fmt::format("a tensor of {} bytes at offset {} is declared beyond the {} bytes of the {}", bytes,
                            offset, size, NameOf(memory)),
                {},
                "its length counts elements, not bytes",
                Severity::Warning});
  // The chip has these bytes, so only the checker objects to their use.
  if (memory == OnChip::UB && UsageOf(memory).variables == 0 && offset + bytes <= size + core_.Arch().reservedUbBytes)
    core_.local.UseWhole();
  const uint32_t peak = UsageOf(memory).peak;
  const LocalBuffer rest = At(memory, offset, size - offset);
  UsageOf(memory).peak = peak;
  return {rest.place, static_cast<uint32_t>(bytes)};
}

const Place& Buffers::Static(OnChip memory, const void* declaration, uint32_t bytes, uint32_t alignment) {
  for (const auto& [known, place] : statics_) {
    if (known == declaration) return place;
  }
  Usage& usage = UsageOf(memory);
  const uint32_t size = SizeOf(memory, core_.Arch());
  // Results of Mmad start at a whole fractal of sums.
  const uint32_t least = memory == OnChip::L0C ? 2 * kFractalBytes : AlignmentOf(memory);
  const uint64_t below = AlignUp(uint64_t{usage.variables} + bytes, std::max(alignment, least));
  if (below + usage.peak > size) {
    core_.Fail(FaultKind::LocalMemoryFull, "a variable of {} bytes brings the {}'s use to {} bytes, but {} has {}",
               bytes, NameOf(memory), below + usage.peak, core_.chip->name, size);
  }
  usage.variables = below;
  std::byte* address = core_.StartOf(memory) + size - below;
  const Place& place =
      statics_.emplace_back(declaration, Place{address, address, bytes, -1, Space::Local, memory}).second;
  core_.Tell(kInstructions, &CoreObserver::OnBufferClaimed, place);
  return place;
}

std::optional<Place> Buffers::StaticAround(const std::byte* address) const {
  for (const auto& [declaration, place] : statics_) {
    if (address >= place.origin && address < place.origin + place.bufferBytes) return place;
  }
  return std::nullopt;
}

const Place& Buffers::Dynamic() {
  if (dynamic_) return *dynamic_;
  const std::optional<uint64_t>& stated = core_.request->dynamicLocalBytes;
  const LocalBuffer buffer = stated ? At(OnChip::UB, 0, *stated) : Unclaimed(OnChip::UB);
  dynamic_ = buffer.place;
  dynamic_->bufferBytes = buffer.bytes;
  return *dynamic_;
}

int Buffers::AddEntries(int count, const char* api) {
  if (count_ + count > kBufferTableSize) {
    core_.Fail(FaultKind::LocalMemoryFull, "{}: more than {} buffers in a TPipe and its pools are not supported", api,
               kBufferTableSize);
  }
  std::fill_n(entries_.begin() + count_, count, Entry{});
  return std::exchange(count_, count_ + count);
}

LocalBuffer Buffers::Fill(int index, OnChip memory, uint32_t offset, uint64_t bytes, bool forQueue) {
  LocalBuffer buffer = At(memory, offset, AlignUp(bytes, kBlockBytes));
  buffer.place.buffer = static_cast<int8_t>(index);
  Entry& entry = entries_[index];
  WaitForFlag(entry);
  Tell({forQueue ? Action::AddQueueBuffer : Action::AddBuffer, nullptr, buffer.place});
  entry = {buffer.place, forQueue ? State::Free : State::Plain, false, {}, -1, 0, core_.site, entry.keptFor};
  return buffer;
}

LocalBuffer Buffers::Claim(OnChip memory, uint32_t bytes, Pool* pool, bool forQueue) {
  if (pool == nullptr && pipeBuffers_++ == kMaxBuffers)
    core_.Fail(FaultKind::LocalMemoryFull, "InitBuffer: a TPipe holds at most {} buffers", kMaxBuffers);
  if (pool != nullptr && pool->memory != memory) {
    core_.Fail(FaultKind::BadArgument, "InitBuffer: the pool is in the {}, but the buffer in the {}",
               NameOf(pool->memory), NameOf(memory));
  }
  uint32_t& next = pool != nullptr ? pool->next : UsageOf(memory).claimed;
  const LocalBuffer buffer = pool != nullptr
                                 ? PlaceInPool(*pool, pool->firstBuffer + pool->bufferCount++, next, bytes, forQueue)
                                 : Fill(AddEntries(1, "InitBuffer"), memory, next, bytes, forQueue);
  next += buffer.bytes;
  return buffer;
}

LocalBuffer Buffers::Unclaimed(OnChip memory) {
  const Usage usage = UsageOf(memory);
  const uint32_t end = SizeOf(memory, core_.Arch()) - usage.variables;
  const uint32_t start = std::min(usage.claimed, end);
  const LocalBuffer rest = At(memory, start, end - start);
  UsageOf(memory) = usage;
  return rest;
}

void Buffers::ClaimFor(Queue& queue, OnChip memory, int count, uint32_t bytes, Pool* pool) {
  queue = {queue.filled, queue.depth, pool != nullptr ? pool->firstBuffer + pool->bufferCount : count_, count};
  for (int i = 0; i < count; ++i) Claim(memory, bytes, pool, true);
}

void Buffers::Move(Entry& entry, State state) {
  entry.state = state;
  entry.lastChange = core_.site;
}

void Buffers::TellOwnFlag(FlagEvent::Action action, const Entry& entry) const {
  if (!core_.Wants(kSync) || !core_.Has(entry.flag)) return;
  core_.Tell(kSync, &CoreObserver::OnFlag,
             FlagEvent{action, Flags::Owner::Queue, entry.flag, kFlagSlots + entry.place.buffer});
}

void Buffers::SetFlag(Entry& entry, FlagKind flag) {
  core_.threads.FinishFor(flag.from);
  WaitForFlag(entry);
  entry.flag = flag;
  entry.flagPending = true;
  if (!core_.Arch().hasFlagPerBuffer) {
    entry.flagId = core_.flags.FindFree(flag, true);
    core_.flags.Set(flag, entry.flagId, Flags::Owner::Queue);
  } else {
    TellOwnFlag(FlagEvent::Action::Set, entry);
  }
}

void Buffers::WaitForFlag(Entry& entry) {
  if (!std::exchange(entry.flagPending, false)) return;
  if (!core_.Arch().hasFlagPerBuffer) {
    core_.flags.Wait(entry.flag, entry.flagId, Flags::Owner::Queue);
    core_.flags.Release(entry.flag, entry.flagId, Flags::Owner::Queue);
  } else {
    TellOwnFlag(FlagEvent::Action::Wait, entry);
  }
}

LocalBuffer Buffers::Alloc(Queue& queue) {
  if (queue.bufferCount == 0 || queue.firstBuffer < 0 || queue.firstBuffer + queue.bufferCount > count_) {
    core_.Fail(FaultKind::QueueMisuse,
               "AllocTensor: the queue has no buffers; call InitBuffer on it first, and again after a Reset");
  }
  for (int tried = 0; tried < queue.bufferCount; ++tried) {
    const int index = queue.firstBuffer + queue.nextToTry;
    if (++queue.nextToTry == queue.bufferCount) queue.nextToTry = 0;
    if (Entry& entry = entries_[index]; entry.state == State::Free) {
      Tell({Action::Alloc, nullptr, entry.place, &queue});
      WaitForFlag(entry);
      Move(entry, State::Held);
      return ViewOf(index);
    }
  }
  Fault fault{FaultKind::QueueMisuse, core_.site,
              fmt::format("AllocTensor waits forever: none of the queue's {} buffers is free", queue.bufferCount)};
  for (const Entry& entry : std::span(&entries_[queue.firstBuffer], queue.bufferCount)) {
    fault.related.push_back(
        {entry.lastChange, entry.state == State::Held ? "a buffer was taken here" : "a buffer was queued here"});
  }
  fault.remedy = "call FreeTensor on each tensor once it is no longer needed";
  core_.Fail(std::move(fault));
}

Buffers::Entry& Buffers::EntryOf(const Place& tensor, const char* api) {
  if (tensor.buffer < 0 || tensor.buffer >= count_)
    core_.Fail(FaultKind::QueueMisuse, "{}: the tensor is not a live buffer of the TPipe", api);
  return entries_[tensor.buffer];
}

bool Buffers::Enqueue(Queue& queue, const Place& tensor, FlagKind flag) {
  Entry& entry = EntryOf(tensor, "EnQue");
  // A tensor that was freed while it was queued has stayed there until now, when another takes its place.
  const auto isStale = [&](int8_t index) { return entries_[index].state != State::Queued; };
  queue.waitingCount =
      static_cast<int>(std::remove_if(queue.waiting, queue.waiting + queue.waitingCount, isStale) - queue.waiting);
  Tell({Action::EnQue, nullptr, tensor, &queue, flag});
  if (queue.waitingCount == kMaxBuffers)
    core_.Fail(FaultKind::QueueMisuse, "EnQue: the queue is full; each EnQue needs a DeQue");
  queue.waiting[queue.waitingCount++] = tensor.buffer;
  queue.wasFilled = true;
  SetFlag(entry, flag);
  Move(entry, State::Queued);
  return true;
}

LocalBuffer Buffers::Dequeue(Queue& queue, const Place* tensor) {
  int8_t* const end = queue.waiting + queue.waitingCount;
  int8_t* const taken = tensor != nullptr ? std::find(queue.waiting, end, tensor->buffer) : queue.waiting;
  if (taken == end) return DequeueAgain(queue);
  const int index = static_cast<uint8_t>(*taken);
  Tell({Action::DeQue, nullptr, entries_[index].place, &queue});
  std::copy(taken + 1, end, taken);
  --queue.waitingCount;
  WaitForFlag(entries_[index]);
  Move(entries_[index], State::Held);
  return ViewOf(index);
}

// A queue of depth 1 keeps its one tensor in a field, which DeQue does not clear.
LocalBuffer Buffers::DequeueAgain(Queue& queue) {
  const char* rule = "DeQue: the queue is empty; each DeQue needs an earlier EnQue";
  if (queue.depth != 1 || !queue.wasFilled) core_.Fail(FaultKind::QueueMisuse, "{}", rule);
  core_.Notice({FaultKind::QueueMisuse,
                core_.site,
                rule,
                {},
                "at depth 1 this gives the last tensor again, and waits for nothing",
                Severity::Warning});
  return ViewOf(queue.waiting[0]);
}

void Buffers::Free(Queue& queue, const Place& tensor) {
  Entry& entry = EntryOf(tensor, "FreeTensor");
  Tell({Action::Free, nullptr, tensor, &queue});
  SetFlag(entry, {queue.filled.to, queue.filled.from});
  Move(entry, State::Free);
}

void Buffers::WaitForFreeFlags(int first, int count) {
  for (Entry& entry : std::span(entries_).subspan(first, count)) WaitForFlag(entry);
}

bool Buffers::HasIdle(const Queue& queue) const {
  const auto entries = std::span(entries_).subspan(queue.firstBuffer, queue.bufferCount);
  return std::any_of(entries.begin(), entries.end(), [](const Entry& entry) { return entry.state == State::Free; });
}

int32_t& Buffers::UserTag(const Place& tensor) {
  return tensor.buffer >= 0 ? entries_[tensor.buffer].userTag : looseTag_;
}

void OpenPipe(void* pipe) { Enter().buffers.Open(pipe); }
void UsePipe(const void* original) {
  Enter().Tell(kSync, &CoreObserver::OnQueue, QueueEvent{QueueEvent::Action::UsePipe, original});
}
uint32_t StartFill(const void* element, uint32_t elementBytes, uint32_t bytes) {
  return Enter().buffers.StartFill({static_cast<const std::byte*>(element), elementBytes}, bytes);
}
void ResetPipe() { Enter().buffers.Reset(); }
void ClosePipe(const void* pipe, bool drain) { Enter().buffers.Close(pipe, drain); }
void* CurrentPipe() { return EnterWithStripsWaiting().buffers.CurrentPipe(); }
LocalBuffer ClaimBuffer(OnChip memory, uint32_t bytes, Pool* pool) {
  return Enter().buffers.Claim(memory, bytes, pool);
}
LocalBuffer UnclaimedLocalMemory(OnChip memory) { return Enter().buffers.Unclaimed(memory); }
LocalBuffer LocalMemoryAt(OnChip memory, uint32_t offset, uint64_t bytes) {
  return Enter().buffers.View(memory, offset, bytes);
}
void ClaimQueueBuffers(Queue& queue, OnChip memory, int count, uint32_t bytes, Pool* pool) {
  Enter().buffers.ClaimFor(queue, memory, count, bytes, pool);
}
LocalBuffer AllocFromQueue(Queue& queue) { return EnterWithStripsWaiting().buffers.Alloc(queue); }
bool Enqueue(Queue& queue, const Place& tensor, FlagKind flag) {
  return EnterWithStripsWaiting().buffers.Enqueue(queue, tensor, flag);
}
LocalBuffer Dequeue(Queue& queue, const Place* tensor) {
  return EnterWithStripsWaiting().buffers.Dequeue(queue, tensor);
}
void FreeToQueue(Queue& queue, const Place& tensor) { EnterWithStripsWaiting().buffers.Free(queue, tensor); }
void WaitForFreeFlags(Queue& queue) { Enter().buffers.WaitForFreeFlags(queue.firstBuffer, queue.bufferCount); }
bool HasIdleBuffer(const Queue& queue) { return Enter().buffers.HasIdle(queue); }
int32_t& UserTagOf(const Place& tensor) { return Enter().buffers.UserTag(tensor); }

}  // namespace asctwin
