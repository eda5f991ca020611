// The macros with which a hand-written aclnn layer checks its arguments. What they log becomes aclGetRecentErrMsg.
#pragma once

#include <tuple>
#include <variant>

#include "asctwin/host/log.h"
#include "asctwin/opdev/arguments.h"

namespace asctwin {

// The first stands for an argument of any other type.
using LayerArgument = std::variant<std::monostate, bool, int64_t, double, const char*, const aclTensor*,
                                   const aclScalar*, const aclIntArray*, const aclFloatArray*, const aclBoolArray*,
                                   const aclTensorList*, const aclScalarList*>;

struct NamedArguments {
  template <class... Arguments>
  bool operator()(const Arguments&... arguments) const {
    return Check({From(arguments)...});
  }
  // False, with the reason logged, for a handle that is neither null nor live.
  bool Check(std::initializer_list<LayerArgument> arguments) const noexcept;

  template <class T>
  static LayerArgument From(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(value);
    } else if constexpr ((std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_enum_v<T>) {
      return static_cast<int64_t>(value);
    } else if constexpr (std::is_convertible_v<const T&, LayerArgument>) {
      return value;
    } else {
      return {};
    }
  }

  const char* names;
};

// A layer's log line starts with its format, but the headers that it shares with tiling code put a name before that.
struct LayerLogLine {
  template <class First, class... Rest>
  void operator()(const First& first, const Rest&... rest) const {
    if constexpr (std::is_convertible_v<const First&, const char*>) {
      if (sizeof...(Rest) == 0 || std::strchr(first, '%') != nullptr) return line(first, rest...);
    }
    if constexpr (std::is_convertible_v<std::tuple_element_t<0, std::tuple<const Rest&..., int>>, std::string>)
      line(rest...);
  }

  LogLine line;
};

}  // namespace asctwin

#define ASCTWIN_LAYER_LOG(level, ...)                                                           \
  (::asctwin::IsLogged(::asctwin::LogLevel::level)                                              \
       ? ::asctwin::LayerLogLine{{::asctwin::LogLevel::level, __FILE__, __LINE__}}(__VA_ARGS__) \
       : void())
#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#define OP_LOGD(...) ASCTWIN_LAYER_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(...) ASCTWIN_LAYER_LOG(Info, __VA_ARGS__)
#define OP_LOGW(...) ASCTWIN_LAYER_LOG(Warning, __VA_ARGS__)

// These profile on a chip. Here the first refuses handles that have been destroyed, before the layer follows them,
// and names the arguments for the call log.
#define DFX_IN(...) ::asctwin::NamedArguments{#__VA_ARGS__}(__VA_ARGS__)
#define DFX_OUT(...) ::asctwin::NamedArguments{#__VA_ARGS__}(__VA_ARGS__)
#define L2_DFX_PHASE_1(name, inputs, outputs) CHECK_RET((inputs) && (outputs), ACLNN_ERR_PARAM_INVALID)
#define L2_DFX_PHASE_1_WITHOUT_CACHE L2_DFX_PHASE_1
#define L2_DFX_PHASE_2(name)
#define L0_DFX(...)

#define OP_CHECK(condition, log, action) OP_CHECK_IF(!(condition), log, action)
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, )
#define CHECK_RET(condition, result) OP_CHECK(condition, , return result)
#define CHECK_COND(condition, result, ...) OP_CHECK(condition, OP_LOGE(result, __VA_ARGS__), return result)
#define RET_IF_NOT_SUCCESS(call) CHECK_RET_CODE(call, "%s has failed", #call)
#define CHECK_RET_CODE(call, ...)                                           \
  do {                                                                      \
    const aclnnStatus asctwinStatus = (call);                               \
    CHECK_COND(asctwinStatus == ACLNN_SUCCESS, asctwinStatus, __VA_ARGS__); \
  } while (false)

// Layers do not always put a semicolon after the macros below.
#define ASCTWIN_UNLESS(condition, action, ...) \
  if (!(condition)) {                          \
    OP_LOGE(0, __VA_ARGS__);                   \
    action;                                    \
  }
#define ASCTWIN_TEXT(value) op::ToString(value).GetString()
#define ASCTWIN_RANK(tensor) static_cast<int64_t>((tensor)->GetViewShape().GetDimNum())
#define ASCTWIN_REQUIRE_RANK(tensor, comparison, words, rank, action)                                    \
  ASCTWIN_UNLESS(ASCTWIN_RANK(tensor) comparison static_cast<int64_t>(rank), action,                     \
                 "the rank of %s must be " words "%ld, but is %ld", #tensor, static_cast<int64_t>(rank), \
                 ASCTWIN_RANK(tensor))

#define OP_CHECK_NULL(pointer, action) ASCTWIN_UNLESS((pointer) != nullptr, action, "%s must not be null", #pointer)
#define OP_CHECK_NOTNULL(pointer) OP_CHECK_NULL(pointer, return ACLNN_ERR_PARAM_NULLPTR)
#define OP_CHECK_COMM_INPUT(workspaceSize, executor) OP_CHECK_NOTNULL(workspaceSize) OP_CHECK_NOTNULL(executor)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(failed, action, ...) ASCTWIN_UNLESS(!(failed), action, __VA_ARGS__)
#define OP_CHECK_INFERSHAPE(failed, action, ...) ASCTWIN_UNLESS(!(failed), action, __VA_ARGS__)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, types, action)                                                              \
  ASCTWIN_UNLESS(op::CheckType((tensor)->GetDataType(), types), action, "the type of %s must be one of %s, but is %s", \
                 #tensor, ASCTWIN_TEXT(types), ASCTWIN_TEXT((tensor)->GetDataType()))
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, type, action)                                                       \
  ASCTWIN_UNLESS((tensor)->GetDataType() == (type), action, "the type of %s must be %s, but is %s", #tensor, \
                 ASCTWIN_TEXT(type), ASCTWIN_TEXT((tensor)->GetDataType()))
#define OP_CHECK_DTYPE_NOT_SAME(a, b, action)                                                                         \
  ASCTWIN_UNLESS((a)->GetDataType() == (b)->GetDataType(), action, "%s and %s must have one type, but are %s and %s", \
                 #a, #b, ASCTWIN_TEXT((a)->GetDataType()), ASCTWIN_TEXT((b)->GetDataType()))
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, action) \
  ASCTWIN_UNLESS(op::CanCast(from, to), action, "%s cannot be cast to %s", ASCTWIN_TEXT(from), ASCTWIN_TEXT(to))

#define OP_CHECK_WRONG_DIMENSION(tensor, rank, action) ASCTWIN_REQUIRE_RANK(tensor, ==, "", rank, action)
#define OP_CHECK_MAX_DIM(tensor, rank, action) ASCTWIN_REQUIRE_RANK(tensor, <=, "at most ", rank, action)
#define OP_CHECK_MIN_DIM(tensor, rank, action) ASCTWIN_REQUIRE_RANK(tensor, >=, "at least ", rank, action)
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, action)                                      \
  ASCTWIN_UNLESS((tensor)->GetViewShape() == (shape), action, "the shape of %s must be %s, but is %s", #tensor, \
                 ASCTWIN_TEXT(shape), ASCTWIN_TEXT((tensor)->GetViewShape()))
#define OP_CHECK_SHAPE_NOT_EQUAL(a, b, action)                                                                  \
  ASCTWIN_UNLESS((a)->GetViewShape() == (b)->GetViewShape(), action,                                            \
                 "%s and %s must have one shape, but are %s and %s", #a, #b, ASCTWIN_TEXT((a)->GetViewShape()), \
                 ASCTWIN_TEXT((b)->GetViewShape()))
#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, action)                           \
  ASCTWIN_UNLESS(op::CheckBroadcastShape((tensor)->GetViewShape(), shape), action,     \
                 "%s must broadcast with %s, but is %s", #tensor, ASCTWIN_TEXT(shape), \
                 ASCTWIN_TEXT((tensor)->GetViewShape()))
#define OP_CHECK_BROADCAST(a, b, action) OP_CHECK_BROADCAST_WITH_SHAPE(a, (b)->GetViewShape(), action)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(a, b, result, action) \
  OP_CHECK_BROADCAST(a, b, action)                               \
  op::BroadcastInferShape((a)->GetViewShape(), (b)->GetViewShape(), result);
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(a, b, action)                                                                 \
  ASCTWIN_UNLESS((a)->Size() == (b)->Size(), action, "%s and %s must be equally long, but have %lu and %lu tensors", \
                 #a, #b, (a)->Size(), (b)->Size())
