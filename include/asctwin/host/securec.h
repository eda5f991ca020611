/* The bounds-checked memory functions that host code uses. */
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef int errno_t;
#define EOK 0

static inline errno_t memset_s(void* dst, size_t room, int value, size_t bytes) {
  if (dst == NULL) return EINVAL;
  memset(dst, value, bytes <= room ? bytes : room);
  return bytes <= room ? EOK : ERANGE;
}

static inline errno_t memmove_s(void* dst, size_t room, const void* src, size_t bytes) {
  if (dst == NULL || src == NULL) return EINVAL;
  if (bytes > room) return ERANGE;
  memmove(dst, src, bytes);
  return EOK;
}

static inline errno_t memcpy_s(void* dst, size_t room, const void* src, size_t bytes) {
  return memmove_s(dst, room, src, bytes);
}

static inline errno_t strcpy_s(char* dst, size_t room, const char* src) {
  return src == NULL ? EINVAL : memmove_s(dst, room, src, strlen(src) + 1);
}

static inline errno_t strcat_s(char* dst, size_t room, const char* src) {
  if (dst == NULL || memchr(dst, 0, room) == NULL) return EINVAL;
  return strcpy_s(dst + strlen(dst), room - strlen(dst), src);
}

/* These write at most `most` characters, and give -1 if that cut the text short. */
static inline int vsnprintf_s(char* dst, size_t room, size_t most, const char* format, va_list arguments) {
  const size_t limit = most < room ? most + 1 : room;
  const int length = dst == NULL || format == NULL ? -1 : vsnprintf(dst, limit, format, arguments);
  return (size_t)length < limit ? length : -1;
}

static inline int snprintf_s(char* dst, size_t room, size_t most, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(dst, room, most, format, arguments);
  va_end(arguments);
  return length;
}

#define sprintf_s(dst, room, ...) snprintf_s(dst, room, room, __VA_ARGS__)
