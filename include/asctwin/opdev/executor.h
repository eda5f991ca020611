// The executor that a hand-written first phase fills with steps, and that the second phase runs.
//
// A function that fails logs its reason, and returns null or an error code. What an executor makes lives as long as it.
#pragma once

#include "asctwin/opdev/arguments.h"

namespace asctwin {
class ExecutorTask;
}  // namespace asctwin

struct aclOpExecutor {
  ASCTWIN_HANDLE(aclOpExecutor);

  aclTensor* AllocTensor(const op::Shape& shape, op::DataType type, op::Format format = ge::FORMAT_ND);
  aclTensor* AllocTensor(const op::Shape& storageShape, const op::Shape& originalShape, op::DataType type,
                         op::Format storageFormat, op::Format originalFormat);
  // Its shape is left to INFER_SHAPE.
  aclTensor* AllocTensor(op::DataType type, op::Format storageFormat, op::Format originalFormat) {
    return AllocTensor({}, {}, type, storageFormat, originalFormat);
  }
  aclTensor* AllocHostTensor(const op::Shape& shape, op::DataType type, op::Format format = ge::FORMAT_ND);
  template <class T>
  aclTensor* AllocHostTensor(const T* values, uint64_t count, op::DataType type) {
    return FromHost(values, asctwin::ElementTypeOf<T>(), count, type);
  }

  // Offsets count elements from the start of the tensor's storage.
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, const op::Shape& storageShape,
                        const op::Strides& strides, int64_t offset);

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t count);
  aclFloatArray* AllocFloatArray(const float* values, uint64_t count);
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t count);
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t count);
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t count);
  aclScalar* AllocScalar(const void* value, op::DataType type);
  template <class T>
  aclScalar* AllocScalar(T value) {
    return AllocScalar(&value, static_cast<op::DataType>(asctwin::ElementTypeOf<T>()));
  }

  // These give tensors of rank 1.
  template <class T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t count, op::DataType type) {
    return AllocHostTensor(values, count, type);
  }
  template <class Array, class = decltype(Array::values)>
  const aclTensor* ConvertToTensor(const Array* array, op::DataType type) {
    return array != nullptr ? AllocHostTensor(array->GetData(), array->Size(), type) : nullptr;
  }
  const aclTensor* ConvertToTensor(const aclScalar* scalar, op::DataType type) {
    return scalar != nullptr ? FromHost(scalar->GetData(), scalar->value.type, 1, type) : nullptr;
  }

  // The most that one kernel needs. The executor's own tensors take none of it.
  uint64_t GetWorkspaceSize() const;
  void AbandonCache(bool = false) {}

  aclTensor* FromHost(const void* values, asctwin::ElementType given, uint64_t count, op::DataType wanted);

  std::shared_ptr<asctwin::ExecutorTask> work;
  bool repeatable = false;
};

#undef ASCTWIN_HANDLE

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* function);
  ~UniqueExecutor();
  UniqueExecutor(const UniqueExecutor&) = delete;
  UniqueExecutor& operator=(const UniqueExecutor&) = delete;

  aclOpExecutor* get() const { return executor_; }
  aclOpExecutor* operator->() const { return executor_; }
  void ReleaseTo(aclOpExecutor** result) { std::swap(*result = nullptr, executor_); }

 private:
  aclOpExecutor* executor_;
};

#define CREATE_EXECUTOR() UniqueExecutor(__func__)

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);
