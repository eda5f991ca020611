// How the loads and stores of registers find and reach their memory.
#pragma once

#include "asctwin/kernel/reg/convert.h"

namespace asctwin::lanes {

// One side is the vector unit's, and one side writes. The kinds that mean all accesses only pair with each other.
constexpr bool IsBarrier(AscendC::Reg::MemType from, AscendC::Reg::MemType to) {
  using Type = AscendC::Reg::MemType;
  const auto either = [=](Type type) { return from == type || to == type; };
  if (from >= Type::VEC_ALL || to >= Type::VEC_ALL)
    return from >= Type::VEC_ALL && to >= Type::VEC_ALL && either(Type::VEC_ALL);
  return either(Type::VEC_STORE) || (either(Type::VEC_LOAD) && either(Type::SCALAR_STORE));
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };

template <class T>
ASCTWIN_INLINE AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                     uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                                     uint32_t stride3 = 0) {
  const uint32_t offset = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  const uint32_t step = stride3 != 0 ? stride3 : stride2 != 0 ? stride2 : stride1 != 0 ? stride1 : stride0;
  return {static_cast<int32_t>(offset * sizeof(T)), static_cast<uint32_t>(step * sizeof(T))};
}

// Program order is kept anyway, so only the checker cares.
template <MemType from, MemType to>
ASCTWIN_INLINE void LocalMemBar() {
  static_assert(asctwin::lanes::IsBarrier(from, to), "LocalMemBar does not order these two kinds of access");
  constexpr bool kAfterStores = from == MemType::VEC_STORE || from == MemType::VEC_ALL;
  constexpr bool kAfterLoads = from == MemType::VEC_LOAD || from == MemType::VEC_ALL;
  constexpr bool kHoldsStores = to == MemType::VEC_STORE || to == MemType::VEC_ALL;
  constexpr bool kHoldsLoads = to == MemType::VEC_LOAD || to == MemType::VEC_ALL;
  if constexpr (asctwin::kCheckedBuild)
    asctwin::AnnounceMemoryBarrier(
        {kAfterStores && kHoldsLoads, kAfterLoads && kHoldsStores, kAfterStores && kHoldsStores});
}

}  // namespace AscendC::Reg

namespace asctwin::lanes {

constexpr uint32_t AlignmentOf(AscendC::Reg::MaskDist dist) {
  return dist == AscendC::Reg::MaskDist::DIST_US ? kBlockBytes / 2 : kBlockBytes;
}

ASCTWIN_INLINE std::byte* Offset(const volatile void* address, int64_t bytes = 0) {
  return static_cast<std::byte*>(const_cast<void*>(address)) + bytes;
}

// With post-update, an access is at the pointer, which then moves. Otherwise it is that far from the pointer.
template <AscendC::Reg::PostLiteral mode, class T>
ASCTWIN_INLINE std::byte* Stepped(T*& pointer, int64_t bytes) {
  std::byte* const before = Offset(pointer);
  if constexpr (mode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return before + bytes;
  pointer = reinterpret_cast<T*>(before + bytes);
  return before;
}

// The same for LoadAlign and StoreAlign. A stride that is not aligned does no harm until the pointer is used again.
template <AscendC::Reg::PostLiteral mode, uint32_t kAlignment, class T>
ASCTWIN_INLINE std::byte* SteppedAligned(const char* api, T*& pointer, int64_t bytes) {
  WarnOfUnsupported<mode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL>(
      "a contiguous LoadAlign or StoreAlign with a stride only supports POST_MODE_UPDATE");
  if constexpr (kCheckedBuild)
    CheckLimits(api, Limit{"the stride in bytes", bytes, INT64_MIN}.MultipleOf(kAlignment).OnlyWarns());
  return Stepped<mode>(pointer, bytes);
}

ASCTWIN_INLINE RegisterAccess After(RegisterAccess access, int64_t bytes) {
  access.address = Offset(access.address, bytes);
  return access;
}

ASCTWIN_INLINE void RequireAlignment(RegisterAccess access) {
  if (__builtin_expect(reinterpret_cast<uintptr_t>(access.address) % access.alignment != 0, 0))
    RefuseAlignment(access.api, access.address, access.alignment);
}

template <uint32_t kBytes>
ASCTWIN_INLINE void LoadBytes(const RegisterAccess& access, Register& dst) {
  if constexpr (kCheckedBuild) {
    const TracedLoad load = TraceLoad(access.api, access.address, access.alignment, access.owner, kBytes);
    SetUnwatched(dst.history, load.history);
    return LoadChunks<kBytes>(dst, load.address);
  }
  RequireAlignment(access);
  LoadChunks<kBytes>(dst, access.address);
}

template <uint32_t kBytes>
ASCTWIN_INLINE void StoreBytes(const RegisterAccess& access, const Register& src) {
  if constexpr (kCheckedBuild) {
    return StoreChunks<kBytes>(
        TraceStore(access.api, access.address, access.alignment, access.owner, kBytes, HistoryOf(src)), src);
  }
  RequireAlignment(access);
  StoreChunks<kBytes>(Offset(access.address), src);
}

// Two registers' worth, as their even and odd elements.
template <int kElementBytes>
ASCTWIN_INLINE void LoadApart(const RegisterAccess& access, Register& even, Register& odd) {
  Register low;
  Register high;
  LoadBytes<kRegisterBytes>(access, low);
  LoadBytes<kRegisterBytes>(After(access, kRegisterBytes), high);
  Move<kUnzip, kElementBytes, 0>(even, low, high);
  Move<kUnzip, kElementBytes, 1>(odd, low, high);
}

template <class U>
ASCTWIN_INLINE void LoadWhole(const RegisterAccess& access, U& dst) {
  if constexpr (U::REG_NUM == 1)
    LoadBytes<kRegisterBytes>(access, dst.reg[0]);
  else
    LoadApart<kLaneBytesOf<U>>(access, dst.reg[0], dst.reg[1]);
}

// Bytes `first` to `end` of the register, to where they would be if all of it were stored.
ASCTWIN_INLINE void StoreBytes(const RegisterAccess& access, const Register& src, uint32_t first, uint32_t end) {
  if constexpr (kCheckedBuild)
    return StoreLanes(RegisterAccess(access), src, 1, {LaneBits::Below(end) & ~LaneBits::Below(first), kConstant});
  RequireAlignment(access);
  if (first < end) __builtin_memcpy(Offset(access.address, first), src.bytes + first, end - first);
}

// The first `kKeptBytes` of each active lane, side by side.
template <int kLaneBytes, int kKeptBytes = kLaneBytes>
ASCTWIN_INLINE void StoreActive(const RegisterAccess& access, const Register& src, const Predicate& mask) {
  constexpr uint32_t kBytes = kRegisterBytes / kLaneBytes * kKeptBytes;
  Register packed;
  if constexpr (kKeptBytes < kLaneBytes) TakeParts<kLaneBytes, kKeptBytes, 0>(packed, src);
  const Register& stored = kKeptBytes < kLaneBytes ? packed : src;
  if (AllActive<kLaneBytes>(mask)) return StoreBytes<kBytes>(access, stored);
  Predicate kept = mask;
  if constexpr (kKeptBytes < kLaneBytes) Move<kUnzip, kLaneBytes / 2>(kept, kept);
  if constexpr (kKeptBytes < kLaneBytes / 2) Move<kUnzip, kLaneBytes / 4>(kept, kept);
  StoreLanes(RegisterAccess(access), kKeptBytes < kLaneBytes ? Register(packed) : src, kKeptBytes, MaskCopy(kept));
}

// Lane i goes with index i. Where the indices are wider, an element is the first part of such a lane.
template <class U, class Element, class V>
constexpr Indexing IndexingOf() {
  constexpr uint8_t kLaneBytes = (kLaneBytesOf<U>) > (kLaneBytesOf<V>) ? kLaneBytesOf<U> : kLaneBytesOf<V>;
  return {kLaneBytes, sizeof(Element) / U::REG_NUM, kLaneBytes, kLaneBytesOf<V>, sizeof(Element)};
}

constexpr Indexing BlockIndexing(uint8_t elementBytes, uint32_t scale) {
  return {kBlockBytes, kBlockBytes, elementBytes, sizeof(uint32_t), scale};
}

}  // namespace asctwin::lanes
