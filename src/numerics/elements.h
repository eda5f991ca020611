// Single elements whose type is only known at run time.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "asctwin/numerics/element_type.h"

namespace asctwin {

// NumPy's name where it has one, such as "float32".
std::string_view NameOf(ElementType type);
std::optional<ElementType> ElementTypeNamed(std::string_view name);

// The bytes that `count` packed elements take.
constexpr uint64_t BytesOf(ElementType type, uint64_t count = 1) { return (count * BitsOf(type) + 7) / 8; }

// Whether elements of this type are plain real numbers, which the functions below need.
bool IsReal(ElementType type);

// long double holds every 64-bit integer exactly.
long double LoadNumber(const void* address, ElementType type);
// Floats round to nearest even. Integers truncate and saturate, and NaN becomes 0.
void StoreNumber(void* address, ElementType type, long double value);

// Floats get six decimals, and elements that are not real numbers show their bits.
std::string FormatElement(const void* elements, ElementType type, size_t index);

}  // namespace asctwin
