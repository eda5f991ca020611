// Pointers that know their memory, and the tensors that join them with a layout.
#pragma once

#include "asctwin/kernel/memory/tensors.h"
#include "asctwin/kernel/tensor_api/layouts.h"

namespace asctwin::tensor_api {

template <OnChip kMemory>
struct InCube {
  ASCTWIN_INLINE static Place At(const void* address) { return CubePlaceOf("MakeMemPtr", kMemory, address); }
};
// Its addresses are those of the matrices that the scales belong to, divided by 16.
template <OnChip kMemory>
struct ScalesBeside {
  ASCTWIN_INLINE static Place At(const void* address) {
    const auto* matrix = reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) * 16);
    return BesideOperand("MakeMemPtr", InCube<kMemory>::At(matrix));
  }
};

}  // namespace asctwin::tensor_api

namespace AscendC::Te {

using AscendC::CacheMode;

namespace Location {
struct GM {
  ASCTWIN_INLINE static asctwin::Place At(const void* address) { return asctwin::GlobalPlaceOf(address); }
};
struct UB {
  ASCTWIN_INLINE static asctwin::Place At(const void* address) { return asctwin::LocalPlaceOf("MakeMemPtr", address); }
};
using L1 = asctwin::tensor_api::InCube<asctwin::OnChip::L1>;
using L0A = asctwin::tensor_api::InCube<asctwin::OnChip::L0A>;
using L0B = asctwin::tensor_api::InCube<asctwin::OnChip::L0B>;
using L0C = asctwin::tensor_api::InCube<asctwin::OnChip::L0C>;
using BIAS = asctwin::tensor_api::InCube<asctwin::OnChip::Bias>;
using FIXBUF = asctwin::tensor_api::InCube<asctwin::OnChip::Fix>;
using L0ScaleA = asctwin::tensor_api::ScalesBeside<asctwin::OnChip::L0A>;
using L0ScaleB = asctwin::tensor_api::ScalesBeside<asctwin::OnChip::L0B>;
}  // namespace Location

// The vendor's has its memory in its type. Pointers have no address spaces here, so the address tells it.
template <class T>
struct HardwareMemPtr {
  ASCTWIN_INLINE T* Get() const { return reinterpret_cast<T*>(asctwin::TaggedAddress(place)); }
  ASCTWIN_INLINE T& operator[](uint64_t index) const {
    return asctwin::ScalarAt<T>(place, index, asctwin::ScalarUse::Reference);
  }
  ASCTWIN_INLINE HardwareMemPtr operator+(int64_t elements) const {
    HardwareMemPtr moved = *this;
    moved.place.address += elements * asctwin::kBitsOf<T> / 8;
    return moved;
  }

  asctwin::Place place;
};

template <class Memory, class T, class Address>
ASCTWIN_INLINE HardwareMemPtr<T> MakeMemPtr(Address address) {
  if constexpr (std::is_pointer_v<Address>)
    return {Memory::At(address)};
  else
    return {Memory::At(reinterpret_cast<const void*>(static_cast<uintptr_t>(address)))};
}
template <class Memory, int = 0, class T>
ASCTWIN_INLINE HardwareMemPtr<std::remove_cv_t<T>> MakeMemPtr(T* pointer) {
  return {Memory::At(pointer)};
}
template <int = 0, class T>
ASCTWIN_INLINE HardwareMemPtr<std::remove_cv_t<T>> MakeMemPtr(T* pointer) {
  return {asctwin::PlaceOfPointer("MakeMemPtr", pointer)};
}
template <class = void, class T>
ASCTWIN_INLINE HardwareMemPtr<T> MakeMemPtr(const HardwareMemPtr<T>& pointer) {
  return pointer;
}

template <class T, class Pattern>
class BaseTensor {
 public:
  using elementType = T;
  using valueType = T;
  using iterator = HardwareMemPtr<T>;
  using layoutType = asctwin::tensor_api::FrameLayout<Pattern>;

  BaseTensor() = default;
  ASCTWIN_INLINE BaseTensor(const iterator& data, const layoutType& layout) : data_(data), layout_(layout) {}

  const iterator& Data() const { return data_; }
  const layoutType& Layout() const { return layout_; }
  uint64_t Size() const { return layout_.Size(); }
  // The L2 cache changes speed only.
  void SetL2CacheHint(CacheMode mode) {
    data_.place.pastL2 = mode == CacheMode::CACHE_MODE_DISABLE ? asctwin::kReadsPastL2 | asctwin::kWritesPastL2 : 0;
  }

  template <class Coord>
  ASCTWIN_INLINE T& operator[](const Coord& coord) const {
    return data_[layout_(coord)];
  }
  template <class Coord, class Shape>
  ASCTWIN_INLINE BaseTensor Slice(const Coord& coord, const Shape& shape) const {
    using asctwin::tensor_api::TripleOf;
    return {data_ + layout_(coord), layout_.Part(TripleOf(coord, 0), TripleOf(shape, UINT32_MAX))};
  }
  template <class Coord>
  ASCTWIN_INLINE BaseTensor operator()(const Coord& coord) const {
    return Slice(coord, MakeShape(UINT32_MAX, UINT32_MAX));
  }
  template <class First, class Second>
  ASCTWIN_INLINE BaseTensor operator()(const First& first, const Second& second) const {
    return (*this)(MakeCoord(first, second));
  }

  ASCTWIN_INLINE asctwin::MatrixView Matrix(uint32_t batch = 0) const {
    return {(data_ + batch * layout_.batchStep).place, asctwin::ElementTypeOf<T>(), layout_.rows, layout_.columns};
  }

 private:
  iterator data_;
  layoutType layout_;
};

template <class T, class Pattern>
ASCTWIN_INLINE BaseTensor<T, Pattern> MakeTensor(const HardwareMemPtr<T>& data,
                                                 const asctwin::tensor_api::FrameLayout<Pattern>& layout) {
  return {data, layout};
}

}  // namespace AscendC::Te
