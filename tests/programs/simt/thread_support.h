// What the test programs of SIMT threads share.
#pragma once

#include "../expect.h"
#include "simt_api/asc_simt.h"

using Ints = std::vector<int>;

template <class T>
T* Typed(const DeviceArray<T>& array) {
  return reinterpret_cast<T*>(array.Address());
}

// `launch` must leave `expected(i)` in element i of `count`, which all start as -1.
#define EXPECT_EACH(count, launch, expected)                                                       \
  do {                                                                                             \
    const DeviceArray<int> array(Ints(count, -1));                                                 \
    int* const out = Typed(array);                                                                 \
    launch;                                                                                        \
    const Ints actual = array.Read();                                                              \
    for (int i = 0; i < (count); ++i) ExpectElement(i, actual[i], (expected), __FILE__, __LINE__); \
  } while (false)

inline void ExpectElement(int index, int actual, int expected, const char* file, int line) {
  if (actual == expected) return;
  std::fprintf(stderr, "%s:%d: element %d is %#x, but should be %#x\n", file, line, index, actual, expected);
  std::exit(1);
}
