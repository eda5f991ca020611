// Stores of registers and masks to the UB.
#pragma once

#include "asctwin/kernel/reg/addresses.h"

namespace AscendC::Reg {

enum class StoreDist {
  DIST_NORM_B8,
  DIST_NORM_B16,
  DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8,
  DIST_FIRST_ELEMENT_B16,
  DIST_FIRST_ELEMENT_B32,
  DIST_PACK_B16,
  DIST_PACK_B32,
  DIST_INTLV_B8,
  DIST_INTLV_B16,
  DIST_PACK_B64,
  DIST_INTLV_B32,
  DIST_PACK4_B32,
  DIST_NORM = 16,
};

}  // namespace AscendC::Reg

namespace asctwin::lanes {

using AscendC::Reg::MaskDist, AscendC::Reg::StoreDist, AscendC::Reg::UnalignReg;

struct StoreShape {
  enum class Kind { Lanes, FirstElement, Together };
  constexpr uint32_t Alignment() const { return kind == Kind::FirstElement ? laneBytes : kBlockBytes; }

  Kind kind;
  uint32_t laneBytes;
  uint32_t keptBytes;
};

constexpr StoreShape ShapeOf(StoreDist dist, uint32_t elementBytes) {
  using Kind = StoreShape::Kind;
  switch (dist) {
    case StoreDist::DIST_NORM_B8: return {Kind::Lanes, 1, 1};
    case StoreDist::DIST_NORM_B16: return {Kind::Lanes, 2, 2};
    case StoreDist::DIST_NORM_B32: return {Kind::Lanes, 4, 4};
    case StoreDist::DIST_PACK_B16: return {Kind::Lanes, 2, 1};
    case StoreDist::DIST_PACK_B32: return {Kind::Lanes, 4, 2};
    case StoreDist::DIST_PACK_B64: return {Kind::Lanes, 8, 4};
    case StoreDist::DIST_PACK4_B32: return {Kind::Lanes, 4, 1};
    case StoreDist::DIST_FIRST_ELEMENT_B8: return {Kind::FirstElement, 1, 1};
    case StoreDist::DIST_FIRST_ELEMENT_B16: return {Kind::FirstElement, 2, 2};
    case StoreDist::DIST_FIRST_ELEMENT_B32: return {Kind::FirstElement, 4, 4};
    case StoreDist::DIST_INTLV_B8: return {Kind::Together, 1, 1};
    case StoreDist::DIST_INTLV_B16: return {Kind::Together, 2, 2};
    case StoreDist::DIST_INTLV_B32: return {Kind::Together, 4, 4};
    default: return {Kind::Lanes, elementBytes, elementBytes};
  }
}

template <StoreDist dist, class U>
ASCTWIN_INLINE void StoreAligned(void* address, const U& src, const Predicate& mask) {
  constexpr StoreShape kShape = ShapeOf(dist, sizeof(typename U::ActualT));
  static_assert(kShape.kind != StoreShape::Kind::Together, "an INTLV store takes two registers");
  static_assert(dist == StoreDist::DIST_NORM || U::REG_NUM == 1, "RegTraitNumTwo only takes DIST_NORM");
  WarnOfUnsupported<sizeof(typename U::ActualT) == 8 && kShape.laneBytes != 8>(
      "StoreAlign of 64-bit elements only supports DIST_NORM and DIST_PACK_B64");
  const RegisterAccess access{"StoreAlign", address, kShape.Alignment(), &src};
  if constexpr (kShape.kind == StoreShape::Kind::FirstElement) {
    StoreBytes<kShape.laneBytes>(access, src.reg[0]);
  } else if constexpr (U::REG_NUM == 1) {
    StoreActive<kShape.laneBytes, kShape.keptBytes>(access, src.reg[0], mask);
  } else {
    StoreActive<kShape.laneBytes>(access, Whole<0>(src), MaskOfHalf<0, U>(mask));
    StoreActive<kShape.laneBytes>(After(access, kRegisterBytes), Whole<1>(src), MaskOfHalf<1, U>(mask));
  }
}

template <StoreDist dist, class U>
ASCTWIN_INLINE void StoreTogether(void* address, const U& even, const U& odd) {
  constexpr StoreShape kShape = ShapeOf(dist, 1);
  static_assert(kShape.kind == StoreShape::Kind::Together, "a store of two registers takes an INTLV mode");
  static_assert(U::REG_NUM == 1, "RegTraitNumTwo only takes DIST_NORM");
  const RegisterAccess access{"StoreAlign", address, kBlockBytes, &even};
  StoreActive<1>(access, Moved<kZip, kShape.laneBytes, 0>(even.reg[0], odd.reg[0]), kAllLanes);
  StoreActive<1>(After(access, kRegisterBytes), Moved<kZip, kShape.laneBytes, 1>(even.reg[0], odd.reg[0]), kAllLanes);
}

// One bit of every `kStep`.
template <uint32_t kStep>
ASCTWIN_INLINE void StoreMask(const char* api, void* address, const Predicate& src) {
  Predicate packed = src;
  for (uint32_t step = kStep; step > 1; step /= 2) Move<kUnzip, 1>(packed, packed);
  StoreLanes({api, address, kBlockBytes / kStep, &src}, packed, kBlockBytes / kStep);
}

ASCTWIN_INLINE void StoreHeld(UnalignReg& buffer) {
  StoreBytes({"StoreUnAlign", buffer.address, 1, buffer.owner}, buffer.held, buffer.first, buffer.end);
  if constexpr (kCheckedBuild) {
    if (buffer.first != buffer.end) AnnounceHeldBytes(buffer.address + buffer.end, false);
  }
  buffer.first = buffer.end;
}

// What is held back from an earlier store is lost unless this one continues it.
ASCTWIN_INLINE void StoreHolding(std::byte* address, const Register& src, uint32_t bytes, UnalignReg& buffer,
                                 const void* owner) {
  if (buffer.first != buffer.end && buffer.address + buffer.end == address) StoreHeld(buffer);
  const auto inLastBlock = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address + bytes) % kBlockBytes);
  const uint32_t whole = bytes > inLastBlock ? bytes - inLastBlock : 0;
  StoreBytes({"StoreUnAlign", address, 1, owner}, src, 0, whole);
  buffer = {src, address, whole, bytes, owner, buffer.primed, buffer.primedAt};
  if constexpr (kCheckedBuild) {
    if (whole != bytes) AnnounceHeldBytes(address + bytes, true);
  }
}

template <class U>
ASCTWIN_INLINE void StoreUnaligned(std::byte* address, const U& src, uint64_t bytes, UnalignReg& buffer) {
  constexpr uint32_t kMostBytes = kRegisterBytes * U::REG_NUM;
  if constexpr (kCheckedBuild)
    CheckLimits("an unaligned store", Limit{"the length in bytes", static_cast<int64_t>(bytes), 0, kMostBytes});
  if (bytes > kMostBytes) bytes = kMostBytes;
  StoreHolding(address, Whole<0>(src), bytes < kRegisterBytes ? bytes : kRegisterBytes, buffer, &src);
  if (U::REG_NUM == 2 && bytes > kRegisterBytes)
    StoreHolding(address + kRegisterBytes, Whole<1>(src), bytes - kRegisterBytes, buffer, &src);
}

}  // namespace asctwin::lanes

namespace AscendC::Reg {

template <class = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U, class T, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void StoreAlign(T* dst, const U& src, const MaskReg& mask) {
  asctwin::lanes::StoreAligned<dist>(asctwin::lanes::Offset(dst), src, mask);
}
template <class = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U, class T>
ASCTWIN_INLINE void StoreAlign(T* dst, const U& src, AddrReg offset, const MaskReg& mask) {
  asctwin::lanes::StoreAligned<dist>(asctwin::lanes::Offset(dst, offset.bytes), src, mask);
}
template <class = DefaultType, PostLiteral mode, StoreDist dist = StoreDist::DIST_NORM, class U, class T>
ASCTWIN_INLINE void StoreAlign(T*& dst, const U& src, int32_t stride, const MaskReg& mask) {
  using namespace asctwin::lanes;
  StoreAligned<dist>(SteppedAligned<mode, ShapeOf(dist, 1).Alignment()>("StoreAlign", dst, stride * int64_t{sizeof(T)}),
                     src, mask);
}

// These ignore their mask.
template <class = DefaultType, StoreDist dist, class U, class T>
ASCTWIN_INLINE void StoreAlign(T* dst, const U& src0, const U& src1, const MaskReg&) {
  asctwin::lanes::StoreTogether<dist>(asctwin::lanes::Offset(dst), src0, src1);
}
template <class = DefaultType, StoreDist dist, class U, class T>
ASCTWIN_INLINE void StoreAlign(T* dst, const U& src0, const U& src1, AddrReg offset, const MaskReg&) {
  asctwin::lanes::StoreTogether<dist>(asctwin::lanes::Offset(dst, offset.bytes), src0, src1);
}

template <class = DefaultType, MaskDist dist = MaskDist::DIST_NORM, class T>
ASCTWIN_INLINE void StoreAlign(T* dst, const MaskReg& src, AddrReg offset = {}) {
  using namespace asctwin::lanes;
  static_assert(dist != MaskDist::DIST_DS, "StoreAlign of a mask takes DIST_NORM or DIST_PACK");
  StoreMask<dist == MaskDist::DIST_PACK ? 2 : 1>("StoreAlign", Offset(dst, offset.bytes), src);
}
template <class = DefaultType, PostLiteral mode, MaskDist dist = MaskDist::DIST_NORM, class T>
ASCTWIN_INLINE void StoreAlign(T*& dst, const MaskReg& src, int32_t bytes) {
  using namespace asctwin::lanes;
  StoreAlign<T, dist>(SteppedAligned<mode, AlignmentOf(dist)>("StoreAlign", dst, bytes), src);
}

// Eight blocks, a stride apart.
template <class = DefaultType, DataCopyMode, class U, class T>
ASCTWIN_INLINE void StoreAlign(T* dst, const U& src, uint32_t blockStride, const MaskReg& mask) {
  using namespace asctwin::lanes;
  static_assert(sizeof(typename U::ActualT) <= 4, "StoreAlign of blocks takes elements of up to 32 bits");
  asctwin::ScatterLanes({"StoreAlign", Offset(dst), ONE_BLK_SIZE, &src},
                        BlockIndexing(kLaneBytesOf<U>, blockStride * ONE_BLK_SIZE), src.reg[0], kLaneNumbers<uint32_t>,
                        mask);
}
template <class = DefaultType, DataCopyMode blocks, PostLiteral mode, class U, class T>
ASCTWIN_INLINE void StoreAlign(T*& dst, const U& src, uint32_t blockStride, uint32_t repeatStride,
                               const MaskReg& mask) {
  const auto bytes = static_cast<int32_t>(repeatStride * ONE_BLK_SIZE);
  StoreAlign<T, blocks>(asctwin::lanes::Stepped<mode>(dst, bytes), src, blockStride, mask);
}

template <class = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, class U, class T>
ASCTWIN_INLINE void StoreUnAlign(T*& dst, const U& src, UnalignReg& buffer, uint32_t count) {
  using namespace asctwin::lanes;
  static_assert(mode == PostLiteral::POST_MODE_UPDATE, "StoreUnAlign with a count only takes POST_MODE_UPDATE");
  StoreUnaligned(Stepped<mode>(dst, count * sizeof(T)), src, count * sizeof(T), buffer);
}
template <class = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, class U, class T>
ASCTWIN_INLINE void StoreUnAlign(T* dst, const U& src, UnalignReg& buffer, AddrReg offset) {
  asctwin::lanes::StoreUnaligned(asctwin::lanes::Offset(dst, offset.bytes), src, offset.stepBytes, buffer);
}
// What the last Squeeze kept, after what the earlier ones did.
template <class = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, class U, class T,
          asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void StoreUnAlign(T* dst, const U& src, UnalignReg& buffer) {
  if constexpr (asctwin::kCheckedBuild) asctwin::AnnounceArUse(asctwin::ArUse::Store);
  asctwin::SpecialRegisters& registers = asctwin::CoreRegisters();
  const uint32_t before = registers.squeezedBytes - registers.lastSqueezedBytes;
  asctwin::lanes::StoreUnaligned(asctwin::lanes::Offset(dst, before), src, registers.lastSqueezedBytes, buffer);
  if (mode == PostLiteral::POST_MODE_NORMAL) registers.squeezedBytes = before;
}
// One bit for each lane of T.
template <class = DefaultType, class T>
ASCTWIN_INLINE void StoreUnAlign(T*& dst, const MaskReg& src, UnalignReg&) {
  using namespace asctwin::lanes;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "StoreUnAlign of a mask takes 16-bit and 32-bit types");
  StoreMask<sizeof(T)>("StoreUnAlign", Stepped<PostLiteral::POST_MODE_UPDATE>(dst, ONE_BLK_SIZE / sizeof(T)), src);
}

template <class = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, class T>
ASCTWIN_INLINE void StoreUnAlignPost(T*& dst, UnalignReg& buffer, int32_t stride) {
  asctwin::lanes::StoreHeld(buffer);
  asctwin::lanes::Stepped<mode>(dst, stride * int64_t{sizeof(T)});
}
template <class = DefaultType, class T>
ASCTWIN_INLINE void StoreUnAlignPost(T*, UnalignReg& buffer, AddrReg = {}) {
  asctwin::lanes::StoreHeld(buffer);
}

template <class = DefaultType, class U, class T, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Store(T* dst, const U& src, uint32_t count = asctwin::kRegisterBytes * U::REG_NUM / sizeof(T)) {
  UnalignReg buffer;
  StoreUnAlign(dst, src, buffer, count);
  StoreUnAlignPost(dst, buffer);
}

// Where indices repeat, the last lane's value stays, and the checker takes it as undefined.
template <class = DefaultType, class = DefaultType, class U, class T, class V, asctwin::IfRegister<U> = 0>
ASCTWIN_INLINE void Scatter(T* base, const U& src, const V& indices, const MaskReg& mask) {
  using namespace asctwin::lanes;
  static_assert(CanIndex<U, V>(), "Reg::Scatter: the indices must be unsigned, and as wide as the lanes");
  for (int i = 0; i < U::REG_NUM; ++i) {
    asctwin::ScatterLanes({"Scatter", Offset(base, i * kLaneBytesOf<U>), sizeof(T) / U::REG_NUM, &src},
                          IndexingOf<U, T, V>(), src.reg[i], indices.reg[0], mask);
  }
}

ASCTWIN_FORMER_NAME(DataCopy, StoreAlign, 1)
ASCTWIN_FORMER_NAME(DataCopyUnAlign, StoreUnAlign, 1)
ASCTWIN_FORMER_NAME(DataCopyUnAlignPost, StoreUnAlignPost, 1)
ASCTWIN_FORMER_NAME(DataCopyScatter, Scatter, 2)

}  // namespace AscendC::Reg
