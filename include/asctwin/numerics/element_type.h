// Element types as values, and the C++ type behind each.
#pragma once

#include <cstdint>
#include <type_traits>

#include "asctwin/numerics/float16.h"

namespace asctwin {

// Numbered as aclDataType and ge::DataType are, so a cast converts between the three.
enum class ElementType : uint8_t {
  Float32 = 0,
  Float16 = 1,
  Int8 = 2,
  Int32 = 3,
  UInt8 = 4,
  Int16 = 6,
  UInt16 = 7,
  UInt32 = 8,
  Int64 = 9,
  UInt64 = 10,
  Float64 = 11,
  Bool = 12,
  Complex64 = 16,
  Complex128 = 17,
  BFloat16 = 27,
  Undefined = 28,
  Int4 = 29,
  Bit = 30,
  Complex32 = 33,
  HiFloat8 = 34,
  Float8E5M2 = 35,
  Float8E4M3 = 36,
  Float8E8M0 = 37,
  Float4E2M1 = 40,
  Float4E1M2 = 41,
};
constexpr int kElementTypeLimit = 42;

// 0 for a type that has no fixed size.
constexpr uint32_t BitsOf(ElementType type) {
  using E = ElementType;
  switch (type) {
    case E::Bit: return 1;
    case E::Int4:
    case E::Float4E2M1:
    case E::Float4E1M2: return 4;
    case E::Int8:
    case E::UInt8:
    case E::Bool:
    case E::HiFloat8:
    case E::Float8E5M2:
    case E::Float8E4M3:
    case E::Float8E8M0: return 8;
    case E::Float16:
    case E::BFloat16:
    case E::Int16:
    case E::UInt16: return 16;
    case E::Float32:
    case E::Int32:
    case E::UInt32:
    case E::Complex32: return 32;
    case E::Int64:
    case E::UInt64:
    case E::Float64:
    case E::Complex64: return 64;
    case E::Complex128: return 128;
    default: return 0;
  }
}

template <class T, class = void>
constexpr ElementType kDeclaredElementType = ElementType::Undefined;
template <class T>
constexpr ElementType kDeclaredElementType<T, std::void_t<decltype(T::kElementType)>> = T::kElementType;

template <class Qualified>
constexpr ElementType ElementTypeOf() {
  using T = std::remove_cv_t<Qualified>;
  using E = ElementType;
  if (std::is_same_v<T, float>) return E::Float32;
  if (std::is_same_v<T, double>) return E::Float64;
  if (std::is_same_v<T, Half>) return E::Float16;
  if (std::is_same_v<T, BFloat16>) return E::BFloat16;
  if (std::is_same_v<T, bool>) return E::Bool;
  if (!std::is_integral_v<T>) return kDeclaredElementType<T>;
  switch (sizeof(T)) {
    case 1: return std::is_signed_v<T> ? E::Int8 : E::UInt8;
    case 2: return std::is_signed_v<T> ? E::Int16 : E::UInt16;
    case 4: return std::is_signed_v<T> ? E::Int32 : E::UInt32;
    default: return std::is_signed_v<T> ? E::Int64 : E::UInt64;
  }
}

template <class T>
constexpr uint32_t kBitsOf = BitsOf(ElementTypeOf<T>()) != 0 ? BitsOf(ElementTypeOf<T>()) : 8 * sizeof(T);

// One bit for each ElementType.
using TypeSet = uint64_t;
constexpr TypeSet SetOf(ElementType type) { return TypeSet{1} << static_cast<int>(type); }

namespace types {
constexpr TypeSet kNone = 0;
constexpr TypeSet kF16 = SetOf(ElementType::Float16);
constexpr TypeSet kBF16 = SetOf(ElementType::BFloat16);
constexpr TypeSet kF32 = SetOf(ElementType::Float32);
constexpr TypeSet kF64 = SetOf(ElementType::Float64);
constexpr TypeSet kHiF8 = SetOf(ElementType::HiFloat8);
constexpr TypeSet kE8M0 = SetOf(ElementType::Float8E8M0);
constexpr TypeSet kFp8 = SetOf(ElementType::Float8E5M2) | SetOf(ElementType::Float8E4M3);
constexpr TypeSet kFp4 = SetOf(ElementType::Float4E2M1) | SetOf(ElementType::Float4E1M2);
constexpr TypeSet kBool = SetOf(ElementType::Bool);
constexpr TypeSet kI4 = SetOf(ElementType::Int4);
constexpr TypeSet kI8 = SetOf(ElementType::Int8);
constexpr TypeSet kU8 = SetOf(ElementType::UInt8);
constexpr TypeSet kI16 = SetOf(ElementType::Int16);
constexpr TypeSet kU16 = SetOf(ElementType::UInt16);
constexpr TypeSet kI32 = SetOf(ElementType::Int32);
constexpr TypeSet kU32 = SetOf(ElementType::UInt32);
constexpr TypeSet kI64 = SetOf(ElementType::Int64);
constexpr TypeSet kU64 = SetOf(ElementType::UInt64);
constexpr TypeSet kFloats = kF16 | kF32;
constexpr TypeSet kFloats8 = kFp8 | kHiF8 | kE8M0;
constexpr TypeSet kInts8 = kI8 | kU8;
constexpr TypeSet kInts16 = kI16 | kU16;
constexpr TypeSet kInts32 = kI32 | kU32;
constexpr TypeSet kInts64 = kI64 | kU64;
constexpr TypeSet kInts = kInts8 | kInts16 | kInts32 | kInts64;
constexpr TypeSet kNumbers = kFloats | kBF16 | kInts;
constexpr TypeSet kAny = ~SetOf(ElementType::Undefined);
}  // namespace types

}  // namespace asctwin
