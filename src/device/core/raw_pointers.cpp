// Accesses through raw pointers. The checked build has the compiler's thread-sanitizer calls before each load and
// store, and the toolchain renames them to the hooks here.
#include <algorithm>
#include <bit>
#include <cstring>

#include "asctwin/abi/pointers.h"
#include "device/core/core.h"
#include "device/global_memory.h"
#include "device/launch/scheduler.h"

namespace asctwin {
namespace {

// The host's own memory looks like the kernel's stack and constants, except where an argument points at it.
void NoticeHostMemory(Core& core, const void* address) {
  constexpr uintptr_t kNearBytes = 256;
  for (const void* argument : core.request->hostPointers) {
    if (reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(argument) >= kNearBytes) continue;
    core.Notice({FaultKind::OutOfBounds,
                 core.site,
                 "this access goes through a kernel argument that does not point at device memory",
                 {},
                 "kernels can only use what aclrtMalloc returned"});
  }
}

// The observer's offer is by true addresses, and a raw pointer into the UB has a tag.
void OpenWindow(const Core& core, AccessLog& log, const void* address, const Place& place) {
  const LaunchTiling& tiling = core.request->tiling;
  AccessLog::Window window = log.offer;
  const auto tilingStart = reinterpret_cast<uintptr_t>(tiling.address);
  const bool hasTiling = window.first < tilingStart + tiling.bytes && tilingStart < window.first + window.count;
  if (window.site == nullptr || (hasTiling && !tiling.unsetFields.empty())) return;
  window.first += static_cast<const std::byte*>(address) - place.address;
  log.WindowOf(window.site) = window;
}

void Announce(Core& core, const void* address, uint64_t bytes, ScalarUse use) {
  if (core.stopping->load(std::memory_order_relaxed)) core.Stop();
  const Place place = address == core.lastReference.address ? core.lastReference
                      : core.local.Shows(address)
                          ? core.local.Untagged(address, core.LocalBytes())
                          : Place{static_cast<std::byte*>(const_cast<void*>(address)), nullptr, 0, -1, Space::Global};

  const bool written = use != ScalarUse::Read && use != ScalarUse::UncachedRead;
  const uint64_t offset = place.address - core.localMemory;
  const bool isInUb = offset < core.LocalBytes() && bytes <= core.LocalBytes() - offset;
  if (place.space == Space::Local ? !isInUb : !core.request->device->memory.IsMapped(address, bytes)) {
    Place named = place;
    if (named.origin == nullptr) named.origin = named.address;
    core.RequireMapped(named, 0, static_cast<int64_t>(bytes), "a raw pointer", written);
  }
  AccessLog* const log = threadAccessLog;
  if (log != nullptr) log->offer.site = nullptr;
  core.Tell(kScalars, &CoreObserver::OnScalarAccess, place, bytes, use);
  if (log != nullptr) OpenWindow(core, *log, address, place);
}

[[gnu::noinline]] void WatchAccess(Site site, const void* address, uint64_t bytes, ScalarUse use, uint32_t alignment,
                                   bool isCopy) {
  Core* const core = watchedCore;
  if (core->tilingCopies != nullptr || !core->request->tiling.unsetFields.empty())
    CheckTilingAccess(*core, address, bytes, use != ScalarUse::Read, site);
  const bool isOnDevice = core->local.Shows(address) || core->request->device->memory.IsReserved(address);
  if (LocalArrays& arrays = core->localArrays; arrays.AreWatched()) {
    const bool writes = use == ScalarUse::Write || use == ScalarUse::UncachedWrite;
    isOnDevice ? arrays.OnDeviceAccess()
               : arrays.OnStackAccess(site, static_cast<const std::byte*>(address), bytes, writes, isCopy);
  }
  if (!isOnDevice && core->request->hostPointers.empty()) return;
  core->site = site;
  if ((reinterpret_cast<uintptr_t>(address) & (alignment - 1)) != 0) core->threads.NoticeMisaligned(address, alignment);
  // Threads load a wider type in whole words whatever its alignment.
  if (alignment == 1 && (bytes == 2 || bytes == 4) && isOnDevice && core->threads.Running())
    core->Tell(kThreads, &CoreObserver::OnSplitAccess);
  isOnDevice ? Announce(*core, address, bytes, use) : NoticeHostMemory(*core, address);
}

[[gnu::noinline]] void OnAccessAt(Site site, const void* address, uint64_t bytes, ScalarUse use, uint32_t alignment,
                                  bool isCopy) {
  const Core* const core = watchedCore;
  if (core == nullptr || bytes == 0) return;
  // Most accesses are to the kernel's own variables.
  if (core->tilingCopies != nullptr || core->localArrays.AreWatched() || core->local.Shows(address) ||
      core->request->device->memory.IsReserved(address) || !core->request->hostPointers.empty())
    WatchAccess(site, address, bytes, use, alignment, isCopy);
}

ASCTWIN_INLINE void OnAccess(const void* address, uint64_t bytes, ScalarUse use, uint32_t alignment = 1,
                             bool isCopy = false) {
  OnAccessAt(__builtin_return_address(0), address, bytes, use, alignment, isCopy);
}

// Only a hook for one size can use a window, since that holds for every call from its site.
ASCTWIN_INLINE void OnPlainAccess(const void* address, uint64_t bytes, ScalarUse use, uint32_t alignment) {
  AccessLog* const log = threadAccessLog;
  const bool isAligned = (reinterpret_cast<uintptr_t>(address) & (alignment - 1)) == 0;
  if (log == nullptr || !isAligned || !log->Takes(__builtin_return_address(0), address))
    OnAccess(address, bytes, use, alignment);
}

// A volatile access is how threads poll and signal. The scalar unit's still go through its cache.
ASCTWIN_INLINE void OnVolatileAccess(const void* address, uint64_t bytes, bool writes, uint32_t alignment) {
  const bool byThread = watchedCore != nullptr && watchedCore->threads.Running();
  OnAccess(address, bytes,
           byThread ? (writes ? ScalarUse::UncachedWrite : ScalarUse::UncachedRead)
                    : (writes ? ScalarUse::Write : ScalarUse::Read),
           alignment);
}

void* PointerTo(Core& core, const Place& place) {
  core.strips.Stop();
  return core.request->policy.watchesPointers && place.memory == OnChip::UB ? core.local.Tagged(place) : place.address;
}

}  // namespace

void AnnounceRawAccess(const volatile void* address, uint32_t bytes, ScalarUse use) {
  OnAccess(const_cast<const void*>(address), bytes, use, std::has_single_bit(bytes) ? std::min(bytes, 16U) : 1);
}

void AnnounceStoredValue(const void* value) {
  if (watchedCore != nullptr) watchedCore->Tell(kScalars, &CoreObserver::OnStoredValue, value);
}

void CopyUnseen(void* dst, const void* src, size_t bytes) { std::memcpy(dst, src, bytes); }

std::byte* TaggedAddress(const Place& place) {
  const bool isInUb = place.origin != nullptr && place.memory == OnChip::UB;
  return watchedCore != nullptr && isInUb ? watchedCore->local.Tagged(place) : place.address;
}

int64_t LocalOffsetOf(const void* address) {
  const Core& core = Enter();
  return core.local.Shows(address) ? core.local.Untagged(address, 0).address - core.localMemory : -1;
}

Place LocalPlaceOf(const char* api, const volatile void* address) {
  Core& core = EnterWithStripsWaiting();
  const void* pointer = const_cast<const void*>(address);
  if (const auto offset = reinterpret_cast<uintptr_t>(pointer); offset < kUbRoom) pointer = core.localMemory + offset;
  if (!core.local.Shows(pointer)) {
    core.Fail(FaultKind::OutOfBounds, "{}: this operand must be in the UB, but {} is {}", api, pointer,
              IsGlobalAddress(pointer) ? "in GM" : "outside it");
  }
  return core.local.Untagged(pointer, core.LocalBytes());
}

Place CubePlaceOf(const char* api, OnChip memory, const volatile void* address) {
  Core& core = Enter();
  std::byte* const start = core.StartOf(memory);
  const auto value = reinterpret_cast<uintptr_t>(address);
  std::byte* const pointer = value < kCubeMemoryRoom ? start + value : reinterpret_cast<std::byte*>(value);
  const uint32_t size = SizeOf(memory, core.Arch());
  if (pointer < start || pointer > start + size)
    core.Fail(FaultKind::OutOfBounds, "{}: this operand must be in the {}, but is outside it", api, NameOf(memory));
  Place place = core.buffers.StaticAround(pointer).value_or(Place{start, start, size, -1, Space::Local, memory});
  place.address = pointer;
  return place;
}

Place PlaceOfPointer(const char* api, const volatile void* address) {
  Core& core = Enter();
  const void* pointer = const_cast<const void*>(address);
  if (pointer == nullptr || IsGlobalAddress(pointer)) return GlobalPlaceOf(address);
  if (core.local.Shows(pointer)) return LocalPlaceOf(api, address);
  for (const OnChip memory : {OnChip::L1, OnChip::L0A, OnChip::L0B, OnChip::L0C, OnChip::Bias, OnChip::Fix}) {
    if (reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(core.StartOf(memory)) < kCubeMemoryRoom)
      return CubePlaceOf(api, memory, address);
  }
  return GlobalPlaceOf(address);
}

Place PlaceAtOffset(OnChip memory, uint32_t offset) {
  const Core& core = EnterWithStripsWaiting();
  std::byte* const start = core.StartOf(memory);
  const size_t room = memory == OnChip::UB ? kUbRoom : kCubeMemoryRoom;
  return {start + offset % room, start, SizeOf(memory, core.Arch()), -1, Space::Local, memory};
}

uint32_t OffsetOfPlace(const Place& place) { return OffsetOf(place); }

void* CoreVariable(const void* declaration, void* (*make)(), void (*destroy)(void*)) {
  auto& variables = EnterWithStripsWaiting().variables;
  auto known = variables.find(declaration);
  if (known == variables.end()) known = variables.try_emplace(declaration, make(), destroy).first;
  return known->second.get();
}

std::byte* LocalMemoryStart(OnChip memory) {
  Core& core = Enter();
  core.strips.Stop();
  return core.StartOf(memory);
}

bool IsGlobalAddress(const void* address) {
  return currentCore != nullptr && currentCore->request->device->memory.IsReserved(address);
}

void* StaticLocalMemory(OnChip memory, const void* declaration, uint32_t bytes, uint32_t alignment) {
  Core& core = Enter();
  return PointerTo(core, core.buffers.Static(memory, declaration, bytes, alignment));
}

void* DynamicLocalMemory() {
  Core& core = Enter();
  return PointerTo(core, core.buffers.Dynamic());
}

#define ASCTWIN_ACCESS_HOOKS(prefix, bytes, alignment)                                                             \
  void __asctwin_##prefix##read##bytes(const void* at) { OnPlainAccess(at, bytes, ScalarUse::Read, alignment); }   \
  void __asctwin_##prefix##write##bytes(const void* at) { OnPlainAccess(at, bytes, ScalarUse::Write, alignment); } \
  void __asctwin_##prefix##volatile_read##bytes(const void* at) { OnVolatileAccess(at, bytes, false, alignment); } \
  void __asctwin_##prefix##volatile_write##bytes(const void* at) { OnVolatileAccess(at, bytes, true, alignment); }
// The compiler calls the first kind for a type that is aligned to its size, or to 8 bytes if it is larger.
#define ASCTWIN_SIZE_HOOKS(bytes) \
  ASCTWIN_ACCESS_HOOKS(, bytes, std::min(bytes, 8)) ASCTWIN_ACCESS_HOOKS(unaligned_, bytes, 1)

extern "C" {

ASCTWIN_ACCESS_HOOKS(, 1, 1)
ASCTWIN_SIZE_HOOKS(2)
ASCTWIN_SIZE_HOOKS(4)
ASCTWIN_SIZE_HOOKS(8)
ASCTWIN_SIZE_HOOKS(16)

void* __asctwin_memmove(void* dst, const void* src, size_t bytes) {
  OnAccess(src, bytes, ScalarUse::Read, 1, true);
  OnAccess(dst, bytes, ScalarUse::Write);
  return std::memmove(dst, src, bytes);
}
void* __asctwin_memcpy(void* dst, const void* src, size_t bytes) __attribute__((alias("__asctwin_memmove")));
void* __asctwin_memset(void* dst, int value, size_t bytes) {
  OnAccess(dst, bytes, ScalarUse::Write);
  return std::memset(dst, value, bytes);
}

// The compiler calls these too, and they mean nothing here.
void __asctwin_init() {}
void __asctwin_vptr_read(void*) {}
void __asctwin_vptr_update(void*, void*) {}

}  // extern "C"

}  // namespace asctwin
