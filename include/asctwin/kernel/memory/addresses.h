// TBuffAddr, the vendor's description of a LocalTensor, which operators take apart and put together themselves.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/kernel/language/traits.h"

// A field whose reads and writes are calls. Only Clang has these, and the toolchain turns them on for kernels.
#ifdef __clang__
#if !__is_identifier(__declspec)
#define ASCTWIN_PROPERTY(Type, name, getter, setter) __declspec(property(get = getter, put = setter)) Type name;
#endif
#endif
#ifndef ASCTWIN_PROPERTY
#define ASCTWIN_PROPERTY(Type, name, getter, setter)
#endif

namespace AscendC {

// One of a pool's buffers.
enum class TBufHandle : int {};

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = {};
  uint8_t logicPos = static_cast<uint8_t>(TPosition::VECCALC);
  // The tensor that it was read from. While the fields still describe that, its buffer's bounds hold for the checker.
  asctwin::Place ascTwinPlace = {};
};

}  // namespace AscendC

namespace asctwin {

// What `address_` of a LocalTensor gives. A change to one of its fields moves the tensor.
template <class Tensor>
class AddressOfTensor {
  using Address = AscendC::TBuffAddr;

 public:
  ASCTWIN_INLINE explicit AddressOfTensor(const Tensor& tensor) : tensor_(const_cast<Tensor&>(tensor)) {}
  ASCTWIN_INLINE operator Address() const { return tensor_.AsBuffAddr(); }

#define ASCTWIN_ADDRESS_FIELD(name)                                            \
  ASCTWIN_INLINE auto Get_##name() const { return tensor_.AsBuffAddr().name; } \
  ASCTWIN_INLINE void Set_##name(decltype(Address::name) value) const {        \
    Address address = *this;                                                   \
    address.name = value;                                                      \
    tensor_.SetAddr(address);                                                  \
  }                                                                            \
  ASCTWIN_PROPERTY(decltype(Address::name), name, Get_##name, Set_##name)
  ASCTWIN_ADDRESS_FIELD(dataLen)
  ASCTWIN_ADDRESS_FIELD(bufferAddr)
  ASCTWIN_ADDRESS_FIELD(bufferHandle)
  ASCTWIN_ADDRESS_FIELD(logicPos)
#undef ASCTWIN_ADDRESS_FIELD

 private:
  Tensor& tensor_;
};

}  // namespace asctwin
