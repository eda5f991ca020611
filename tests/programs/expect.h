// What the test programs share. Each has named cases, and runs the one that its argument names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"

#define EXPECT(...) Expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == 0)
#define CASE(name)                                                     \
  static void name();                                                  \
  static const bool name##Listed = (Cases()[#name] = name) != nullptr; \
  static void name()

inline std::string RecentError() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "";
}

inline bool RecentErrorHas(const char* text) { return RecentError().find(text) != std::string::npos; }

inline void Expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: expected %s\n%s\n", file, line, text, RecentError().c_str());
  std::exit(1);
}

inline std::map<std::string, void (*)()>& Cases() {
  static std::map<std::string, void (*)()> cases;
  return cases;
}

inline int RunCase(const char* name) {
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  Cases().at(name)();
  std::printf("%s passed\n", name);
  return 0;
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    OK(aclrtMalloc(&address_, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMemcpy(address_, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~DeviceArray() { OK(aclrtFree(address_)); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  uint8_t* Address() const { return static_cast<uint8_t*>(address_); }

  std::vector<T> Read() const {
    OK(aclrtSynchronizeDevice());
    std::vector<T> values(count_);
    OK(aclrtMemcpy(values.data(), Bytes(), address_, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  size_t Bytes() const { return count_ * sizeof(T); }

  void* address_ = nullptr;
  size_t count_;
};

using Floats = std::vector<float>;
