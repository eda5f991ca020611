#include "numerics/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "asctwin/numerics/small_numbers.h"

namespace asctwin {
namespace {

using E = ElementType;

constexpr std::pair<ElementType, std::string_view> kNames[] = {
    {E::Float32, "float32"},
    {E::Float16, "float16"},
    {E::BFloat16, "bfloat16"},
    {E::Float64, "float64"},
    {E::Int8, "int8"},
    {E::Int16, "int16"},
    {E::Int32, "int32"},
    {E::Int64, "int64"},
    {E::UInt8, "uint8"},
    {E::UInt16, "uint16"},
    {E::UInt32, "uint32"},
    {E::UInt64, "uint64"},
    {E::Bool, "bool"},
    {E::Int4, "int4"},
    {E::Bit, "uint1"},
    {E::Complex32, "complex32"},
    {E::Complex64, "complex64"},
    {E::Complex128, "complex128"},
    {E::HiFloat8, "hifloat8"},
    {E::Float8E5M2, "float8_e5m2"},
    {E::Float8E4M3, "float8_e4m3fn"},
    {E::Float8E8M0, "float8_e8m0"},
    {E::Float4E2M1, "float4_e2m1"},
    {E::Float4E1M2, "float4_e1m2"},
};

// Calls `visit` with a zero of the C++ type. False if the type is not real.
template <class Visit, class... Candidates>
bool VisitAmong(ElementType type, Visit visit, Candidates... zeros) {
  return ((ElementTypeOf<Candidates>() == type && (visit(zeros), true)) || ...);
}

template <class Visit>
bool VisitReal(ElementType type, Visit visit) {
  return VisitAmong(type, visit, 0.0F, 0.0, Half{}, BFloat16{}, false, int8_t{}, uint8_t{}, int16_t{}, uint16_t{},
                    int32_t{}, uint32_t{}, int64_t{}, uint64_t{}, HiFloat8{}, Float8E5M2{}, Float8E4M3{}, Float8E8M0{});
}

}  // namespace

std::string_view NameOf(ElementType type) {
  for (const auto& [candidate, name] : kNames) {
    if (candidate == type) return name;
  }
  return "undefined";
}

std::optional<ElementType> ElementTypeNamed(std::string_view name) {
  for (const auto& [type, candidate] : kNames) {
    if (candidate == name) return type;
  }
  return std::nullopt;
}

bool IsReal(ElementType type) {
  return VisitReal(type, [](auto) {});
}

long double LoadNumber(const void* address, ElementType type) {
  long double number = 0;
  // Any byte may turn up in a bool tensor, but not in a C++ bool.
  VisitReal(type == E::Bool ? E::UInt8 : type, [&](auto element) {
    std::memcpy(&element, address, sizeof element);
    number = element;
  });
  return number;
}

void StoreNumber(void* address, ElementType type, long double value) {
  VisitReal(type, [&]<class T>(T element) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      using Limits = std::numeric_limits<T>;
      value = std::isnan(value) ? 0 : std::clamp<long double>(value, Limits::min(), Limits::max());
    }
    element = static_cast<T>(value);
    std::memcpy(address, &element, sizeof element);
  });
}

std::string FormatElement(const void* elements, ElementType type, size_t index) {
  const auto* address = static_cast<const uint8_t*>(elements) + index * BitsOf(type) / 8;
  if (BitsOf(type) == 4) {
    const uint8_t nibble = *address >> (index % 2 * 4);
    if (type == E::Int4) return std::to_string(Int4Pair(nibble));
    return fmt::format("{:.6f}", std::bit_cast<float>(float_bits::Widen(LayoutOf(type), nibble)));
  }
  if (!IsReal(type)) {
    uint64_t bits = 0;
    std::memcpy(&bits, address, std::min<size_t>(BytesOf(type), sizeof bits));
    return fmt::format("{:#x}", bits);
  }
  const bool whole = type == E::Bool || (SetOf(type) & types::kInts) != 0;
  return fmt::format("{:.{}f}", LoadNumber(address, type), whole ? 0 : 6);
}

}  // namespace asctwin
