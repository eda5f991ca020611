#include "asctwin/host/log_functions.h"

#include <fmt/format.h>

#include <cstdio>

#include "asctwin/host/log.h"

namespace {

void LogVariadic(int32_t level, const char* where, int line, const char* format, va_list values) {
  if (CheckLogLevel(OP, level) == 0) return;
  // The vendor's log cuts a line at this length too.
  char text[error_message::LIMIT_PER_MSG];
  std::vsnprintf(text, sizeof text, format != nullptr ? format : "", values);
  asctwin::LogFormatted(static_cast<asctwin::LogLevel>(level), where, line, "%s", static_cast<const char*>(text));
}

}  // namespace

#define LOG_ARGUMENTS(level, where, line)          \
  va_list values;                                  \
  va_start(values, format);                        \
  LogVariadic(level, where, line, format, values); \
  va_end(values)

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  return level >= DLOG_DEBUG && level <= DLOG_ERROR && asctwin::IsLogged(static_cast<asctwin::LogLevel>(level)) ? 1 : 0;
}

int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) { return CheckLogLevel(OP, level); }

int32_t dlog_getlevel(int32_t module, int32_t* eventsAreOn) {
  if (eventsAreOn != nullptr) *eventsAreOn = 0;
  int32_t level = DLOG_DEBUG;
  while (CheckLogLevel(module, level) == 0) ++level;
  return level;
}

void DlogVaList(int32_t /*module*/, int32_t level, const char* format, va_list values) {
  LogVariadic(level, "the log", 0, format, values);
}

void DlogRecord(int32_t /*module*/, int32_t level, const char* format, ...) { LOG_ARGUMENTS(level, "the log", 0); }

int32_t AlogRecord(uint32_t /*module*/, uint32_t /*type*/, int32_t level, const char* format, ...) {
  LOG_ARGUMENTS(level, "the log", 0);
  return 0;
}

namespace error_message {

int32_t ReportInnerErrMsg(const char* file, const char* /*function*/, uint32_t line, const char* /*code*/,
                          const char* format, ...) {
  LOG_ARGUMENTS(DLOG_ERROR, file, static_cast<int>(line));
  return 0;
}

int32_t ReportUserDefinedErrMsg(const char* code, const char* format, ...) {
  LOG_ARGUMENTS(DLOG_ERROR, code, 0);
  return 0;
}

int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& names,
                               const std::vector<const char*>& values) {
  using Ops::Base::GetSafeStr;
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), values.size()); ++i)
    text += fmt::format("{}{} is {}", i == 0 ? "" : ", ", GetSafeStr(names[i]), GetSafeStr(values[i]));
  asctwin::LogFormatted(asctwin::LogLevel::Error, GetSafeStr(code), 0, "%s", text);
  return 0;
}

}  // namespace error_message

#undef LOG_ARGUMENTS

// Each line has been written whole already.
extern "C" void DlogFlush() {}
