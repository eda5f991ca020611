// Adds an Ascend C operator to an executor. It is looked for in the layer's own package first, and then by name.
#pragma once

#include "asctwin/host/attributes.h"
#include "asctwin/opdev/executor.h"

namespace asctwin {

// Each in the OpDef's order. Those left off the end are absent, or keep their defaults.
struct LaunchArguments {
  using Tensors = std::vector<const aclTensor*>;
  struct Inputs : std::vector<Tensors> {};
  struct Outputs : std::vector<Tensors> {};
  struct Attributes : std::vector<Attribute> {};

  template <class... Parts>
  explicit LaunchArguments(Parts... parts) {
    ((std::get<Parts&>(std::tie(inputs, outputs, attributes)) = std::move(parts)), ...);
  }

  static Tensors TensorsOf(std::nullptr_t) { return {}; }
  static Tensors TensorsOf(const aclTensor* tensor) { return tensor != nullptr ? Tensors{tensor} : Tensors(); }
  static Tensors TensorsOf(const aclTensorList* list) { return list != nullptr ? list->values : Tensors(); }

  template <class T>
  static Attribute AttributeOf(const T& value) {
    if constexpr (std::is_null_pointer_v<T>) {
      return Attribute();
    } else if constexpr (std::is_same_v<T, bool>) {
      return Attribute(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return Attribute(static_cast<int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      return Attribute(static_cast<float>(value));
    } else if constexpr (std::is_convertible_v<T, const char*>) {
      const char* text = value;
      return text != nullptr ? Attribute(std::string(text)) : Attribute();
    } else if constexpr (std::is_convertible_v<T, const aclScalar*>) {
      if (value == nullptr) return Attribute();
      return op::IsFloatingType(value->GetDataType()) ? Attribute(value->ToFloat()) : Attribute(value->ToInt64());
    } else if constexpr (std::is_convertible_v<T, const aclBoolArray*>) {
      return value != nullptr ? Attribute(std::vector<bool>(value->values.begin(), value->values.end())) : Attribute();
    } else if constexpr (std::is_pointer_v<T>) {
      return value != nullptr ? Attribute(value->values) : Attribute();
    } else {
      return Attribute(value);
    }
  }

  template <class Side, class... Values>
  static Side SideOf(const Values&... values) {
    return {{TensorsOf(values)...}};
  }
  template <class... Values>
  static Attributes AttributesOf(const Values&... values) {
    return {{AttributeOf(values)...}};
  }

  Inputs inputs;
  Outputs outputs;
  Attributes attributes;
};

// Checks and tiles the call now.
aclnnStatus AddLaunch(aclOpExecutor* executor, const char* operatorName, const LaunchArguments& arguments) noexcept;
// Gives the outputs the shapes that the operator infers.
aclnnStatus InferLaunch(const char* operatorName, const LaunchArguments& arguments) noexcept;

}  // namespace asctwin

#define OP_INPUT(...) ::asctwin::LaunchArguments::SideOf<::asctwin::LaunchArguments::Inputs>(__VA_ARGS__)
#define OP_OUTPUT(...) ::asctwin::LaunchArguments::SideOf<::asctwin::LaunchArguments::Outputs>(__VA_ARGS__)
#define OP_ATTR(...) ::asctwin::LaunchArguments::AttributesOf(__VA_ARGS__)

// Operators are found by name, so there is nothing to register.
#define OP_TYPE_REGISTER(Name)
#define ADD_TO_LAUNCHER_LIST_AICORE(Name, ...) \
  ::asctwin::AddLaunch(executor, #Name, ::asctwin::LaunchArguments(__VA_ARGS__))
#define INFER_SHAPE(Name, ...) ::asctwin::InferLaunch(#Name, ::asctwin::LaunchArguments(__VA_ARGS__))
// A layer often names the AI CPU for types that its kernel lacks, and must still compile.
#define ADD_TO_LAUNCHER_LIST_AICPU(Name, ...) \
  (OP_LOGE(0, "%s would run on the AI CPU, which is not supported", #Name), ACLNN_ERR_INNER_FIND_KERNEL_ERROR)

namespace ge {
enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };
}  // namespace ge

namespace op::internal {
struct AicpuTaskSpace {
  template <class... Arguments>
  explicit AicpuTaskSpace(const Arguments&...) {}
};
}  // namespace op::internal
