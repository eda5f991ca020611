// Adds an Ascend C operator to an executor. It is looked for in the layer's own package first, and then by name.
#pragma once

#include "asctwin/host/attributes.h"
#include "asctwin/opdev/executor.h"

namespace op {

enum CoreType { AI_CORE, AI_CPU };

enum class OpExecMode : uint32_t { OP_EXEC_MODE_DEFAULT, OP_EXEC_MODE_HF32 };

enum class OpImplMode : uint32_t {
  IMPL_MODE_DEFAULT = 0x1,
  IMPL_MODE_HIGH_PERFORMANCE = 0x2,
  IMPL_MODE_HIGH_PRECISION = 0x4,
  IMPL_MODE_SUPER_PERFORMANCE = 0x8,
  IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 0x10,
  IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 0x20,
  IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 0x40,
  IMPL_MODE_KEEP_FP16 = 0x80,
};

}  // namespace op

namespace asctwin {

// Each in the OpDef's order. Those left off the end are absent, or keep their defaults.
struct LaunchArguments {
  using Tensors = std::vector<const aclTensor*>;
  struct Inputs : std::vector<Tensors> {};
  struct Outputs : std::vector<Tensors> {};
  struct Attributes : std::vector<Attribute> {};
  // An output whose shape the kernel decides. The tensor for its report is not needed, since the launch brings one.
  struct ReportedShape {
    const aclTensor* report;
    size_t output;
  };

  template <class... Parts>
  explicit LaunchArguments(Parts... parts) {
    (Take(std::move(parts)), ...);
  }
  void Take(Inputs part) { inputs = std::move(part); }
  void Take(Outputs part) { outputs = std::move(part); }
  void Take(Attributes part) { attributes = std::move(part); }
  void Take(ReportedShape part) { reportedShapes.push_back(part.output); }
  // These choose among the vendor's builds of a kernel, and here there is one.
  void Take(op::CoreType) {}
  void Take(op::OpImplMode) {}
  void Take(op::OpExecMode) {}
  void Take(std::nullptr_t) {}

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
  std::vector<size_t> reportedShapes;
};

// Checks and tiles the call now.
aclnnStatus AddLaunch(aclOpExecutor* executor, const char* operatorName, const LaunchArguments& arguments) noexcept;
// Gives the outputs the shapes that the operator infers.
aclnnStatus InferLaunch(const char* operatorName, const LaunchArguments& arguments) noexcept;
// Fails the current call. It is the body of each function that a layer uses, and that nothing defines.
[[noreturn]] void RefuseFunction(const char* name);

}  // namespace asctwin

#define OP_INPUT(...) ::asctwin::LaunchArguments::SideOf<::asctwin::LaunchArguments::Inputs>(__VA_ARGS__)
#define OP_OUTPUT(...) ::asctwin::LaunchArguments::SideOf<::asctwin::LaunchArguments::Outputs>(__VA_ARGS__)
#define OP_ATTR(...) ::asctwin::LaunchArguments::AttributesOf(__VA_ARGS__)
#define OP_OUTSHAPE(...) ::asctwin::LaunchArguments::ReportedShape(__VA_ARGS__)
#define OP_OPTION(mode) (mode)
#define OP_MODE(mode) static_cast<::op::OpExecMode>(mode)
#define OP_EMPTY_ARG nullptr
// Attributes go by their order here.
#define OP_ATTR_NAMES(...) nullptr

// Operators are found by name, so there is nothing to register.
#define OP_TYPE_REGISTER(Name)
#define ADD_TO_LAUNCHER_LIST_AICORE(Name, ...) \
  ::asctwin::AddLaunch(executor, #Name, ::asctwin::LaunchArguments(__VA_ARGS__))
#define INFER_SHAPE(Name, ...) ::asctwin::InferLaunch(#Name, ::asctwin::LaunchArguments(__VA_ARGS__))
// A layer often names the AI CPU for types that its kernel lacks, and must still compile.
#define ADD_TO_LAUNCHER_LIST_AICPU(Name, ...) \
  (OP_LOGE(0, "%s would run on the AI CPU, which is not supported", #Name), ACLNN_ERR_INNER_FIND_KERNEL_ERROR)

#define ADD_TO_LAUNCHER_LIST_DSA(Name, ...) ::asctwin::RefuseFunction(#Name " on the DSA")

namespace ge {
enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };
}  // namespace ge

namespace op::internal {
struct AicpuTaskSpace {
  template <class... Arguments>
  explicit AicpuTaskSpace(const Arguments&...) {}
  void SetRef(size_t, bool = true) {}
};
}  // namespace op::internal
