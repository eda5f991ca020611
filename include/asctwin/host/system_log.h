// The toolkit's own log. Its short names only come with its own headers, since operators use them for other things.
#pragma once

#include "asctwin/host/log_functions.h"

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN, DLOG_TYPE_MAX };
enum {
  SLOG = 0,
  HCCL = 3,
  RUNTIME = 7,
  APP = 33,
  AICPU = 36,
  FE = 39,
  GE = 45,
  ASCENDCL = 48,
  TBE = 57,
  ASCENDCKERNEL = 69
};

#define MSG_LENGTH 1024
#define DEBUG_LOG_MASK 0x00010000U
#define SECURITY_LOG_MASK 0x00100000U
#define RUN_LOG_MASK 0x01000000U
#define STDOUT_LOG_MASK 0x10000000U

#define Dlog(module, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define DlogSub(module, part, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define dlog_debug(module, ...) Dlog(module, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(module, ...) Dlog(module, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(module, ...) Dlog(module, DLOG_WARN, __VA_ARGS__)
#define dlog_error(module, ...) Dlog(module, DLOG_ERROR, __VA_ARGS__)

extern "C" void DlogFlush();
