// Shapes and tensors as tiling and infershape see them.
#pragma once

#include <optional>

#include "asctwin/host/ge_types.h"

namespace asctwin {

// Host code has asked for the values of an input without declaring that it depends on them.
void NoticeUndeclaredRead(const char* input);

}  // namespace asctwin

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

// The rule by which a format adds axes. There is only the empty one.
struct ExpandDimsType {};

class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType&) : origin_(origin), storage_(storage) {}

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
  StorageFormat& MutableFormat() { return *this; }

 private:
  ge::DataType type_ = ge::DT_FLOAT;
};

enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };
using TensorAddress = void*;

struct TensorPlacementUtils {
  static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm || placement == kOnDeviceP2p; }
  static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
};

// It never owns its memory, so the second argument, a function that manages that, must be null.
class TensorData {
 public:
  explicit TensorData(TensorAddress address = nullptr, std::nullptr_t = nullptr, size_t bytes = 0,
                      TensorPlacement placement = kTensorPlacementEnd)
      : address_(address), bytes_(bytes), disguisedPlacement_(placement ^ kDisguise) {}

  TensorAddress GetAddr() const { return address_; }
  size_t GetSize() const { return bytes_; }
  void SetSize(size_t bytes) { bytes_ = bytes; }
  TensorPlacement GetPlacement() const { return static_cast<TensorPlacement>(disguisedPlacement_ ^ kDisguise); }
  void SetPlacement(TensorPlacement placement) { disguisedPlacement_ = placement ^ kDisguise; }

 private:
  // Test helpers ask a mere shape for its placement, and a small number that lies behind it must not pass for one.
  static constexpr int32_t kDisguise = 0x5A3C96E1;

  TensorAddress address_;
  size_t bytes_;
  int32_t disguisedPlacement_;
};

// A tensor starts with its shapes, since host code casts pointers between the two.
class TensorShapes {
 protected:
  StorageShape shape_;
};

class Tensor : public TensorShapes, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type) {
    shape_ = shape;
    MutableFormat() = format;
    SetDataType(type);
  }
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType type,
         TensorAddress address, std::nullptr_t = nullptr)
      : Tensor(shape, format, type) {
    const int64_t bytes = std::max<int64_t>(ge::GetSizeInBytes(GetShapeSize(), type), 0);
    data_ = TensorData(address, nullptr, bytes, placement);
  }

  // A tensor and then its elements, in one block.
  static std::unique_ptr<uint8_t[]> CreateFollowing(ge::DataType type, size_t bytes, size_t& totalBytes);
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t count, ge::DataType type, size_t& totalBytes) {
    return CreateFollowing(type, ge::GetSizeInBytes(count, type), totalBytes);
  }

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }
  const void* GetAddr() const { return const_cast<Tensor*>(this)->GetAddr(); }
  void* GetAddr() {
    if (withheldInput != nullptr) asctwin::NoticeUndeclaredRead(withheldInput);
    return GetPlacement() == kFollowing ? this + 1 : data_.GetAddr();
  }
  size_t GetSize() const { return data_.GetSize(); }
  void SetSize(size_t bytes) { data_.SetSize(bytes); }
  TensorPlacement GetPlacement() const { return data_.GetPlacement(); }
  void SetPlacement(TensorPlacement placement) { data_.SetPlacement(placement); }
  const TensorData& GetTensorData() const { return data_; }
  TensorData& MutableTensorData() { return data_; }
  void SetData(const TensorData& data) { data_ = data; }
  void SetData(const void* data, size_t bytes) { data_ = TensorData(const_cast<void*>(data), nullptr, bytes, kOnHost); }

  // Only a tensor that reaches its kernel with gaps has one.
  std::optional<Stride> viewStride;
  // The input's name, if its values stay on the device and its address is therefore null.
  const char* withheldInput = nullptr;

 private:
  TensorData data_;
};

class TensorV2 : public Tensor {
 public:
  using Tensor::Tensor;
  Stride& MutableStride() { return viewStride ? *viewStride : viewStride.emplace(); }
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
