// Copies its argument's number of bytes too many into pinned memory, and says whether the next allocation has changed.
#include <algorithm>
#include <cstdio>
#include <string>

#include "acl/acl.h"

int main(int, char** arguments) {
  constexpr size_t kBytes = 2048;
  const size_t bytes = kBytes + std::stoul(arguments[1]);
  void* device = nullptr;
  void* pinned[2] = {};
  aclrtSetDevice(0);
  aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(device, bytes, 1, bytes);
  for (void*& each : pinned) aclrtMallocHost(&each, kBytes);
  char* const neighbour = static_cast<char*>(pinned[1]);
  std::fill_n(neighbour, kBytes, 2);
  const aclError code = aclrtMemcpy(pinned[0], bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d %s\n", code, std::count(neighbour, neighbour + kBytes, 2) == kBytes ? "kept" : "changed");
  for (void* each : pinned) aclrtFreeHost(each);
}
