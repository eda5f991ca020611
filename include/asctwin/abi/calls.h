// What a kernel asks of its core besides instructions. Each function acts on the core that runs the calling thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "asctwin/abi/blocks.h"
#include "asctwin/abi/rules.h"

namespace asctwin {

// ---- Ordering

// Numbered as pipe_t is.
enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, All, FIX = 10 };

struct FlagKind {
  Pipe from;
  Pipe to;
};

void SetFlag(FlagKind kind, int id);
void WaitFlag(FlagKind kind, int id);
void PipeBarrier(Pipe pipe);
// Holds the scalar unit until earlier accesses to GM, and if `includesUb` those to the UB, are done.
void AwaitAccesses(bool includesUb);
int FindFreeFlag(FlagKind kind, bool reserve);
void ReleaseFlag(FlagKind kind, int id);

// ---- On-chip buffers

constexpr int kMaxBuffers = 64;
// The core's table also holds the buffers of pools.
constexpr int kBufferTableSize = 127;

struct LocalBuffer {
  Place place;
  uint32_t bytes = 0;
};

// The state of a TQueBind. Its buffers are neighbours in the core's table.
struct Queue {
  FlagKind filled;  // EnQue sets this, and FreeTensor its reverse.
  int depth;
  int firstBuffer = 0;
  int bufferCount = 0;
  int nextToTry = 0;
  int waitingCount = 0;
  int8_t waiting[kMaxBuffers] = {};
  bool wasFilled = false;
};

// The state of a TBufPool. It keeps `capacity` neighbours in the core's table for its buffers.
struct Pool {
  int capacity;
  OnChip memory = OnChip::UB;
  int firstBuffer = -1;
  int bufferCount = 0;
  uint32_t begin = 0;  // These are offsets into the memory.
  uint32_t next = 0;
  uint32_t end = 0;
};

void OpenPipe(void* pipe);
// Comes before a TPipe hands out memory. A copy of a TPipe counts as its original.
void UsePipe(const void* original);
// How many bytes at the start of the spare UB still hold `element` from an earlier fill. It is to hold `bytes` now.
uint32_t StartFill(const void* element, uint32_t elementBytes, uint32_t bytes);
void ResetPipe();
void ClosePipe(const void* pipe, bool drain);
void* CurrentPipe();
// Where no pool is given, memory comes from the TPipe.
void OpenPool(Pool& pool, uint32_t bytes, Pool* parent = nullptr);
void OpenSharedPool(Pool& pool, uint32_t bytes, const Pool& other);
void ResetPool(Pool& pool);
// For a pool that lays out its buffers by itself. `index` counts in the core's table.
LocalBuffer PlaceInPool(const Pool& pool, int index, uint32_t offset, uint32_t bytes, bool forQueue);
LocalBuffer ClaimBuffer(OnChip memory, uint32_t bytes, Pool* pool = nullptr);
LocalBuffer UnclaimedLocalMemory(OnChip memory);
LocalBuffer LocalMemoryAt(OnChip memory, uint32_t offset, uint64_t bytes);
void ClaimQueueBuffers(Queue& queue, OnChip memory, int count, uint32_t bytes, Pool* pool = nullptr);
LocalBuffer AllocFromQueue(Queue& queue);
bool Enqueue(Queue& queue, const Place& tensor, FlagKind flag);
// The oldest buffer, or the one of `tensor` if that is given.
LocalBuffer Dequeue(Queue& queue, const Place* tensor);
void FreeToQueue(Queue& queue, const Place& tensor);
void WaitForFreeFlags(Queue& queue);
bool HasIdleBuffer(const Queue& queue);
int32_t& UserTagOf(const Place& tensor);

// ---- Registers

struct LoopMode {
  CopyInstruction::Loop inner;
  CopyInstruction::Loop outer;
};

// The state that outlasts one instruction.
struct SpecialRegisters {
  static constexpr int kKeepInfinityBit = 48;
  static constexpr int kWrapCastsBit = 59;
  // While this is set, the bits above decide whether a conversion saturates, whatever the instruction asks for.
  static constexpr int kGlobalSaturationBit = 60;

  uint64_t mask[2] = {~0ULL, ~0ULL};
  bool maskIsCount = false;
  // Bits 8:6 and 10:9 hold the type and operation of atomic copies.
  uint64_t control = 1ULL << kKeepInfinityBit | 1ULL << kGlobalSaturationBit;
  uint64_t compare[2] = {};
  uint64_t lastSum = 0;
  float dequantScale = 1;
  bool quantizerIsSet = false;
  uint64_t quantizer = 0;
  Place quantizerTable;
  uint64_t compactedCount = 0;
  uint16_t mergedCounts[4] = {};
  bool mergeCouldStop = false;  // Whether the last MrgSort had ifExhaustedSuspension.
  uint16_t storeAtomicType = 0;
  bool takesTurns = false;
  bool isInBatchMode = false;
  uint8_t* hcclContexts[2] = {};
  bool padValueIsSet = false;
  uint64_t padValue = 0;
  LoopMode loopIn;
  LoopMode loopOut;
  uint8_t* systemWorkspace = nullptr;
  // The AR register: the bytes that Squeeze has kept in all, and at its last call.
  uint32_t squeezedBytes = 0;
  uint32_t lastSqueezedBytes = 0;
};
SpecialRegisters& CoreRegisters();
// Outside a kernel, the value that a launch starts with.
__attribute__((pure)) uint64_t ControlBits();
void SetControlBits(int first, int last, uint64_t value);
// `op` is Add, Max or Min. The type Undefined makes copies plain again.
void SetAtomicCopies(Op op, ElementType type);
// Copies the compare register to the UB, or from it.
void MoveCompareRegister(const Place& place, bool toMemory);
void ConvertScalar(void* result, ElementType to, const void* value, ElementType from, Rounding rounding);
uint32_t LocalMemoryBytes();
int64_t CycleCount();
int64_t ProgramCounter();
// The winner of the last reduction to a maximum or minimum, over all its repeats, and its lane among those.
void FindLastExtreme(ElementType type, void* value, void* index);

// ---- Scalar access

// Addresses that scalar code may use without asking. Both ranges are empty while an observer wants scalar accesses.
struct ScalarWindow {
  uintptr_t begin;
  uintptr_t size;
};
extern ASCTWIN_THREAD_LOCAL ScalarWindow scalarWindows[2];

// A Reference is only announced as a Read or a Write once the kernel uses it.
enum class ScalarUse : uint8_t { Read, Write, Reference, UncachedRead, UncachedWrite, Atomic };
void AnnounceScalarAccess(Place place, uint32_t bytes, ScalarUse use);
// For an address in any memory, the stack included.
void AnnounceRawAccess(const volatile void* address, uint32_t bytes, ScalarUse use);

template <class T>
ASCTWIN_INLINE T& ScalarAt(Place place, uint64_t index, ScalarUse use) {
  place.address += index * sizeof(T);
  const ScalarWindow& window = scalarWindows[static_cast<int>(place.space)];
  if (__builtin_expect(reinterpret_cast<uintptr_t>(place.address) - window.begin >= window.size, 0)) {
    AnnounceScalarAccess(place, sizeof(T), use);
  }
  return *reinterpret_cast<T*>(place.address);
}

// The checked build announces every access in kernel code. This one is for what has been announced already.
void CopyUnseen(void* dst, const void* src, size_t bytes);

template <class T>
ASCTWIN_INLINE std::remove_cv_t<T> ReadUnseen(const T& source) {
  if constexpr (kCheckedBuild) {
    std::remove_cv_t<T> value;
    CopyUnseen(&value, const_cast<const std::remove_cv_t<T>*>(&source), sizeof value);
    return value;
  } else {
    return source;
  }
}
template <class T>
ASCTWIN_INLINE void WriteUnseen(T& target, const std::remove_cv_t<T>& value) {
  if constexpr (kCheckedBuild)
    CopyUnseen(const_cast<std::remove_cv_t<T>*>(&target), &value, sizeof value);
  else
    target = value;
}

// Comes before a kernel gets a pointer or a reference into the UB, which it may then use at any time.
void ExposeLocalMemory();
// The place's address. Under the checker it is one of several that show the same UB, and so tells of its buffer.
std::byte* TaggedAddress(const Place& place);
// Where `address` lies within the UB, or -1.
int64_t LocalOffsetOf(const void* address);
std::byte* LocalMemoryStart(OnChip memory = OnChip::UB);
bool IsGlobalAddress(const void* address);

// The core's one variable for this declaration, and the memory of the `extern __ubuf__` ones.
void* StaticLocalMemory(OnChip memory, const void* declaration, uint32_t bytes, uint32_t alignment);
void* DynamicLocalMemory();
// The same for a `__BLOCK_LOCAL__` variable, which lives in the host's memory until the core's run ends.
void* CoreVariable(const void* declaration, void* (*make)(), void (*destroy)(void*));

// Writes back and drops the scalar cache's line at `address`, or every line if that is null.
void FlushScalarCache(const void* address);

// ---- Output and failure

void PrintTensor(const Place& place, ElementType type, uint32_t label, uint32_t count, const uint32_t* shape, int rank);
int WriteTensorFile(const Place& place, uint32_t bytes, const char* path);

// Only a checked build calls these.
void AddLocalArray(const volatile void* start, size_t bytes, bool isDefined);
void RemoveLocalArray(const volatile void* start);
void AnnounceStoredValue(const void* value);

// Fails the launch.
[[noreturn]] void Refuse(const char* message);

}  // namespace asctwin

// The kernel language has these as built-in variables.
extern ASCTWIN_THREAD_LOCAL int64_t block_idx __asm__("asctwin_block_idx");
extern ASCTWIN_THREAD_LOCAL int64_t block_num __asm__("asctwin_block_num");
