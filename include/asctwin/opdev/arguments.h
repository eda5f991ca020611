// What aclnn's handles point at. A layer is always compiled by the asctwin that loads it, so these layouts may change.
#pragma once

#include "asctwin/opdev/tensor_argument.h"
#include "asctwin/opdev/types.h"

namespace asctwin {

// What the views of one tensor share.
struct TensorMemory {
  void* address = nullptr;
  bool isScratch = false;  // It belongs to an executor, and only has an address while that runs.
};

template <class T>
struct ArrayArgument {
  uint64_t Size() const { return values.size(); }
  const T* GetData() const { return values.data(); }
  const T& operator[](uint64_t index) const { return values.at(index); }
  T& operator[](uint64_t index) { return values.at(index); }
  ge::AscendString ToString() const {
    std::string text;
    for (const T& value : values) {
      if (!text.empty()) text += ", ";
      if constexpr (std::is_pointer_v<T>) {
        text += value == nullptr ? "nullptr" : value->ToString().GetString();
      } else {
        text += std::to_string(value);
      }
    }
    return ("[" + text + "]").c_str();
  }

  std::vector<T> values;
};

}  // namespace asctwin

#define ASCTWIN_HANDLE(name)                        \
  static constexpr const char* kHandleName = #name; \
  static constexpr int kBadHandleCode = ACLNN_ERR_PARAM_INVALID

struct aclTensor {
  ASCTWIN_HANDLE(aclTensor);
  // Without `memory`, it gets its own.
  explicit aclTensor(asctwin::TensorArgument view, std::shared_ptr<asctwin::TensorMemory> memory = nullptr);

  const op::Shape& GetViewShape() const { return view_; }
  const op::Shape& GetStorageShape() const { return storage_; }
  const op::Shape& GetOriginalShape() const { return original_; }
  const op::Strides& GetViewStrides() const { return value_.strides; }
  int64_t GetViewOffset() const { return value_.offset; }
  op::DataType GetDataType() const { return static_cast<op::DataType>(value_.type); }
  op::Format GetViewFormat() const { return viewFormat_; }
  op::Format GetStorageFormat() const { return value_.format; }
  op::Format GetOriginalFormat() const { return originalFormat_; }
  int64_t Size() const { return view_.GetShapeSize(); }
  int64_t Numel() const { return Size(); }
  bool IsEmpty() const { return Size() == 0; }
  void* GetData() const { return value_.hostValues ? value_.Data() : Value().Data(); }
  void* GetStorageAddr() const { return memory_->address; }
  // The storage starts at its address here.
  int64_t GetStorageOffset() const { return 0; }
  op::TensorPlacement GetPlacement() const { return value_.hostValues ? gert::kOnHost : gert::kOnDeviceHbm; }
  bool IsFromWorkspace() const { return memory_->isScratch; }
  ge::AscendString ToString() const { return Describe(value_).c_str(); }

  // The strides become those of a contiguous tensor.
  void SetViewShape(const op::Shape& shape);
  void SetStorageShape(const op::Shape& shape) const;
  void SetOriginalShape(const op::Shape& shape) const { original_ = shape; }
  void SetViewStrides(const op::Strides& strides) { value_.strides = strides; }
  void SetViewOffset(int64_t offset) const { value_.offset = offset; }
  void SetDataType(op::DataType type) { value_.type = static_cast<asctwin::ElementType>(type); }
  void SetViewFormat(op::Format format) { viewFormat_ = format; }
  void SetStorageFormat(op::Format format) { value_.format = format; }
  void SetOriginalFormat(op::Format format) { originalFormat_ = format; }
  void SetStorageAddr(void* address) const { memory_->address = address; }
  void SetFromWorkspace(bool isScratch) const { memory_->isScratch = isScratch; }

  // For a tensor from AllocHostTensor. The values are converted to `type`, which must be as wide as the tensor's.
  template <class T>
  void SetData(int64_t index, T value, op::DataType type) const {
    StoreOnHost(index, &value, asctwin::ElementTypeOf<T>(), 1, type);
  }
  template <class T>
  void SetData(const T* values, uint64_t count, op::DataType type) const {
    StoreOnHost(0, values, asctwin::ElementTypeOf<T>(), count, type);
  }

  // With the address that its memory has now.
  asctwin::TensorArgument Value() const;
  const std::shared_ptr<asctwin::TensorMemory>& Memory() const { return memory_; }

 private:
  void StoreOnHost(int64_t first, const void* values, asctwin::ElementType given, uint64_t count,
                   op::DataType wanted) const;

  // The vendor's layers set some of these through pointers to const.
  mutable asctwin::TensorArgument value_;
  std::shared_ptr<asctwin::TensorMemory> memory_;
  op::Shape view_;
  mutable op::Shape storage_;
  mutable op::Shape original_;
  op::Format viewFormat_;
  op::Format originalFormat_;
};

struct aclScalar {
  ASCTWIN_HANDLE(aclScalar);

  op::DataType GetDataType() const { return static_cast<op::DataType>(value.type); }
  const void* GetData() const { return value.Data(); }
  uint64_t Size() const { return value.Bytes(); }

  float ToFloat() const { return To<float>(); }
  double ToDouble() const { return To<double>(); }
  bool ToBool() const { return To<double>() != 0; }
  int8_t ToInt8() const { return To<int8_t>(); }
  int16_t ToInt16() const { return To<int16_t>(); }
  int32_t ToInt32() const { return To<int32_t>(); }
  int64_t ToInt64() const { return To<int64_t>(); }
  uint8_t ToUint8() const { return To<uint8_t>(); }
  uint16_t ToUint16() const { return To<uint16_t>(); }
  uint32_t ToUint32() const { return To<uint32_t>(); }
  uint64_t ToUint64() const { return To<uint64_t>(); }
  op::fp16_t ToFp16() const { return ToFloat(); }
  op::bfloat16 ToBf16() const { return ToFloat(); }
  std::complex<double> ToComplex128() const {
    if (GetDataType() == ge::DT_COMPLEX64) return *static_cast<const std::complex<float>*>(GetData());
    return GetDataType() == ge::DT_COMPLEX128 ? *static_cast<const std::complex<double>*>(GetData()) : ToDouble();
  }
  std::complex<float> ToComplex64() const { return std::complex<float>(ToComplex128()); }
  ge::AscendString ToString() const { return std::to_string(ToDouble()).c_str(); }

  // Whether the value is beyond the range of T. Floats hold the infinities and NaN.
  template <class T>
  bool CheckOverflows() const {
    const double number = op::IsComplexType(GetDataType()) ? ToComplex128().real() : ToDouble();
    if constexpr (std::is_same_v<T, op::fp16_t>) {
      return std::isfinite(number) && std::abs(number) > 65504;
    } else if constexpr (std::is_same_v<T, op::bfloat16>) {
      return std::isfinite(number) && std::abs(number) > op::bfloat16::highest();
    } else if constexpr (!std::is_arithmetic_v<T>) {
      const double largest = std::max(std::abs(number), std::abs(ToComplex128().imag()));
      return std::isfinite(largest) && largest > std::numeric_limits<typename T::value_type>::max();
    } else if constexpr (std::is_floating_point_v<T>) {
      return std::isfinite(number) && std::abs(number) > std::numeric_limits<T>::max();
    } else {
      const long double exact = op::IsFloatingType(GetDataType()) ? static_cast<long double>(number)
                                : number < 0                      ? static_cast<long double>(ToInt64())
                                                                  : static_cast<long double>(ToUint64());
      return !(exact >= std::numeric_limits<T>::lowest() && exact <= std::numeric_limits<T>::max());
    }
  }

  // Integers saturate.
  template <class T>
  T To() const {
    asctwin::TensorArgument converted = value;
    converted.ConvertTo(asctwin::ElementTypeOf<T>());
    return *reinterpret_cast<const T*>(converted.Data());
  }

  asctwin::TensorArgument value;
};

struct aclIntArray : asctwin::ArrayArgument<int64_t> {
  ASCTWIN_HANDLE(aclIntArray);
};
struct aclFloatArray : asctwin::ArrayArgument<float> {
  ASCTWIN_HANDLE(aclFloatArray);
};
// Its elements are bytes, since a vector of bool has no array to point at.
struct aclBoolArray : asctwin::ArrayArgument<uint8_t> {
  ASCTWIN_HANDLE(aclBoolArray);
  const bool* GetData() const { return reinterpret_cast<const bool*>(values.data()); }
};
struct aclTensorList : asctwin::ArrayArgument<const aclTensor*> {
  ASCTWIN_HANDLE(aclTensorList);
};
struct aclScalarList : asctwin::ArrayArgument<const aclScalar*> {
  ASCTWIN_HANDLE(aclScalarList);
};

namespace op {

template <class Handle, class = decltype(Handle::kHandleName)>
ge::AscendString ToString(const Handle& handle) {
  return handle.ToString();
}
template <class Handle, class = decltype(Handle::kHandleName)>
ge::AscendString ToString(const Handle* handle) {
  return handle == nullptr ? "nullptr" : handle->ToString();
}

inline bool IsContiguous(const aclTensor* tensor) { return tensor == nullptr || tensor->Value().IsContiguous(); }

// Whether the view stays within its storage.
inline bool Validate(const aclTensor* tensor) {
  int64_t first = tensor->GetViewOffset(), last = first;
  if (tensor->GetViewStrides().size() != tensor->GetViewShape().GetDimNum()) return false;
  for (size_t axis = 0; axis < tensor->GetViewStrides().size(); ++axis) {
    const int64_t reach = (tensor->GetViewShape()[axis] - 1) * tensor->GetViewStrides()[axis];
    (reach < 0 ? first : last) += reach;
  }
  return tensor->IsEmpty() || (first >= 0 && last < tensor->GetStorageShape().GetShapeSize());
}

}  // namespace op
