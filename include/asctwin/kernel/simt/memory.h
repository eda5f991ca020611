// Barriers, fences, cache hints and address spaces of SIMT threads.
#pragma once

#include "asctwin/abi/vector_functions.h"
#include "asctwin/kernel/language/traits.h"

namespace asctwin {

// Only GM has a cache.
ASCTWIN_INLINE void CheckCached(const char* api, const volatile void* address) {
  if constexpr (kCheckedBuild) CheckThreadAddress(api, address, false);
}

// Generic addresses exist only in a kernel that is launched with threads.
template <class T>
ASCTWIN_INLINE T OfGenericAddress(T result) {
  if constexpr (kCheckedBuild) CheckSimtKernel("testing or converting an address space", SimtKernel::Pure);
  return result;
}

}  // namespace asctwin

ASCTWIN_INLINE void asc_syncthreads() { asctwin::SyncThreads(); }

ASCTWIN_INLINE void asc_threadfence() {
  if constexpr (asctwin::kCheckedBuild) asctwin::AnnounceFence(true);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
// A block's threads share one host thread, so only the compiler could reorder them.
ASCTWIN_INLINE void asc_threadfence_block() {
  if constexpr (asctwin::kCheckedBuild) asctwin::AnnounceFence(false);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
ASCTWIN_INLINE void __syncthreads() { asc_syncthreads(); }
ASCTWIN_INLINE void __threadfence() { asc_threadfence(); }
ASCTWIN_INLINE void __threadfence_block() { asc_threadfence_block(); }

namespace AscendC::Simt {
ASCTWIN_INLINE void ThreadBarrier() { asc_syncthreads(); }
ASCTWIN_INLINE void ThreadFence() { asc_threadfence(); }
}  // namespace AscendC::Simt

// These go around the data cache, and so count as volatile.
template <class T>
ASCTWIN_INLINE T asc_ldcg(const T* address) {
  asctwin::CheckCached("asc_ldcg", address);
  asctwin::CountTurn();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if constexpr (asctwin::kCheckedBuild)
    asctwin::AnnounceRawAccess(address, sizeof(T), asctwin::ScalarUse::UncachedRead);
  return asctwin::ReadUnseen(*address);
}
template <class T>
ASCTWIN_INLINE void asc_stcg(T* address, const asctwin::ScalarOf<T>& value) {
  asctwin::CheckCached("asc_stcg", address);
  if constexpr (asctwin::kCheckedBuild)
    asctwin::AnnounceRawAccess(address, sizeof(T), asctwin::ScalarUse::UncachedWrite);
  asctwin::WriteUnseen(*address, value);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

template <class T>
ASCTWIN_INLINE T asc_ldca(const T* address) {
  asctwin::CheckCached("asc_ldca", address);
  return *address;
}
template <class T>
ASCTWIN_INLINE void asc_stwt(T* address, const asctwin::ScalarOf<T>& value) {
  asctwin::CheckCached("asc_stwt", address);
  *address = value;
}

// The next load sees what others have stored, which is also how code polls.
ASCTWIN_INLINE void asc_dcci_single(const volatile void* address) {
  if constexpr (asctwin::kCheckedBuild) asctwin::FlushCacheOfCaller(address);
  asctwin::CountTurn();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
ASCTWIN_INLINE void asc_dcci_entire(const volatile void* address) {
  asctwin::CheckCached("flushing the data cache", address);
  asctwin::CountTurn();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
ASCTWIN_INLINE void asc_nop() {}

ASCTWIN_INLINE unsigned __isGlobal(const void* address) {
  return asctwin::OfGenericAddress(asctwin::IsGlobalAddress(address) ? 1 : 0);
}
ASCTWIN_INLINE unsigned __isUbuf(const void* address) {
  return asctwin::OfGenericAddress(asctwin::LocalOffsetOf(address) >= 0 ? 1 : 0);
}
ASCTWIN_INLINE unsigned __isLocal(const void* address) {
  return asctwin::OfGenericAddress(
      address != nullptr && !asctwin::IsGlobalAddress(address) && asctwin::LocalOffsetOf(address) < 0 ? 1 : 0);
}

ASCTWIN_INLINE size_t __cvta_generic_to_global(const void* address) {
  return asctwin::OfGenericAddress(reinterpret_cast<size_t>(address));
}
ASCTWIN_INLINE size_t __cvta_generic_to_local(const void* address) {
  return asctwin::OfGenericAddress(reinterpret_cast<size_t>(address));
}
ASCTWIN_INLINE size_t __cvta_generic_to_ubuf(const void* address) {
  return asctwin::OfGenericAddress(asctwin::LocalOffsetOf(address));
}
ASCTWIN_INLINE void* __cvta_global_to_generic(size_t bits) {
  return asctwin::OfGenericAddress(reinterpret_cast<void*>(bits));
}
ASCTWIN_INLINE void* __cvta_local_to_generic(size_t bits) {
  return asctwin::OfGenericAddress(reinterpret_cast<void*>(bits));
}
ASCTWIN_INLINE void* __cvta_ubuf_to_generic(size_t offset) {
  return asctwin::OfGenericAddress(asctwin::LocalMemoryStart() + offset);
}
