// Products of float matrices, by OpenBLAS. The first one loads it, and throws std::runtime_error if that fails.
#pragma once

#include <cstdint>

namespace asctwin::simd {

// A view. Its steps count elements.
struct Matrix {
  static Matrix Dense(float* data, int64_t rows, int64_t columns) { return {data, rows, columns, columns, 1}; }

  float* Row(int64_t row) const { return data + row * rowStep; }
  Matrix Rows(int64_t first, int64_t count) const { return {Row(first), count, columns, rowStep, columnStep}; }
  Matrix Columns(int64_t first, int64_t count) const { return Transposed().Rows(first, count).Transposed(); }
  Matrix Transposed() const { return {data, columns, rows, columnStep, rowStep}; }
  // Each row is an array, and no two overlap.
  bool IsRowMajor() const { return (columns <= 1 || columnStep == 1) && (rows <= 1 || rowStep >= columns); }

  float* data;
  int64_t rows;
  int64_t columns;
  int64_t rowStep;
  int64_t columnStep;
};

enum class Product { Replaces, Adds };

// c = a b, or c += a b, on the calling thread alone; any number of threads may call it at once. c is row-major, and so
// is each operand or its transpose. A length or step of 2^31 or more throws std::runtime_error.
void Multiply(const Matrix& c, const Matrix& a, const Matrix& b, Product product = Product::Replaces);

}  // namespace asctwin::simd
