// GlobalTensor and LocalTensor: typed views that own nothing.
#pragma once

#include "asctwin/kernel/memory/addresses.h"

namespace AscendC {

struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t rank, const uint32_t dimensions[], uint8_t originalRank, const uint32_t original[],
            DataFormat format)
      : shapeDim(rank < K_MAX_DIM ? rank : K_MAX_DIM),
        originalShapeDim(originalRank < K_MAX_DIM ? originalRank : K_MAX_DIM),
        dataFormat(format) {
    for (int i = 0; i < shapeDim; ++i) shape[i] = dimensions[i];
    for (int i = 0; i < originalShapeDim; ++i) originalShape[i] = original[i];
  }
  ShapeInfo(uint8_t rank, const uint32_t dimensions[], DataFormat format = DataFormat::ND)
      : ShapeInfo(rank, dimensions, rank, dimensions, format) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& info) {
  uint32_t size = 1;
  for (int i = 0; i < info.shapeDim; ++i) size *= info.shape[i];
  return static_cast<int>(size);
}

}  // namespace AscendC

namespace asctwin {

template <class T>
constexpr uint64_t BytesOfElements(uint64_t count) {
  return kBitsOf<T> < 8 ? count / 2 : count * sizeof(T);
}
template <class T>
constexpr uint64_t ElementsInBytes(uint64_t bytes) {
  return kBitsOf<T> < 8 ? bytes * 2 : bytes / sizeof(T);
}

template <class T>
ASCTWIN_INLINE std::remove_cv_t<T> ReadScalar(const Place& place, uint64_t index) {
  return ReadUnseen(ScalarAt<T>(place, index, ScalarUse::Read));
}
template <class T>
ASCTWIN_INLINE void WriteScalar(const Place& place, uint64_t index, const std::remove_cv_t<T>& value) {
  WriteUnseen(ScalarAt<T>(place, index, ScalarUse::Write), value);
  if constexpr (kCheckedBuild) AnnounceStoredValue(&value);
}

// What the two tensors share, whatever their element type.
class TensorView {
 public:
  void SetShapeInfo(const AscendC::ShapeInfo& info) { shape_ = info; }
  AscendC::ShapeInfo GetShapeInfo() const { return shape_; }
  ASCTWIN_INLINE const Place& Where() const { return place_; }
  // 0 if nothing can be concluded from them.
  ASCTWIN_INLINE uint64_t DeclaredBytes() const { return lacksSize_ ? 0 : bytes_; }

 protected:
  ASCTWIN_INLINE explicit TensorView(Space space) { place_.space = space; }

  template <class Tensor>
  ASCTWIN_INLINE Tensor ViewFrom(uint64_t byteOffset) const {
    Tensor tensor;
    TensorView& view = tensor;
    view = *this;
    view.place_.address += byteOffset;
    view.bytes_ = bytes_ > byteOffset ? bytes_ - byteOffset : 0;
    return tensor;
  }

  Place place_;
  uint64_t bytes_ = 0;
  AscendC::TPosition position_ = AscendC::TPosition::GM;
  bool lacksSize_ = false;
  AscendC::ShapeInfo shape_;
};

// These chips have none of the positions that are left out.
constexpr bool IsOnChip(AscendC::TPosition position) {
  using AscendC::TPosition;
  return position != TPosition::GM && position != TPosition::CO2 && position != TPosition::SPM &&
         position < TPosition::C2PIPE2LOCAL;
}

constexpr OnChip MemoryAt(AscendC::TPosition position) {
  using AscendC::TPosition;
  switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1: return OnChip::L1;
    case TPosition::A2: return OnChip::L0A;
    case TPosition::B2: return OnChip::L0B;
    case TPosition::C2: return OnChip::Bias;
    case TPosition::CO1: return OnChip::L0C;
    case TPosition::TSCM: return OnChip::TSCM;
    case TPosition::C2PIPE2GM: return OnChip::Fix;
    default: return OnChip::UB;
  }
}

// An operation on tensors that runs once it is assigned to its destination.
template <class Operation>
struct Pending {
  ASCTWIN_INLINE explicit Pending(Operation operation) : into(operation) {}
  Operation into;
};

ASCTWIN_INLINE OnChip RequireMemoryAt(AscendC::TPosition position) {
  if (!IsOnChip(position))
    Refuse("a buffer cannot be at GM, CO2, SPM or C2PIPE2LOCAL, which are no on-chip memory here");
  return MemoryAt(position);
}

// For a buffer that the kernel claims. One in the UB means that the kernel needs AIVs.
template <AscendC::TPosition kPosition>
ASCTWIN_INLINE OnChip ClaimMemoryAt() {
  if constexpr (IsOnChip(kPosition)) MarkUseOf<MemoryAt(kPosition)>();
  return RequireMemoryAt(kPosition);
}

}  // namespace asctwin

namespace AscendC {

template <class T>
class GlobalTensor : public asctwin::TensorView {
 public:
  using PrimType = T;

  ASCTWIN_INLINE GlobalTensor() : TensorView(asctwin::Space::Global) {}

  ASCTWIN_INLINE void SetGlobalBuffer(T* buffer) {
    SetGlobalBuffer(buffer, 0);
    lacksSize_ = true;
  }
  ASCTWIN_INLINE void SetGlobalBuffer(T* buffer, uint64_t count) {
    lacksSize_ = false;
    place_.address = place_.origin = reinterpret_cast<std::byte*>(const_cast<std::remove_cv_t<T>*>(buffer));
    bytes_ = asctwin::BytesOfElements<T>(count);
  }

  ASCTWIN_PROPERTY(T*, address_, GetPhyAddr, SetGlobalBuffer)

  ASCTWIN_INLINE GlobalTensor operator[](uint64_t offset) const {
    return ViewFrom<GlobalTensor>(asctwin::BytesOfElements<T>(offset));
  }
  template <class Other>
  ASCTWIN_INLINE GlobalTensor<Other> ReinterpretCast() const {
    return ViewFrom<GlobalTensor<Other>>(0);
  }

  ASCTWIN_INLINE T GetValue(uint64_t index) const { return asctwin::ReadScalar<T>(place_, index); }
  ASCTWIN_INLINE void SetValue(uint64_t index, T value) const { asctwin::WriteScalar<T>(place_, index, value); }
  ASCTWIN_INLINE T& operator()(uint64_t index) const {
    return asctwin::ScalarAt<T>(place_, index, asctwin::ScalarUse::Reference);
  }

  ASCTWIN_INLINE T* GetPhyAddr(uint64_t offset = 0) const {
    return reinterpret_cast<T*>(place_.address + asctwin::BytesOfElements<T>(offset));
  }
  ASCTWIN_INLINE uint64_t GetSize() const {
    if (asctwin::kCheckedBuild && lacksSize_) {
      asctwin::NoticeRule(asctwin::FaultKind::Uninitialized, asctwin::Severity::Error,
                          "GetSize: this GlobalTensor was given no size",
                          "pass the number of elements to SetGlobalBuffer");
    }
    return asctwin::ElementsInBytes<T>(bytes_);
  }

  template <CacheRwMode kAccesses = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    constexpr uint8_t kMeant = (kAccesses != CacheRwMode::WRITE ? asctwin::kReadsPastL2 : 0) |
                               (kAccesses != CacheRwMode::READ ? asctwin::kWritesPastL2 : 0);
    place_.pastL2 = (place_.pastL2 & ~kMeant) | (mode == CacheMode::CACHE_MODE_DISABLE ? kMeant : 0);
  }
};

using TTagType = int32_t;

template <class T>
class LocalTensor : public asctwin::TensorView {
 public:
  using PrimType = T;

  ASCTWIN_INLINE LocalTensor() : TensorView(asctwin::Space::Local) {}
  ASCTWIN_INLINE LocalTensor(const asctwin::LocalBuffer& buffer, TPosition position) : LocalTensor() {
    place_ = buffer.place;
    bytes_ = buffer.bytes;
    position_ = position;
  }
  ASCTWIN_INLINE LocalTensor(TPosition position, uint32_t address, uint32_t count)
      : LocalTensor(
            asctwin::LocalMemoryAt(asctwin::RequireMemoryAt(position), address, asctwin::BytesOfElements<T>(count)),
            position) {}

  template <class Operation>
  ASCTWIN_INLINE LocalTensor& operator=(const asctwin::Pending<Operation>& pending) {
    pending.into(*this);
    return *this;
  }

  // Offsets are 32 bits wide on the chip too, where a negative one wraps around and so steps back.
  ASCTWIN_INLINE LocalTensor operator[](uint32_t offset) const {
    return ViewFrom<LocalTensor>(static_cast<int32_t>(asctwin::BytesOfElements<T>(offset)));
  }
  template <class Other>
  ASCTWIN_INLINE LocalTensor<Other> ReinterpretCast() const {
    return ViewFrom<LocalTensor<Other>>(0);
  }
  template <class Other>
  ASCTWIN_INLINE void SetAddrWithOffset(const LocalTensor<Other>& source, uint32_t offset) {
    *this = source[offset].template ReinterpretCast<T>();
  }

  ASCTWIN_INLINE TBuffAddr AsBuffAddr() const {
    return {GetLength(), asctwin::OffsetOfPlace(place_), GetBufferHandle(), static_cast<uint8_t>(position_), place_};
  }
  ASCTWIN_INLINE void SetAddr(const TBuffAddr& address) {
    position_ = static_cast<TPosition>(address.logicPos);
    bytes_ = address.dataLen;
    place_ = address.ascTwinPlace;
    const asctwin::OnChip memory = asctwin::MemoryAt(position_);
    if (place_.origin == nullptr || place_.memory != memory || asctwin::OffsetOfPlace(place_) != address.bufferAddr)
      place_ = asctwin::PlaceAtOffset(memory, address.bufferAddr);
  }
  ASCTWIN_INLINE asctwin::AddressOfTensor<LocalTensor> Address() const {
    return asctwin::AddressOfTensor<LocalTensor>(*this);
  }
  ASCTWIN_PROPERTY(asctwin::AddressOfTensor<LocalTensor>, address_, Address, SetAddr)
  // The tensor is in the UB until it is given another position.
  ASCTWIN_INLINE void InitBuffer(uint32_t offset, uint32_t count) {
    SetAddr({static_cast<uint32_t>(asctwin::BytesOfElements<T>(count)), offset, {}, static_cast<uint8_t>(position_)});
  }
  ASCTWIN_INLINE TBufHandle GetBufferHandle() const { return static_cast<TBufHandle>(place_.buffer); }

  ASCTWIN_INLINE T GetValue(uint32_t index) const {
    if constexpr (asctwin::kBitsOf<T> < 8) {
      const uint8_t pair = asctwin::ReadScalar<uint8_t>(place_, index / 2);
      return __builtin_bit_cast(T, static_cast<uint8_t>(pair >> index % 2 * 4 & 0xF));
    } else {
      return asctwin::ReadScalar<T>(place_, index);
    }
  }
  template <class Value>
  ASCTWIN_INLINE void SetValue(uint32_t index, const Value value) const {
    if constexpr (asctwin::kBitsOf<T> < 8) {
      uint8_t& pair = asctwin::ScalarAt<uint8_t>(place_, index / 2, asctwin::ScalarUse::Write);
      const uint32_t shift = index % 2 * 4;
      asctwin::WriteUnseen(pair, (asctwin::ReadUnseen(pair) & 0xF0 >> shift) | (static_cast<T>(value).bits & 0xF)
                                                                                   << shift);
    } else {
      asctwin::WriteScalar<T>(place_, index, static_cast<T>(value));
    }
  }
  ASCTWIN_INLINE T& operator()(uint32_t index) const {
    asctwin::ExposeLocalMemory();
    return asctwin::ScalarAt<T>(place_, index, asctwin::ScalarUse::Reference);
  }

  // An integer, as on the chip. Here it is the host address, so it casts to a working pointer.
  ASCTWIN_INLINE uint64_t GetPhyAddr(uint32_t offset = 0) const {
    asctwin::ExposeLocalMemory();
    const std::byte* address = asctwin::kCheckedBuild ? asctwin::TaggedAddress(place_) : place_.address;
    return reinterpret_cast<uintptr_t>(address) + asctwin::BytesOfElements<T>(offset);
  }

  ASCTWIN_INLINE int32_t GetPosition() const { return static_cast<int32_t>(position_); }
  ASCTWIN_INLINE uint32_t GetSize() const { return static_cast<uint32_t>(asctwin::ElementsInBytes<T>(bytes_)); }
  ASCTWIN_INLINE void SetSize(uint32_t count) { bytes_ = asctwin::BytesOfElements<T>(count); }
  ASCTWIN_INLINE uint32_t GetLength() const { return static_cast<uint32_t>(bytes_); }
  // Shipped code also passes a number of elements here.
  ASCTWIN_INLINE void SetBufferLen(uint32_t bytes) {
    bytes_ = bytes;
    lacksSize_ = true;
  }
  ASCTWIN_INLINE void SetUserTag(TTagType tag) { asctwin::UserTagOf(place_) = tag; }
  ASCTWIN_INLINE TTagType GetUserTag() const { return asctwin::UserTagOf(place_); }

  ASCTWIN_INLINE void Print(uint32_t count) const {
    asctwin::PrintTensor(place_, asctwin::ElementTypeOf<T>(), 0, count, nullptr, 0);
  }
  ASCTWIN_INLINE void Print() const { Print(GetSize()); }
  ASCTWIN_INLINE int32_t ToFile(const char* path) const { return asctwin::WriteTensorFile(place_, GetLength(), path); }
  template <class String>
  ASCTWIN_INLINE auto ToFile(const String& path) const -> decltype(path.c_str(), int32_t{}) {
    return ToFile(path.c_str());
  }
};

}  // namespace AscendC
