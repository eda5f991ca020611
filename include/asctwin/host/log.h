// The log macros of host code. Errors become the reason that a failed call gives. The other levels are printed when
// ASCEND_GLOBAL_LOG_LEVEL is at or below theirs: 0 debug, 1 info, 2 warning.
#pragma once

// Host code counts on these coming with the log.
// Host code counts on this coming with the logging macros.
#include <unistd.h>

#include <cinttypes>
#include <sstream>

#include "asctwin/abi/print.h"
#include "asctwin/host/contexts.h"
#include "asctwin/host/log_functions.h"
#include "asctwin/host/securec.h"

namespace asctwin {

enum class LogLevel { Debug, Info, Warning, Error };

bool IsLogged(LogLevel level);
void Log(LogLevel level, const char* file, int line, const PrintCall& call);

template <class... Values>
void LogFormatted(LogLevel level, const char* file, int line, const std::string& format, const Values&... values) {
  const PrintArgument arguments[] = {Printable(values)..., {}};
  Log(level, file, line, {format.c_str(), arguments, sizeof...(Values)});
}

// Lets a macro pass on a list of arguments that may be empty.
struct LogLine {
  template <class... Values>
  void operator()(const std::string& format = "", const Values&... values) const {
    LogFormatted(level, file, line, format, values...);
  }

  LogLevel level;
  const char* file;
  int line;
};

template <class Value>
std::string ToText(const Value& value) {
  if constexpr (std::is_convertible_v<Value, std::string>)
    return value;
  else
    return std::to_string(value);
}

}  // namespace asctwin

#define OPBASE_API __attribute__((visibility("default")))

namespace Ops::Base {

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

inline const char* GetSafeStr(const char* text) { return text != nullptr ? text : "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const char* name) { return GetSafeStr(name); }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
  return GetSafeStr(context != nullptr ? context->GetNodeName() : nullptr);
}

}  // namespace Ops::Base

// The first argument of each macro names the operator, which the framework knows anyway.
#define ASCTWIN_LOG(level, ...)                                                          \
  (::asctwin::IsLogged(::asctwin::LogLevel::level)                                       \
       ? ::asctwin::LogLine{::asctwin::LogLevel::level, __FILE__, __LINE__}(__VA_ARGS__) \
       : void())
#define OP_LOGD(who, ...) ASCTWIN_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(who, ...) ASCTWIN_LOG(Info, __VA_ARGS__)
#define OP_LOGW(who, ...) ASCTWIN_LOG(Warning, __VA_ARGS__)
#define OP_LOGE(who, ...) ASCTWIN_LOG(Error, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE
#define OP_EVENT OP_LOGI
#undef REPORT_INNER_ERR_MSG
#define REPORT_INNER_ERR_MSG OP_LOGE
#define OpLogSub(module, level, who, ...)                                                             \
  (CheckLogLevel(module, level) == 1                                                                  \
       ? ::asctwin::LogLine{static_cast<::asctwin::LogLevel>(level), __FILE__, __LINE__}(__VA_ARGS__) \
       : void())
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGE OP_LOGE

#define OP_CHECK_IF(condition, log, action) \
  do {                                      \
    if (condition) {                        \
      log;                                  \
      action;                               \
    }                                       \
  } while (false)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

#define ASCTWIN_EXPECTED(what, name, got, wanted)                                                                 \
  ASCTWIN_LOG(Error, "the " what " of %s is %s, but must be %s", ::asctwin::ToText(name), ::asctwin::ToText(got), \
              ::asctwin::ToText(wanted))
#define ASCTWIN_BECAUSE(what, name, got, reason)                                                      \
  ASCTWIN_LOG(Error, "the " what " of %s is %s: %s", ::asctwin::ToText(name), ::asctwin::ToText(got), \
              ::asctwin::ToText(reason))

#define OP_LOGE_FOR_INVALID_DTYPE(who, ...) ASCTWIN_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(who, ...) ASCTWIN_BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(who, ...) ASCTWIN_BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(who, ...) ASCTWIN_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(who, ...) ASCTWIN_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(who, ...) ASCTWIN_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(who, ...) ASCTWIN_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(who, ...) ASCTWIN_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(who, ...) ASCTWIN_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(who, ...) ASCTWIN_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(who, ...) ASCTWIN_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(who, ...) ASCTWIN_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(who, ...) ASCTWIN_EXPECTED("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(who, ...) ASCTWIN_BECAUSE("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(who, ...) ASCTWIN_BECAUSE("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(who, ...) ASCTWIN_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(who, ...) ASCTWIN_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(who, ...) ASCTWIN_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, file, ...) ASCTWIN_BECAUSE("setting", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(who, file, ...) ASCTWIN_EXPECTED("setting", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(who, file, ...) ASCTWIN_BECAUSE("setting", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) OP_LOGE(node, "the node %s is not valid: %s", node, reason)
#define OP_LOGE_FOR_FILE_PATH(who, path, reason) OP_LOGE(who, "the path %s is not valid: %s", path, reason)
#define OP_LOGE_FOR_FILE_OPEN(who, path, reason) OP_LOGE(who, "cannot open %s: %s", path, reason)
#define OP_LOGE_FOR_FILE_PARSE(who, path, reason) OP_LOGE(who, "cannot parse %s: %s", path, reason)
#define OP_LOGE_FOR_INVALID_LISTSIZE(who, ...) ASCTWIN_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(who, ...) ASCTWIN_BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(who, ...) ASCTWIN_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(who, ...) ASCTWIN_EXPECTED("tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(who, ...) ASCTWIN_BECAUSE("tensor count", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(who, ...) ASCTWIN_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(who, ...) ASCTWIN_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(who, ...) ASCTWIN_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(who, ...) ASCTWIN_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(who, ...) ASCTWIN_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(who, ...) ASCTWIN_EXPECTED("element count", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, name) OP_LOGE(who, "%s is missing", name)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, name, reason) OP_LOGE(who, "%s is not valid: %s", name, reason)
