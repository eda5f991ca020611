// The loads and stores of the 950's registers. An offset counts elements, but bytes for a mask.
#pragma once

#include "asctwin/kernel/reg/api.h"

using vector_load_unalign = AscendC::Reg::UnalignRegForLoad;
using vector_store_unalign = AscendC::Reg::UnalignRegForStore;

namespace asctwin::c_api {

using AscendC::Reg::DataCopyMode, AscendC::Reg::LoadDist, AscendC::Reg::PostLiteral, AscendC::Reg::StoreDist;

constexpr PostLiteral kUpdates = PostLiteral::POST_MODE_UPDATE;
constexpr PostLiteral kStays = PostLiteral::POST_MODE_NORMAL;
constexpr DataCopyMode kBlocks = DataCopyMode::DATA_BLOCK_COPY;

// The C++ API names the elements' width in each distribution, where the C API goes by the pointer's type. The list is
// of the distributions for elements of `kNarrowest` bytes, twice as many, and so on.
template <class U, class T, size_t kNarrowest, auto... dists>
constexpr auto DistributionOf() {
  static_assert(ElementTypeOf<typename U::ActualT>() == ElementTypeOf<std::remove_cv_t<T>>(),
                "a load or store of the C API takes a register and a pointer of the same element type");
  constexpr size_t kIndex = __builtin_ctz(sizeof(T)) - __builtin_ctz(kNarrowest);
  static_assert(kIndex < sizeof...(dists), "this load or store does not take elements of this width");
  constexpr std::common_type_t<decltype(dists)...> kDists[] = {dists...};
  return kDists[kIndex % sizeof...(dists)];
}

template <class U, class T>
constexpr auto kLoad =
    DistributionOf<U, T, 1, LoadDist::DIST_NORM, LoadDist::DIST_NORM, LoadDist::DIST_NORM, LoadDist::DIST_NORM>();
template <class U, class T>
constexpr auto kBroadcast =
    DistributionOf<U, T, 1, LoadDist::DIST_BRC_B8, LoadDist::DIST_BRC_B16, LoadDist::DIST_BRC_B32>();
template <class U, class T>
constexpr auto kRepeatBlock = DistributionOf<U, T, 1, LoadDist::DIST_BLK, LoadDist::DIST_BLK, LoadDist::DIST_BLK>();
template <class U, class T>
constexpr auto kFillBlocks = DistributionOf<U, T, 2, LoadDist::DIST_E2B_B16, LoadDist::DIST_E2B_B32>();
template <class U, class T>
constexpr auto kUpsample = DistributionOf<U, T, 1, LoadDist::DIST_US_B8, LoadDist::DIST_US_B16>();
template <class U, class T>
constexpr auto kDownsample = DistributionOf<U, T, 1, LoadDist::DIST_DS_B8, LoadDist::DIST_DS_B16>();
template <class U, class T>
constexpr auto kUnpack =
    DistributionOf<U, T, 1, LoadDist::DIST_UNPACK_B8, LoadDist::DIST_UNPACK_B16, LoadDist::DIST_UNPACK_B32>();
template <class U, class T>
constexpr auto kUnpack4 = DistributionOf<U, T, 1, LoadDist::DIST_UNPACK4_B8>();
template <class U, class T>
constexpr auto kDeinterleave =
    DistributionOf<U, T, 1, LoadDist::DIST_DINTLV_B8, LoadDist::DIST_DINTLV_B16, LoadDist::DIST_DINTLV_B32>();
template <class U, class T>
constexpr auto kStore =
    DistributionOf<U, T, 1, StoreDist::DIST_NORM, StoreDist::DIST_NORM, StoreDist::DIST_NORM, StoreDist::DIST_NORM>();
template <class U, class T>
constexpr auto kPack =
    DistributionOf<U, T, 2, StoreDist::DIST_PACK_B16, StoreDist::DIST_PACK_B32, StoreDist::DIST_PACK_B64>();
template <class U, class T>
constexpr auto kPack4 = DistributionOf<U, T, 4, StoreDist::DIST_PACK4_B32>();
template <class U, class T>
constexpr auto kInterleave =
    DistributionOf<U, T, 1, StoreDist::DIST_INTLV_B8, StoreDist::DIST_INTLV_B16, StoreDist::DIST_INTLV_B32>();
template <class U, class T>
constexpr auto kFirst = DistributionOf<U, T, 1, StoreDist::DIST_FIRST_ELEMENT_B8, StoreDist::DIST_FIRST_ELEMENT_B16,
                                       StoreDist::DIST_FIRST_ELEMENT_B32>();

}  // namespace asctwin::c_api

// ---- Aligned and contiguous. A row names the form that leaves its pointer alone, and the one that then moves it.

#define ASCTWIN_C_LOAD(name, updating, dist)                                                            \
  template <class U, class T, asctwin::IfRegister<U> = 0>                                               \
  ASCTWIN_INLINE void name(U& dst, T* src, int32_t offset = 0) {                                        \
    AscendC::Reg::LoadAlign<T, asctwin::c_api::dist<U, T>>(dst, src + offset);                          \
  }                                                                                                     \
  template <class U, class T, asctwin::IfRegister<U> = 0>                                               \
  ASCTWIN_INLINE void updating(U& dst, T*& src, int32_t offset) {                                       \
    AscendC::Reg::LoadAlign<T, asctwin::c_api::kUpdates, asctwin::c_api::dist<U, T>>(dst, src, offset); \
  }
#define ASCTWIN_C_STORE(name, updating, dist)                                                                  \
  template <class U, class T>                                                                                  \
  ASCTWIN_INLINE void name(T* dst, const U& src, int32_t offset, const vector_bool& mask) {                    \
    AscendC::Reg::StoreAlign<T, asctwin::c_api::dist<U, T>>(dst + offset, src, mask);                          \
  }                                                                                                            \
  template <class U, class T, asctwin::IfRegister<U> = 0>                                                      \
  ASCTWIN_INLINE void name(T* dst, const U& src, const vector_bool& mask) {                                    \
    name(dst, src, 0, mask);                                                                                   \
  }                                                                                                            \
  template <class U, class T>                                                                                  \
  ASCTWIN_INLINE void updating(T*& dst, const U& src, int32_t offset, const vector_bool& mask) {               \
    AscendC::Reg::StoreAlign<T, asctwin::c_api::kUpdates, asctwin::c_api::dist<U, T>>(dst, src, offset, mask); \
  }
#define ASCTWIN_C_LOAD_MASK(name, updating, dist)                                                        \
  template <class T>                                                                                     \
  ASCTWIN_INLINE void name(vector_bool& dst, T* src, int32_t bytes = 0) {                                \
    AscendC::Reg::LoadAlign<T, AscendC::Reg::MaskDist::dist>(dst, src, AscendC::Reg::AddrReg{bytes});    \
  }                                                                                                      \
  template <class T>                                                                                     \
  ASCTWIN_INLINE void updating(vector_bool& dst, T*& src, int32_t bytes) {                               \
    AscendC::Reg::LoadAlign<T, asctwin::c_api::kUpdates, AscendC::Reg::MaskDist::dist>(dst, src, bytes); \
  }
#define ASCTWIN_C_STORE_MASK(name, updating, dist)                                                        \
  template <class T>                                                                                      \
  ASCTWIN_INLINE void name(T* dst, const vector_bool& src, int32_t bytes = 0) {                           \
    AscendC::Reg::StoreAlign<T, AscendC::Reg::MaskDist::dist>(dst, src, AscendC::Reg::AddrReg{bytes});    \
  }                                                                                                       \
  template <class T>                                                                                      \
  ASCTWIN_INLINE void updating(T*& dst, const vector_bool& src, int32_t bytes) {                          \
    AscendC::Reg::StoreAlign<T, asctwin::c_api::kUpdates, AscendC::Reg::MaskDist::dist>(dst, src, bytes); \
  }

// clang-format off
ASCTWIN_C_LOAD(asc_loadalign,                    asc_loadalign_postupdate,                    kLoad)
ASCTWIN_C_LOAD(asc_loadalign_brc_elem,           asc_loadalign_brc_elem_postupdate,           kBroadcast)
ASCTWIN_C_LOAD(asc_loadalign_brc,                asc_loadalign_brc_postupdate,                kBroadcast)
ASCTWIN_C_LOAD(asc_loadalign_brc_datablock,      asc_loadalign_brc_datablock_postupdate,      kRepeatBlock)
ASCTWIN_C_LOAD(asc_loadalign_brc_v2,             asc_loadalign_brc_postupdate_v2,             kRepeatBlock)
ASCTWIN_C_LOAD(asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate, kFillBlocks)
ASCTWIN_C_LOAD(asc_loadalign_brc_v3,             asc_loadalign_brc_postupdate_v3,             kFillBlocks)
ASCTWIN_C_LOAD(asc_loadalign_upsample,           asc_loadalign_upsample_postupdate,           kUpsample)
ASCTWIN_C_LOAD(asc_loadalign_downsample,         asc_loadalign_downsample_postupdate,         kDownsample)
ASCTWIN_C_LOAD(asc_loadalign_unpack,             asc_loadalign_unpack_postupdate,             kUnpack)
ASCTWIN_C_LOAD(asc_loadalign_unpack4,            asc_loadalign_unpack4_postupdate,            kUnpack4)
ASCTWIN_C_LOAD(asc_loadalign_unpack_v2,          asc_loadalign_unpack_postupdate_v2,          kUnpack4)

ASCTWIN_C_STORE(asc_storealign,              asc_storealign_postupdate,              kStore)
ASCTWIN_C_STORE(asc_storealign_pack,         asc_storealign_pack_postupdate,         kPack)
ASCTWIN_C_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, kPack4)
ASCTWIN_C_STORE(asc_storealign_pack_v2,      asc_storealign_pack_postupdate_v2,      kPack4)

ASCTWIN_C_LOAD_MASK(asc_loadalign,            asc_loadalign_postupdate,            DIST_NORM)
ASCTWIN_C_LOAD_MASK(asc_loadalign_upsample,   asc_loadalign_upsample_postupdate,   DIST_US)
ASCTWIN_C_LOAD_MASK(asc_loadalign_downsample, asc_loadalign_downsample_postupdate, DIST_DS)
ASCTWIN_C_STORE_MASK(asc_storealign,          asc_storealign_postupdate,           DIST_NORM)
ASCTWIN_C_STORE_MASK(asc_storealign_pack,     asc_storealign_pack_postupdate,      DIST_PACK)
// clang-format on
#undef ASCTWIN_C_LOAD
#undef ASCTWIN_C_STORE
#undef ASCTWIN_C_LOAD_MASK
#undef ASCTWIN_C_STORE_MASK

template <class U, class T>
ASCTWIN_INLINE void asc_loadalign_deintlv(U& even, U& odd, T* src, int32_t offset = 0) {
  AscendC::Reg::LoadAlign<T, asctwin::c_api::kDeinterleave<U, T>>(even, odd, src + offset);
}
template <class U, class T>
ASCTWIN_INLINE void asc_loadalign_deintlv_postupdate(U& even, U& odd, T*& src, int32_t offset) {
  AscendC::Reg::LoadAlign<T, asctwin::c_api::kUpdates, asctwin::c_api::kDeinterleave<U, T>>(even, odd, src, offset);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign_intlv(T* dst, const U& even, const U& odd, int32_t offset = 0) {
  AscendC::Reg::StoreAlign<T, asctwin::c_api::kInterleave<U, T>>(dst + offset, even, odd, asctwin::lanes::kAllLanes);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign_1st(T* dst, const U& src, int32_t offset = 0) {
  AscendC::Reg::StoreAlign<T, asctwin::c_api::kFirst<U, T>>(dst + offset, src, asctwin::lanes::kAllLanes);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storealign_1st_postupdate(T*& dst, const U& src, int32_t offset) {
  AscendC::Reg::StoreAlign<T, asctwin::c_api::kUpdates, asctwin::c_api::kFirst<U, T>>(dst, src, offset,
                                                                                      asctwin::lanes::kAllLanes);
}

// ---- Eight blocks, a stride apart

#define ASCTWIN_C_BLOCKS(name, Name, mode, First, Second)                                                            \
  template <class U, class T>                                                                                        \
  ASCTWIN_INLINE void name(First dst, Second src, uint16_t blockStride, uint16_t repeatStride,                       \
                           const vector_bool& mask) {                                                                \
    AscendC::Reg::Name<T, asctwin::c_api::kBlocks, asctwin::c_api::mode>(dst, src, blockStride, repeatStride, mask); \
  }
ASCTWIN_C_BLOCKS(asc_loadalign, LoadAlign, kStays, U&, T*)
ASCTWIN_C_BLOCKS(asc_loadalign_postupdate, LoadAlign, kUpdates, U&, T*&)
ASCTWIN_C_BLOCKS(asc_storealign, StoreAlign, kStays, T*, const U&)
// The vendor declares this one with its pointer by value, so the caller's does not move.
ASCTWIN_C_BLOCKS(asc_storealign_postupdate, StoreAlign, kUpdates, T*, const U&)
#undef ASCTWIN_C_BLOCKS

// ---- Unaligned

template <class U, class T>
ASCTWIN_INLINE void asc_load(U& dst, T* src) {
  AscendC::Reg::Load(dst, src);
}
template <class U, class T>
ASCTWIN_INLINE void asc_store(T* dst, const U& src, uint32_t count = asctwin::kRegisterBytes / sizeof(T)) {
  if constexpr (asctwin::kCheckedBuild) asctwin::CheckLimits("asc_store", asctwin::Limit{"count", count, 1});
  AscendC::Reg::Store(dst, src, count);
}

template <class T>
ASCTWIN_INLINE void asc_loadunalign_pre(vector_load_unalign& buffer, T* src) {
  AscendC::Reg::LoadUnAlignPre(buffer, src);
}
template <class U, class T>
ASCTWIN_INLINE void asc_loadunalign(U& dst, vector_load_unalign& buffer, T* src) {
  AscendC::Reg::LoadUnAlign(dst, buffer, src);
}
template <class U, class T>
ASCTWIN_INLINE void asc_loadunalign_postupdate(U& dst, vector_load_unalign& buffer, T*& src, uint32_t count) {
  AscendC::Reg::LoadUnAlign(dst, buffer, src, count);
}

template <class U, class T>
ASCTWIN_INLINE void asc_storeunalign(T* dst, vector_store_unalign& buffer, const U& src, uint32_t count) {
  AscendC::Reg::StoreUnAlign(dst, src, buffer, count);
}
template <class U, class T>
ASCTWIN_INLINE void asc_storeunalign_postupdate(T*& dst, vector_store_unalign& buffer, const U& src, uint32_t count) {
  AscendC::Reg::StoreUnAlign(dst, src, buffer, count);
}
// This stores what asc_squeeze_with_status has kept. The AR register moves, and not the pointer.
template <class U, class T, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void asc_storeunalign_postupdate(T* dst, vector_store_unalign& buffer, const U& src) {
  AscendC::Reg::StoreUnAlign(dst, src, buffer);
}
template <class T>
ASCTWIN_INLINE void asc_storeunalign_postupdate(T*& dst, vector_store_unalign& buffer, const vector_bool& src) {
  AscendC::Reg::StoreUnAlign(dst, src, buffer);
}

template <class T>
ASCTWIN_INLINE void asc_storeunalign_post(T* dst, vector_store_unalign& buffer) {
  AscendC::Reg::StoreUnAlignPost(dst, buffer);
}
// The chip puts the last bytes just before the address that it is given, while here the register knows their place.
template <class T>
ASCTWIN_INLINE void asc_storeunalign_post(T* dst, vector_store_unalign& buffer, int32_t offset) {
  if constexpr (asctwin::kCheckedBuild) {
    if (buffer.first != buffer.end && asctwin::lanes::Offset(dst + offset) != buffer.address + buffer.end) {
      asctwin::NoticeRule(asctwin::FaultKind::BadArgument, asctwin::Severity::Error,
                          "asc_storeunalign_post: dst + offset must be the end of what was stored");
    }
  }
  AscendC::Reg::StoreUnAlignPost(dst, buffer);
}
template <class T>
ASCTWIN_INLINE void asc_storeunalign_post_postupdate(T*& dst, vector_store_unalign& buffer, int32_t offset) {
  AscendC::Reg::StoreUnAlignPost(dst, buffer, offset);
}

// ---- By indices

// This takes more types than AscendC::Reg::Gather does.
template <class U, class T, class V, asctwin::IfRegister<V> = 0>
ASCTWIN_INLINE void asc_gather(U& dst, T* base, const V& indices, const vector_bool& mask) {
  ASCTWIN_REQUIRE_TYPE("the index of asc_gather", typename V::ActualT, kNone, kU16 | kU32)
  asctwin::lanes::GatherElements(dst, base, indices, mask);
}
template <class U, class T, class V>
ASCTWIN_INLINE void asc_gather_datablock(U& dst, T* base, const V& offsets,
                                         const vector_bool& mask = asctwin::lanes::kAllLanes) {
  AscendC::Reg::GatherB(dst, base, offsets, mask);
}
template <class U, class T, class V>
ASCTWIN_INLINE void asc_scatter(T* base, const U& src, const V& indices, const vector_bool& mask) {
  AscendC::Reg::Scatter(base, src, indices, mask);
}
// Earlier releases have the register first.
template <class U, class T, class V>
ASCTWIN_INLINE void asc_scatter(const U& src, T* base, const V& indices, const vector_bool& mask) {
  AscendC::Reg::Scatter(base, src, indices, mask);
}
