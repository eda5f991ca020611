// The functions on which repositories build log macros of their own. They feed the same log as OP_LOGE and its kin.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <vector>

#define DLOG_DEBUG 0x0
#define DLOG_INFO 0x1
#define DLOG_WARN 0x2
#define DLOG_ERROR 0x3
#define DLOG_NULL 0x4

// The module that operators log as. All modules have one level here.
enum { OP = 63 };
#define OP_MODULE_ID 63

extern "C" {
// Both give 1 if the level is logged.
int32_t CheckLogLevel(int32_t module, int32_t level);
int32_t AlogCheckDebugLevel(uint32_t module, int32_t level);
int32_t dlog_getlevel(int32_t module, int32_t* eventsAreOn);
void DlogVaList(int32_t module, int32_t level, const char* format, va_list values);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
int32_t AlogRecord(uint32_t module, uint32_t type, int32_t level, const char* format, ...);
}

namespace error_message {

constexpr size_t LIMIT_PER_MSG = 1024;
int32_t ReportInnerErrMsg(const char* file, const char* function, uint32_t line, const char* code, const char* format,
                          ...);
int32_t ReportUserDefinedErrMsg(const char* code, const char* format, ...);
// The vendor's texts for these codes are not here, so the log gets the code and the values by name.
int32_t ReportPredefinedErrMsg(const char* code, const std::vector<const char*>& names = {},
                               const std::vector<const char*>& values = {});

}  // namespace error_message

namespace ge {
using error_message::ReportInnerErrMsg, error_message::ReportPredefinedErrMsg, error_message::ReportUserDefinedErrMsg;
}  // namespace ge

#define REPORT_USER_DEFINED_ERR_MSG(...) (void)::error_message::ReportUserDefinedErrMsg(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::error_message::ReportPredefinedErrMsg(__VA_ARGS__)
#ifndef REPORT_INNER_ERR_MSG
#define REPORT_INNER_ERR_MSG(...) (void)::error_message::ReportInnerErrMsg(__FILE__, __func__, __LINE__, __VA_ARGS__)
#endif
