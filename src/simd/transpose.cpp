// Transposes in squares of 16-byte vectors, which every instruction set has.
#include <cstring>
#include <utility>

#include "simd/simd.h"

namespace asctwin::simd {
namespace {

constexpr size_t kVectorBytes = 16;

template <class T, size_t... kLane>
void TransposeSquare(T* dst, size_t dstStep, const T* src, size_t srcStep, std::index_sequence<kLane...>) {
  constexpr size_t kSide = sizeof...(kLane);
  using Row [[gnu::vector_size(kVectorBytes)]] = T;
  Row rows[kSide];
  (std::memcpy(&rows[kLane], src + kLane * srcStep, kVectorBytes), ...);
  // Interleaving the upper rows with the lower ones rotates the bits of each element's position by one.
#pragma GCC unroll 4
  for (size_t round = 1; round < kSide; round *= 2) {
    const Row before[] = {rows[kLane]...};
#pragma GCC unroll 8
    for (size_t i = 0; i < kSide / 2; ++i) {
      const Row upper = before[i];
      const Row lower = before[i + kSide / 2];
      rows[2 * i] = __builtin_shufflevector(upper, lower, (kLane / 2 + kLane % 2 * kSide)...);
      rows[2 * i + 1] = __builtin_shufflevector(upper, lower, (kSide / 2 + kLane / 2 + kLane % 2 * kSide)...);
    }
  }
  (std::memcpy(dst + kLane * dstStep, &rows[kLane], kVectorBytes), ...);
}

template <class T>
void Transpose(void* destination, size_t dstStep, const void* source, size_t srcStep, size_t rows, size_t columns) {
  constexpr size_t kSide = kVectorBytes / sizeof(T);
  auto* dst = static_cast<T*>(destination);
  const auto* src = static_cast<const T*>(source);
  const size_t wholeRows = rows - rows % kSide;
  const size_t wholeColumns = columns - columns % kSide;
  for (size_t row = 0; row < wholeRows; row += kSide) {
    for (size_t column = 0; column < wholeColumns; column += kSide) {
      TransposeSquare(dst + column * dstStep + row, dstStep, src + row * srcStep + column, srcStep,
                      std::make_index_sequence<kSide>());
    }
  }
  for (size_t row = wholeColumns == columns ? wholeRows : 0; row < rows; ++row) {
    for (size_t column = row < wholeRows ? wholeColumns : 0; column < columns; ++column)
      std::memcpy(dst + column * dstStep + row, src + row * srcStep + column, sizeof(T));
  }
}

}  // namespace

TransposeLoop FindTranspose(uint32_t elementBits) {
  switch (elementBits) {
    case 8: return Transpose<uint8_t>;
    case 16: return Transpose<uint16_t>;
    case 32: return Transpose<uint32_t>;
    case 64: return Transpose<uint64_t>;
    default: return nullptr;
  }
}

}  // namespace asctwin::simd
