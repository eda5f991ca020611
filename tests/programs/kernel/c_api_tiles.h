// Runs a few calls of the C-style API on tiles of any element types, and compares the result with a formula.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "../expect.h"
#include "c_api/asc_simd.h"

constexpr uint32_t kTileBytes = 1024;
using Bytes = std::vector<uint8_t>;

// x and y are the inputs, and z is what comes back.
struct RawTiles {
  __ubuf__ uint8_t *x, *y, *z, *spare;
};

// A pointer keeps it to one kernel, and so quick to compile.
template <class Body>
__global__ __vector__ void OnRawTiles(__gm__ uint8_t* memory, Body body) {
  __ubuf__ uint8_t x[kTileBytes], y[kTileBytes], z[kTileBytes], spare[kTileBytes];
  asc_init();
  asc_copy_gm2ub(x, memory, kTileBytes);
  asc_copy_gm2ub(y, memory + kTileBytes, kTileBytes);
  asc_copy_gm2ub_sync(z, memory + 2 * kTileBytes, kTileBytes);
  body(RawTiles{x, y, z, spare});
  asc_sync();
  asc_copy_ub2gm(memory + 2 * kTileBytes, z, kTileBytes);
}

// `memory` holds x, y and z.
template <class Body>
Bytes RunOnTiles(const Bytes& memory, Body body) {
  const DeviceArray<uint8_t> device(memory);
  OnRawTiles<<<1, nullptr, nullptr>>>(device.Address(), body);
  const Bytes after = device.Read();
  return {after.begin() + 2 * kTileBytes, after.end()};
}

// What the tests know of an element type, so that the code around it need be no template.
struct Element {
  int bits;
  bool isSigned;
  long double (*decode)(uint64_t bits);
  uint64_t (*encode)(long double value);

  int InTile() const { return 8 * kTileBytes / bits; }
  long double Get(const uint8_t* memory, int i) const {
    uint64_t word = 0;
    std::memcpy(&word, memory + i * bits / 8, (bits + 7) / 8);
    return decode(bits == 4 ? word >> i % 2 * 4 & 15 : word);
  }
  // Pairs of 4-bit elements must start out as 0.
  void Set(uint8_t* memory, int i, long double value) const {
    const uint64_t word = bits == 4 ? memory[i / 2] | (encode(value) & 15) << i % 2 * 4 : encode(value);
    std::memcpy(memory + i * bits / 8, &word, (bits + 7) / 8);
  }
};

template <class T>
Element ElementOf() {
  using Via = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
  return {asctwin::kBitsOf<T>, !std::is_unsigned_v<T>,
          [](uint64_t word) -> long double {
            T element;
            std::memcpy(static_cast<void*>(&element), &word, sizeof element);
            return static_cast<Via>(element);
          },
          [](long double value) { return asctwin::BitsOfValue(static_cast<T>(static_cast<Via>(value))); }};
}

using Formula = double (*)(int i, const double* x, const double* y);

// The inputs are small whole numbers in no order, which every type holds. z starts out as 7s.
inline void CompareTiles(const char* file, int line, Element to, Element from, void (*body)(const RawTiles&),
                         Formula formula) {
  Bytes memory(3 * kTileBytes);
  std::vector<double> x, y;
  for (int i = 0; i < from.InTile(); ++i) {
    x.push_back(from.isSigned ? (i * 37 + 11) % 101 - 50 : (i * 37 + 11) % 251);
    y.push_back(i % 5 == 0 ? x[i] : from.isSigned ? (i * 53 + 5) % 97 - 48 : (i * 53 + 5) % 241);
    from.Set(&memory[0], i, x[i]);
    from.Set(&memory[kTileBytes], i, y[i]);
  }
  for (int i = 0; i < to.InTile(); ++i) to.Set(&memory[2 * kTileBytes], i, 7);
  const Bytes z = RunOnTiles(memory, body);
  for (int i = 0; i < to.InTile(); ++i) {
    const double actual = to.Get(z.data(), i);
    const double expected = formula(i, x.data(), y.data());
    if (actual != expected)
      Expect(false, (std::to_string(expected) + " at " + std::to_string(i) + ", not " + std::to_string(actual)).c_str(),
             file, line);
  }
}

// After the calls, z[i] must equal the formula. Both see the inputs as x and y.
#define WRITES(To, From, formula, ...)                                       \
  CompareTiles(                                                              \
      __FILE__, __LINE__, ElementOf<To>(), ElementOf<From>(),                \
      [](const RawTiles& tiles) __aicore__ {                                 \
        [[maybe_unused]] auto x = reinterpret_cast<__ubuf__ From*>(tiles.x), \
                              y = reinterpret_cast<__ubuf__ From*>(tiles.y); \
        auto z = reinterpret_cast<__ubuf__ To*>(tiles.z);                    \
        __VA_ARGS__;                                                         \
      },                                                                     \
      [](int i, [[maybe_unused]] const double* x, [[maybe_unused]] const double* y) -> double { return (formula); })

inline bool Bit(const double* words, int wordBits, int i) {
  return (static_cast<int64_t>(words[i / wordBits]) >> i % wordBits & 1) != 0;
}
inline double Sum(const double* values, int count) { return std::accumulate(values, values + count, 0.0); }

inline int RunAllCases() {
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  for (const auto& [name, run] : Cases()) run();
  return 0;
}
