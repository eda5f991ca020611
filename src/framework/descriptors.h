// What aclnn's handles point at.
#pragma once

#include <memory>
#include <vector>

#include "asctwin/acl/descriptors.h"
#include "framework/executor.h"
#include "runtime/handles.h"

#define ASCTWIN_HANDLE(name)                        \
  static constexpr const char* kHandleName = #name; \
  static constexpr int kBadHandleCode = ACLNN_ERR_PARAM_INVALID

struct aclTensor {
  ASCTWIN_HANDLE(aclTensor);
  asctwin::TensorArgument value;
};
struct aclScalar {
  ASCTWIN_HANDLE(aclScalar);
  asctwin::TensorArgument value;
};
struct aclIntArray {
  ASCTWIN_HANDLE(aclIntArray);
  std::vector<int64_t> values;
};
struct aclFloatArray {
  ASCTWIN_HANDLE(aclFloatArray);
  std::vector<float> values;
};
struct aclBoolArray {
  ASCTWIN_HANDLE(aclBoolArray);
  std::vector<bool> values;
};
struct aclTensorList {
  ASCTWIN_HANDLE(aclTensorList);
  std::vector<const aclTensor*> values;
};
struct aclScalarList {
  ASCTWIN_HANDLE(aclScalarList);
  std::vector<const aclScalar*> values;
};

struct aclOpExecutor {
  ASCTWIN_HANDLE(aclOpExecutor);
  asctwin::Executor executor;
  // For each parameter, the caller's tensor. A shape that the kernel decides is written back to it.
  std::vector<const void*> handles;
  bool repeatable = false;
};

#undef ASCTWIN_HANDLE

namespace asctwin {

template <class T>
std::shared_ptr<T> Resolve(const T* handle) {
  if (handle == nullptr) throw Error("the {} must not be null", T::kHandleName).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  return Handles<T>::Instance().Get(handle);
}

template <class T>
T* Publish(T object) {
  return Handles<T>::Instance().Create(std::move(object));
}

template <class Body>
ASCTWIN_INLINE aclnnStatus GuardAclnn(const char* name, Body body) noexcept {
  return Guard({name, __builtin_return_address(0)}, ACLNN_ERR_PARAM_INVALID, body);
}

}  // namespace asctwin
