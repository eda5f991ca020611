// The two phases of a natively computed operator. The generated entry points call this.
#pragma once

#include <variant>

#include "asctwin/acl/descriptors.h"
#include "hostops/arguments.h"
#include "runtime/api_call.h"

namespace asctwin::hostops {

// An argument of the C function, which has not been looked at yet.
struct Given {
  using Value = std::variant<const aclTensor*, const aclTensorList*, const aclScalar*, const aclIntArray*,
                             const aclBoolArray*, const char*, aclDataType, bool, int64_t, uint64_t, double>;

  const char* name;
  std::string_view marks;
  Value value;
};

// Null, or a copy that outlives the caller's descriptor.
using Argument = std::variant<std::monostate, Output, std::vector<Output>, Number, Dimensions, std::vector<bool>,
                              std::string, ElementType, bool, int64_t, uint64_t, double>;

struct HostOperator {
  const char* types;
  bool isElementwise;
  void (*function)(const Phase& phase, const Argument* arguments);
};

aclnnStatus Prepare(ApiCall call, const HostOperator& op, std::initializer_list<Given> given, uint64_t* workspaceSize,
                    aclOpExecutor** executor) noexcept;

// An argument, as the type that the operator's function has for it.
template <class Parameter, class T = std::remove_cvref_t<Parameter>>
decltype(auto) Take(const Argument& argument) {
  if constexpr (requires(T optional) { optional.has_value(); }) {
    return argument.index() == 0 ? T() : T(Take<typename T::value_type>(argument));
  } else if constexpr (std::is_same_v<T, std::vector<Tensor>>) {
    const auto& tensors = std::get<std::vector<Output>>(argument);
    return T(tensors.begin(), tensors.end());
  } else if constexpr (std::is_same_v<T, Tensor>) {
    return static_cast<const Tensor&>(std::get<Output>(argument));
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(std::get<double>(argument));
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(std::get<int64_t>(argument));
  } else {
    return std::get<T>(argument);
  }
}

}  // namespace asctwin::hostops
