// asc_dump, which prints what a raw pointer or a register holds.
#pragma once

#include "asctwin/abi/pointers.h"
#include "asctwin/kernel/scalar/debug.h"

template <class T>
ASCTWIN_INLINE void asc_dump_gm(const T* address, uint32_t label, uint32_t count) {
  asctwin::PrintTensor(asctwin::GlobalPlaceOf(address), asctwin::ElementTypeOf<T>(), label, count, nullptr, 0);
}
template <class T>
ASCTWIN_INLINE void asc_dump_ubuf(const T* address, uint32_t label, uint32_t count) {
  asctwin::PrintTensor(asctwin::LocalPlaceOf("asc_dump", address), asctwin::ElementTypeOf<T>(), label, count, nullptr,
                       0);
}
template <class T>
ASCTWIN_INLINE void asc_dump_l1buf(const T* address, uint32_t label, uint32_t count) {
  asctwin::PrintTensor(asctwin::CubePlaceOf("asc_dump", asctwin::OnChip::L1, address), asctwin::ElementTypeOf<T>(),
                       label, count, nullptr, 0);
}
template <class T>
ASCTWIN_INLINE void asc_dump_cbuf(const T* address, uint32_t label, uint32_t count) {
  asctwin::PrintTensor(asctwin::CubePlaceOf("asc_dump", asctwin::OnChip::L0C, address), asctwin::ElementTypeOf<T>(),
                       label, count, nullptr, 0);
}
template <class T>
ASCTWIN_INLINE void asc_dump(const T* address, uint32_t label, uint32_t count) {
  asctwin::IsGlobalAddress(address) ? asc_dump_gm(address, label, count) : asc_dump_ubuf(address, label, count);
}

template <class T, class Register, int = Register::REG_NUM>
ASCTWIN_INLINE void asc_dump_reg(const Register& value, uint32_t label, uint32_t count) {
  asctwin::PrintRegister(&value, sizeof value, asctwin::ElementTypeOf<T>(), label, count);
}
template <class T, class Register, int = Register::REG_NUM>
ASCTWIN_INLINE void asc_dump(const Register& value, uint32_t label, uint32_t count) {
  asc_dump_reg<T>(value, label, count);
}
