// Matrices of numbers that every element type holds exactly, and their product in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "../expect.h"
#include "kernel_operator.h"

using Raw = std::vector<uint8_t>;
using Cells = std::function<double(int row, int column)>;

inline int Below(int end) {
  static std::mt19937 generator(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run has the same numbers.
  return static_cast<int>(generator() % end);
}

// Whole numbers from -3 to 3.
inline Cells Drawn(int rows, int columns) {
  std::vector<int> values(static_cast<size_t>(rows) * columns);
  for (int& value : values) value = Below(7) - 3;
  return [=](int row, int column) { return values.at(row * columns + column); };
}
inline Cells Transposed(const Cells& cells) {
  return [=](int row, int column) { return cells(column, row); };
}

template <class T>
class Stored : public DeviceArray<uint8_t> {
 public:
  explicit Stored(const Raw& bytes) : DeviceArray(bytes) {}
  Stored(int rows, int columns, const Cells& cells) : DeviceArray(Encoded(rows, columns, cells)) {}
  T* operator*() const { return reinterpret_cast<T*>(Address()); }

 private:
  static Raw Encoded(int rows, int columns, const Cells& cells) {
    Raw bytes(asctwin::BytesOfElements<T>(static_cast<size_t>(rows) * columns));
    for (int at = 0; at < rows * columns; ++at) {
      const auto value = static_cast<float>(cells(at / columns, at % columns));
      if constexpr (asctwin::kBitsOf<T> == 4) {
        constexpr int kE2M1[] = {0, 2, 4, 5};
        bytes[at / 2] |= (kE2M1[std::abs(static_cast<int>(value))] | (value < 0 ? 8 : 0)) << at % 2 * 4;
      } else {
        reinterpret_cast<T*>(bytes.data())[at] = static_cast<T>(value);
      }
    }
    return bytes;
  }
};

template <class T>
class Result : public DeviceArray<T> {
 public:
  Result(int rows, int columns) : DeviceArray<T>(std::vector<T>(rows * columns)), columns_(columns) {}
  T* operator*() const { return reinterpret_cast<T*>(this->Address()); }
  bool Is(const Cells& expected) const {
    int at = 0;
    for (const T value : this->Read()) {
      if (static_cast<float>(value) != expected(at / columns_, at % columns_)) return false;
      ++at;
    }
    return true;
  }

 private:
  int columns_;
};

// `b` has a row for each column of the result.
inline Cells Product(const Cells& a, const Cells& b, int depth) {
  return [=](int row, int column) {
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += a(row, k) * b(column, k);
    return sum;
  };
}

// An operand of an MX product.
struct Scaled {
  Scaled(int lines, int length)
      : rows(lines), depth(length), elements(Drawn(rows, depth)), exponents(Drawn(rows, depth)) {}
  double operator()(int row, int k) const { return elements(row, k) * std::exp2(exponents(row, k / 32)); }
  Raw Scales(bool inFractals) const {
    const int width = depth / 32;
    Raw scales(static_cast<size_t>(rows) * width);
    for (int row = 0; row < rows; ++row) {
      for (int k = 0; k < width; ++k) {
        const int at = inFractals ? row / 16 * 16 * width + k / 2 * 32 + row % 16 * 2 + k % 2 : row * width + k;
        scales[at] = 127 + static_cast<int>(exponents(row, k));
      }
    }
    return scales;
  }

  int rows;
  int depth;
  Cells elements;
  Cells exponents;
};

// A right operand that keeps two of every four elements.
struct Sparse {
  Sparse(int rows, int depth)
      : kept(Drawn(rows, depth / 2)), index(rows * depth / 8), whole(rows, std::vector<double>(depth)) {
    for (int row = 0; row < rows; ++row) {
      for (int group = 0; group < depth / 4; ++group) {
        const int first = Below(3);
        const int second = first + 1 + Below(3 - first);
        whole[row][4 * group + first] = kept(row, 2 * group);
        whole[row][4 * group + second] = kept(row, 2 * group + 1);
        index[group / 16 * rows * 8 + row * 8 + group / 2 % 8] |= (first | (second - 1) << 2) << group % 2 * 4;
      }
    }
  }
  double operator()(int row, int k) const { return whole[row][k]; }

  Cells kept;
  Raw index;
  std::vector<std::vector<double>> whole;
};

template <class T>
__aicore__ AscendC::GlobalTensor<T> TensorAt(__gm__ T* address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

__aicore__ inline void Drain() { AscendC::PipeBarrier<PIPE_ALL>(); }

inline int RunEveryCase() {
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  for (const auto& [name, run] : Cases()) {
    run();
    std::printf("%s\n", name.c_str());
  }
  return 0;
}
