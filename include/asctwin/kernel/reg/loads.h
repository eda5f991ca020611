// Loads of registers and masks from the UB.
#pragma once

#include "asctwin/kernel/reg/addresses.h"

namespace AscendC::Reg {

enum class LoadDist {
  DIST_NORM,
  DIST_BRC_B8,
  DIST_BRC_B16,
  DIST_BRC_B32,
  DIST_US_B8 = 6,
  DIST_US_B16,
  DIST_DS_B8,
  DIST_DS_B16,
  DIST_DINTLV_B8 = 11,
  DIST_DINTLV_B16,
  DIST_UNPACK_B8,
  DIST_UNPACK_B16,
  DIST_BLK,
  DIST_E2B_B16,
  DIST_E2B_B32,
  DIST_UNPACK_B32,
  DIST_DINTLV_B32,
  DIST_UNPACK4_B8,
};

}  // namespace AscendC::Reg

namespace asctwin::lanes {

using AscendC::Reg::LoadDist, AscendC::Reg::MaskDist;

struct LoadShape {
  enum class Kind { Plain, Broadcast, Twice, EveryOther, Apart, Unpacked, ToBlocks };
  constexpr uint32_t Alignment() const { return bytes < kBlockBytes ? bytes : kBlockBytes; }

  Kind kind;
  uint32_t elementBytes;
  uint32_t bytes;
};

constexpr LoadShape ShapeOf(LoadDist dist) {
  using Kind = LoadShape::Kind;
  switch (dist) {
    case LoadDist::DIST_BRC_B8: return {Kind::Broadcast, 1, 1};
    case LoadDist::DIST_BRC_B16: return {Kind::Broadcast, 2, 2};
    case LoadDist::DIST_BRC_B32: return {Kind::Broadcast, 4, 4};
    case LoadDist::DIST_BLK: return {Kind::Broadcast, 32, 32};
    case LoadDist::DIST_US_B8: return {Kind::Twice, 1, 128};
    case LoadDist::DIST_US_B16: return {Kind::Twice, 2, 128};
    case LoadDist::DIST_DS_B8: return {Kind::EveryOther, 1, 512};
    case LoadDist::DIST_DS_B16: return {Kind::EveryOther, 2, 512};
    case LoadDist::DIST_DINTLV_B8: return {Kind::Apart, 1, 512};
    case LoadDist::DIST_DINTLV_B16: return {Kind::Apart, 2, 512};
    case LoadDist::DIST_DINTLV_B32: return {Kind::Apart, 4, 512};
    case LoadDist::DIST_UNPACK_B8: return {Kind::Unpacked, 1, 128};
    case LoadDist::DIST_UNPACK_B16: return {Kind::Unpacked, 2, 128};
    case LoadDist::DIST_UNPACK_B32: return {Kind::Unpacked, 4, 128};
    case LoadDist::DIST_UNPACK4_B8: return {Kind::Unpacked, 1, 64};
    case LoadDist::DIST_E2B_B16: return {Kind::ToBlocks, 2, 16};
    case LoadDist::DIST_E2B_B32: return {Kind::ToBlocks, 4, 32};
    default: return {Kind::Plain, 1, 256};
  }
}

template <LoadDist dist, class U>
ASCTWIN_INLINE void LoadAligned(U& value, const void* address) {
  using Kind = LoadShape::Kind;
  constexpr LoadShape kShape = ShapeOf(dist);
  constexpr int kSize = kShape.elementBytes;
  static_assert(kShape.kind != Kind::Apart, "a DINTLV load takes two registers");
  static_assert(kShape.kind == Kind::Plain || U::REG_NUM == 1, "RegTraitNumTwo only takes DIST_NORM");
  WarnOfUnsupported<sizeof(typename U::ActualT) == 8 && kShape.kind != Kind::Plain>(
      "LoadAlign of 64-bit elements only supports DIST_NORM");
  const RegisterAccess access{"LoadAlign", address, kShape.Alignment(), &value};
  Register& dst = value.reg[0];
  Register loaded;
  if constexpr (kShape.kind == Kind::Plain) {
    LoadWhole(access, value);
  } else if constexpr (kShape.kind == Kind::EveryOther) {
    LoadApart<kSize>(access, dst, loaded);
  } else if constexpr (kShape.kind == Kind::Broadcast && kSize < kBlockBytes && !kCheckedBuild) {
    RequireAlignment(access);
    const Scalar element{*static_cast<const Unsigned<kSize>*>(address)};
    Compute<Op::Copy, Unsigned<kSize>>(dst, element, element);
  } else {
    LoadBytes<kShape.bytes>(access, loaded);
    if constexpr (kShape.kind == Kind::Broadcast) Move<kRepeat, kSize>(dst, loaded);
    if constexpr (kShape.kind == Kind::Twice) Move<kZip, kSize>(dst, loaded, loaded);
    if constexpr (kShape.kind == Kind::ToBlocks) Move<Shuffle::Kind::Spread, kSize>(dst, loaded);
    if constexpr (kShape.kind == Kind::Unpacked)
      PlaceParts<kSize * kRegisterBytes / kShape.bytes, kSize, 0>(dst, loaded);
  }
}

template <LoadDist dist, class U>
ASCTWIN_INLINE void LoadAligned(U& even, U& odd, const void* address) {
  static_assert(ShapeOf(dist).kind == LoadShape::Kind::Apart, "a load of two registers takes a DINTLV mode");
  static_assert(U::REG_NUM == 1, "RegTraitNumTwo only takes DIST_NORM");
  LoadApart<ShapeOf(dist).elementBytes>({"LoadAlign", address, kBlockBytes, &even}, even.reg[0], odd.reg[0]);
}

template <MaskDist dist>
ASCTWIN_INLINE void LoadMask(Predicate& dst, const void* address) {
  constexpr uint32_t kBytes = AlignmentOf(dist);
  const RegisterAccess access{"LoadAlign", address, kBytes, &dst};
  LoadLanes(access, dst, kBytes);
  if constexpr (dist == MaskDist::DIST_US) Move<kZip, 1>(dst, dst, dst);
  if constexpr (dist == MaskDist::DIST_DS) {
    Predicate more;
    LoadLanes(After(access, kBytes), more, kBytes);
    Move<kUnzip, 1>(dst, dst, more);
  }
}

// The first bytes come from the block that the UnalignReg has fetched.
ASCTWIN_INLINE void CheckPrimed(AscendC::Reg::UnalignReg& buffer, const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  const auto primedAt = reinterpret_cast<uintptr_t>(buffer.primedAt);
  if (at % kBlockBytes != 0 && (!buffer.primed || (primedAt != 0 && primedAt / kBlockBytes != at / kBlockBytes))) {
    NoticeRule(FaultKind::BadArgument, Severity::Error,
               "LoadUnAlign takes its first bytes from its UnalignReg, which has not fetched them",
               "call LoadUnAlignPre with the same address first");
  }
  buffer.primed = true;
  buffer.primedAt = nullptr;
}

template <class U>
ASCTWIN_INLINE void LoadUnaligned(U& dst, AscendC::Reg::UnalignReg& buffer, const void* address) {
  if constexpr (kCheckedBuild) CheckPrimed(buffer, address);
  LoadWhole({"LoadUnAlign", address, 1, &dst}, dst);
}

template <class U, class T, class V>
ASCTWIN_INLINE void GatherElements(U& dst, T* base, const V& indices, const Predicate& mask) {
  U gathered;
  for (int i = 0; i < U::REG_NUM; ++i) {
    GatherLanes({"Gather", Offset(base, i * kLaneBytesOf<U>), sizeof(T) / U::REG_NUM, &dst}, IndexingOf<U, T, V>(),
                (U::REG_NUM == 1 ? dst : gathered).reg[i], indices.reg[0], mask);
  }
  if constexpr (U::REG_NUM == 2) dst = gathered;
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

template <class = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U, class T, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void LoadAlign(U& dst, T* src, AddrReg offset = {}) {
  asctwin::lanes::LoadAligned<dist>(dst, asctwin::lanes::Offset(src, offset.bytes));
}
template <class = DefaultType, PostLiteral mode, LoadDist dist = LoadDist::DIST_NORM, class U, class T,
          asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void LoadAlign(U& dst, T*& src, int32_t stride) {
  using namespace asctwin::lanes;
  LoadAligned<dist>(dst,
                    SteppedAligned<mode, ShapeOf(dist).Alignment()>("LoadAlign", src, stride * int64_t{sizeof(T)}));
}

template <class = DefaultType, LoadDist dist, class U, class T>
ASCTWIN_INLINE void LoadAlign(U& dst0, U& dst1, T* src, AddrReg offset = {}) {
  asctwin::lanes::LoadAligned<dist>(dst0, dst1, asctwin::lanes::Offset(src, offset.bytes));
}
template <class = DefaultType, PostLiteral mode, LoadDist dist, class U, class T>
ASCTWIN_INLINE void LoadAlign(U& dst0, U& dst1, T*& src, int32_t stride) {
  using namespace asctwin::lanes;
  LoadAligned<dist>(dst0, dst1, SteppedAligned<mode, ONE_BLK_SIZE>("LoadAlign", src, stride * int64_t{sizeof(T)}));
}

template <class = DefaultType, MaskDist dist = MaskDist::DIST_NORM, class T>
ASCTWIN_INLINE void LoadAlign(MaskReg& dst, T* src, AddrReg offset = {}) {
  asctwin::lanes::LoadMask<dist>(dst, asctwin::lanes::Offset(src, offset.bytes));
}
template <class = DefaultType, PostLiteral mode, MaskDist dist = MaskDist::DIST_NORM, class T>
ASCTWIN_INLINE void LoadAlign(MaskReg& dst, T*& src, int32_t bytes) {
  using namespace asctwin::lanes;
  LoadMask<dist>(dst, SteppedAligned<mode, AlignmentOf(dist)>("LoadAlign", src, bytes));
}

// Eight blocks, a stride apart.
template <class = DefaultType, DataCopyMode, class U, class T>
ASCTWIN_INLINE void LoadAlign(U& dst, T* src, uint32_t blockStride, const MaskReg& mask) {
  using namespace asctwin::lanes;
  static_assert(sizeof(typename U::ActualT) <= 4, "LoadAlign of blocks takes elements of up to 32 bits");
  asctwin::GatherLanes({"LoadAlign", Offset(src), ONE_BLK_SIZE, &dst},
                       BlockIndexing(kLaneBytesOf<U>, blockStride * ONE_BLK_SIZE), dst.reg[0], kLaneNumbers<uint32_t>,
                       mask);
}
template <class = DefaultType, DataCopyMode blocks, PostLiteral mode, class U, class T>
ASCTWIN_INLINE void LoadAlign(U& dst, T*& src, uint32_t blockStride, uint32_t repeatStride, const MaskReg& mask) {
  const auto bytes = static_cast<int32_t>(repeatStride * ONE_BLK_SIZE);
  LoadAlign<T, blocks>(dst, asctwin::lanes::Stepped<mode>(src, bytes), blockStride, mask);
}

template <class = DefaultType, class T>
ASCTWIN_INLINE void LoadUnAlignPre(UnalignReg& buffer, T* src, AddrReg offset = {}) {
  buffer.primedAt = asctwin::lanes::Offset(src, offset.bytes);
  buffer.primed = true;
}
template <class = DefaultType, class U, class T>
ASCTWIN_INLINE void LoadUnAlign(U& dst, UnalignReg& buffer, T* src, AddrReg offset = {}, uint32_t = 0) {
  asctwin::lanes::LoadUnaligned(dst, buffer, asctwin::lanes::Offset(src, offset.bytes));
}
template <class = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, class U, class T>
ASCTWIN_INLINE void LoadUnAlign(U& dst, UnalignReg& buffer, T*& src, uint32_t stride) {
  static_assert(mode == PostLiteral::POST_MODE_UPDATE, "LoadUnAlign with a stride only takes POST_MODE_UPDATE");
  LoadUnAlign(dst, buffer, asctwin::lanes::Stepped<mode>(src, static_cast<int32_t>(stride * sizeof(T))));
}
template <class = DefaultType, class U, class T, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Load(U& dst, T* src) {
  static_assert(U::REG_NUM == 1, "Reg::Load does not take RegTraitNumTwo");
  asctwin::lanes::LoadWhole({"Load", asctwin::lanes::Offset(src), 1, &dst}, dst);
}

template <class = DefaultType, class = DefaultType, class = DefaultType, class U, class T, class V,
          asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Gather(U& dst, T* base, const V& indices, const MaskReg& mask) {
  static_assert(sizeof(typename U::ActualT) == (sizeof(T) == 1 ? 2 : sizeof(T)),
                "Reg::Gather keeps the width of its elements, but widens bytes to 16 bits");
  static_assert(asctwin::lanes::CanIndex<U, V>(),
                "Reg::Gather: the indices must be unsigned, and as wide as the lanes");
  asctwin::lanes::GatherElements(dst, base, indices, mask);
}

// Block i comes from offsets[i] bytes past the base.
template <class = DefaultType, class U, class T>
ASCTWIN_INLINE void GatherB(U& dst, T* base, const RegTensor<uint32_t>& offsets, const MaskReg& mask) {
  using namespace asctwin::lanes;
  static_assert(U::REG_NUM == 1, "Reg::GatherB does not take RegTraitNumTwo");
  asctwin::GatherLanes({"GatherB", Offset(base), ONE_BLK_SIZE, &dst}, BlockIndexing(kLaneBytesOf<U>, 1), dst.reg[0],
                       offsets.reg[0], mask);
}

ASCTWIN_FORMER_NAME(DataCopy, LoadAlign, 1)
ASCTWIN_FORMER_NAME(DataCopyUnAlignPre, LoadUnAlignPre, 1)
ASCTWIN_FORMER_NAME(DataCopyUnAlign, LoadUnAlign, 1)
ASCTWIN_FORMER_NAME(DataCopyGatherB, GatherB, 1)
template <class = DefaultType, class = DefaultType, class = DefaultType, class U, class T, class V>
ASCTWIN_INLINE void DataCopyGather(U& dst, T* base, const V& indices, const MaskReg& mask) {
  Gather(dst, base, indices, mask);
}

}  // namespace AscendC::Reg
