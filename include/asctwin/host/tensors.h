// Shapes and tensors as tiling and infershape see them.
#pragma once

#include <optional>

#include "asctwin/host/ge_types.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(std::initializer_list<int64_t> dimensions) {
    for (const int64_t dimension : dimensions) AppendDim(dimension);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = std::min(rank, kMaxDimNum); }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }

  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dimensions_[axis] : kInvalidDimValue; }
  void SetDim(size_t axis, int64_t dimension) {
    if (axis >= kMaxDimNum) return;
    dimensions_[axis] = dimension;
    rank_ = std::max(rank_, axis + 1);
  }
  Shape& AppendDim(int64_t dimension) {
    SetDim(rank_, dimension);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return dimensions_[axis]; }
  int64_t& operator[](size_t axis) { return dimensions_[axis]; }

  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(size, dimensions_[axis], &size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    return std::equal(dimensions_, dimensions_ + rank_, other.dimensions_, other.dimensions_ + other.rank_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dimensions_[kMaxDimNum] = {};
};

// For each axis, the distance between neighbours in elements.
class Stride {
 public:
  static constexpr size_t kMaxDimNum = Shape::kMaxDimNum;

  Stride() = default;
  Stride(std::initializer_list<int64_t> strides) : strides_(strides) {}

  size_t GetDimNum() const { return strides_.GetDimNum(); }
  void SetDimNum(size_t rank) { strides_.SetDimNum(rank); }
  int64_t GetStride(size_t axis) const { return strides_.GetDim(axis); }
  void SetStride(size_t axis, int64_t stride) { strides_.SetDim(axis, stride); }
  Stride& AppendStride(int64_t stride) {
    strides_.AppendDim(stride);
    return *this;
  }
  const int64_t& operator[](size_t axis) const { return strides_[axis]; }
  int64_t& operator[](size_t axis) { return strides_[axis]; }
  bool operator==(const Stride& other) const { return strides_ == other.strides_; }
  bool operator!=(const Stride& other) const { return strides_ != other.strides_; }

 private:
  Shape strides_;
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage)
      : origin_(origin), storage_(storage) {}
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

class StorageFormat {
 public:
  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc : public StorageFormat {
 public:
  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return *this; }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(data_);
  }
  const void* GetAddr() const { return data_; }
  size_t GetSize() const { return bytes_; }
  void SetData(const void* data, size_t bytes) {
    data_ = data;
    bytes_ = bytes;
  }

  // Only a tensor that reaches its kernel with gaps has one.
  std::optional<Stride> viewStride;

 private:
  StorageShape shape_;
  const void* data_ = nullptr;
  size_t bytes_ = 0;
};

template <class T>
class Range {
 public:
  Range(T* lowest = nullptr, T* highest = nullptr) : lowest_(lowest), highest_(highest) {}
  T* GetMin() const { return lowest_; }
  T* GetMax() const { return highest_; }
  void SetMin(T* lowest) { lowest_ = lowest; }
  void SetMax(T* highest) { highest_ = highest; }

 private:
  T* lowest_;
  T* highest_;
};

}  // namespace gert
