// The runtime API, used well and badly. The codes are spelled as numbers, since programs compare them so.
#include <thread>

#include "../expect.h"

CASE(start_and_end) {
  EXPECT(aclInit(nullptr) == 100002);
  OK(aclrtResetDevice(0));
  aclrtStream stream;
  EXPECT(aclrtCreateStream(&stream) == 107002 && RecentErrorHas("aclrtSetDevice"));
  OK(aclFinalize());
  EXPECT(aclFinalize() == 100037);
}

CASE(devices) {
  uint32_t count = 0;
  int32_t device = -1;
  int64_t cores = 0;
  OK(aclrtGetDeviceCount(&count));
  OK(aclrtGetDevice(&device));
  OK(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores));
  EXPECT(count == 1 && device == 0 && cores == 48 && aclrtGetSocName() == std::string("Ascend910B1"));
  EXPECT(aclrtSetDevice(1) == 107001 && aclrtSetDevice(-1) == 107001 && aclrtGetDeviceCount(nullptr) != 0);
}

CASE(options) {
  int64_t ofProcess = -1, ofContext = -1;
  OK(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 1));
  OK(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &ofProcess));
  EXPECT(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &ofContext) == 107021);
  OK(aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0));
  OK(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &ofContext));
  EXPECT(ofProcess == 1 && ofContext == 0 && aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, nullptr) != 0);
}

CASE(contexts) {
  aclrtContext primary, own, current;
  OK(aclrtGetCurrentContext(&primary));
  OK(aclrtCreateContext(&own, 0));
  OK(aclrtGetCurrentContext(&current));
  EXPECT(current == own && own != primary);
  aclrtStream stream;
  std::thread([&] {
    EXPECT(aclrtCreateStream(&stream) == 107002);
    OK(aclrtSetCurrentContext(own));
    OK(aclrtCreateStream(&stream));
  }).join();
  OK(aclrtDestroyContext(own));
  EXPECT(aclrtDestroyContext(own) != 0 && aclrtSetCurrentContext(own) != 0 && aclrtSynchronizeStream(stream) != 0);
  EXPECT(aclrtDestroyContext(primary) != 0);
}

CASE(streams) {
  aclrtStream stream, next;
  aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
  OK(aclrtCreateStream(&stream));
  OK(aclrtSynchronizeStream(stream));
  OK(aclrtStreamQuery(stream, &status));
  EXPECT(status == ACL_STREAM_STATUS_COMPLETE);
  OK(aclrtDestroyStream(stream));
  // The new stream must not bring the old handle back to life.
  OK(aclrtCreateStream(&next));
  EXPECT(aclrtDestroyStream(stream) != 0 && aclrtSynchronizeStream(stream) != 0 && aclrtDestroyStream(&status) != 0);
  OK(aclrtDestroyStream(next));
}

CASE(events) {
  aclrtStream first, second;
  aclrtEvent start, end;
  OK(aclrtCreateStream(&first));
  OK(aclrtCreateStream(&second));
  OK(aclrtCreateEvent(&start));
  OK(aclrtCreateEvent(&end));
  float milliseconds = -1;
  EXPECT(aclrtEventElapsedTime(&milliseconds, start, end) != 0);
  const DeviceArray<uint8_t> a({0, 0}), b({0, 0});
  OK(aclrtMemsetAsync(a.Address(), 2, 9, 1, first));
  OK(aclrtRecordEvent(start, first));
  OK(aclrtStreamWaitEvent(second, start));
  OK(aclrtMemcpyAsync(b.Address(), 2, a.Address(), 2, ACL_MEMCPY_DEVICE_TO_DEVICE, second));
  OK(aclrtRecordEvent(end, second));
  OK(aclrtSynchronizeEvent(end));
  OK(aclrtEventElapsedTime(&milliseconds, start, end));
  EXPECT(milliseconds >= 0 && b.Read() == std::vector<uint8_t>{9, 0});
  OK(aclrtDestroyEvent(end));
  EXPECT(aclrtDestroyEvent(end) != 0 && aclrtRecordEvent(end, first) != 0 && aclrtDestroyEvent(first) != 0);
}

static void Count(void* count) { ++*static_cast<int*>(count); }

CASE(callbacks_run_with_nobody_to_process_them) {
  aclrtStream stream;
  int count = 0;
  OK(aclrtCreateStream(&stream));
  OK(aclrtSubscribeReport(0, stream));
  OK(aclrtLaunchCallback(Count, &count, ACL_CALLBACK_NO_BLOCK, stream));
  OK(aclrtLaunchCallback(Count, &count, ACL_CALLBACK_BLOCK, nullptr));
  OK(aclrtLaunchHostFunc(nullptr, Count, &count));
  OK(aclrtSynchronizeDevice());
  EXPECT(count == 3 && aclrtLaunchCallback(nullptr, &count, ACL_CALLBACK_BLOCK, stream) != 0);
  EXPECT(aclrtSubscribeReport(1, stream) == 107011 && aclrtUnSubscribeReport(1, stream) == 107011);
  OK(aclrtUnSubscribeReport(0, stream));
  OK(aclrtDestroyStream(stream));
  EXPECT(aclrtLaunchHostFunc(stream, Count, &count) != 0 && count == 3);
}

CASE(a_subscribed_thread_hears_of_each_callback) {
  aclrtStream stream;
  int count = 0;
  OK(aclrtCreateStream(&stream));
  EXPECT(aclrtProcessReport(-1) == 107012 && aclrtProcessReport(0) == 100000);
  const pthread_t listener = pthread_self();
  OK(aclrtSubscribeReport(listener, stream));
  EXPECT(aclrtProcessReport(1) == 507012);
  std::thread launcher([&] {
    for (int i = 0; i < 2; ++i) OK(aclrtLaunchCallback(Count, &count, ACL_CALLBACK_BLOCK, stream));
    OK(aclrtUnSubscribeReport(listener, stream));
  });
  OK(aclrtProcessReport(-1));
  OK(aclrtProcessReport(-1));
  EXPECT(count == 2 && aclrtProcessReport(-1) == 107012);
  launcher.join();
}

CASE(allocations) {
  void *memory, *pinned;
  size_t before, during, after, total;
  EXPECT(aclrtMalloc(&memory, 0, ACL_MEM_MALLOC_HUGE_FIRST) != 0);
  EXPECT(aclrtMalloc(&memory, size_t{1} << 50, ACL_MEM_MALLOC_HUGE_FIRST) == 207001);
  EXPECT(aclrtMalloc(&memory, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST) == 207001);
  OK(aclrtGetMemInfo(ACL_HBM_MEM, &before, &total));
  OK(aclrtMalloc(&memory, size_t{5} << 30, ACL_MEM_MALLOC_HUGE_FIRST));
  OK(aclrtGetMemInfo(ACL_HBM_MEM, &during, &total));
  OK(aclrtMallocHost(&pinned, 1));
  EXPECT(reinterpret_cast<uintptr_t>(memory) % 64 == 0 && before - during >= size_t{5} << 30);
  EXPECT(aclrtFree(static_cast<char*>(memory) + 64) != 0 && aclrtFree(pinned) != 0 && aclrtFreeHost(memory) != 0);
  OK(aclrtFree(memory));
  OK(aclrtFreeHost(pinned));
  EXPECT(aclrtFree(memory) != 0 && aclrtFreeHost(pinned) != 0);
  OK(aclrtGetMemInfo(ACL_HBM_MEM, &after, &total));
  EXPECT(after == before);
}

CASE(copies) {
  const DeviceArray<uint8_t> memory(std::vector<uint8_t>(6));
  const uint8_t rows[] = {1, 2, 3, 4};
  OK(aclrtMemcpy2d(memory.Address(), 3, rows, 2, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT(aclrtMemcpy(memory.Address(), 3, rows, 4, ACL_MEMCPY_HOST_TO_DEVICE) == 107000);
  EXPECT(aclrtMemset(memory.Address(), 3, 0, 4) == 107000);
  EXPECT(aclrtMemcpy(nullptr, 4, rows, 4, ACL_MEMCPY_HOST_TO_DEVICE) != 0);
  EXPECT(memory.Read() == std::vector<uint8_t>{1, 2, 0, 3, 4, 0});
}

CASE(refusals_have_the_documented_codes) {
  const DeviceArray<uint8_t> memory(std::vector<uint8_t>(4));
  char host[4] = {};
  size_t bytes;
  aclrtStream stream;
  aclrtContext context;
  EXPECT(aclrtMemcpyAsync(host, 2, host + 2, 2, ACL_MEMCPY_HOST_TO_HOST, nullptr) == 207000);
  EXPECT(aclrtMemcpy2dAsync(host, 1, host + 2, 1, 1, 2, ACL_MEMCPY_HOST_TO_HOST, nullptr) == 100000);
  EXPECT(aclrtMemcpy2d(memory.Address(), 1, memory.Address() + 2, 1, 1, 2, ACL_MEMCPY_DEVICE_TO_DEVICE) == 100000);
  EXPECT(aclrtSynchronizeDeviceWithTimeout(-2) == 107000);
  std::thread([&] { EXPECT(aclrtGetMemInfo(ACL_HBM_MEM, &bytes, &bytes) == 107002); }).join();
  OK(aclrtCreateStream(&stream));
  OK(aclrtCreateContext(&context, 0));
  EXPECT(aclrtDestroyStream(stream) == 107003);
}

CASE(at_most_1024_threads_subscribe) {
  aclrtStream stream;
  for (uint64_t thread = 1; thread <= 1025; ++thread) {
    OK(aclrtCreateStream(&stream));
    EXPECT(aclrtSubscribeReport(thread, stream) == (thread <= 1024 ? 0 : 107012));
  }
}

CASE(PhysicalMemoryKeepsItsContentsBetweenMappings) {
  aclrtPhysicalMemProp properties{};
  properties.location.type = ACL_MEM_LOCATION_TYPE_DEVICE;
  size_t page = 0;
  OK(aclrtMemGetAllocationGranularity(&properties, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM, &page));
  void* first = nullptr;
  aclrtDrvMemHandle memory = nullptr;
  OK(aclrtReserveMemAddress(&first, 2 * page, 0, nullptr, 0));
  void* second = static_cast<char*>(first) + page;
  OK(aclrtMallocPhysical(&memory, page, &properties, 0));
  OK(aclrtMapMem(first, page, 0, memory, 0));
  OK(aclrtMemset(first, page, 7, page));
  EXPECT(aclrtReleaseMemAddress(first) != 0 && RecentErrorHas("still mapped"));
  OK(aclrtUnmapMem(first));
  EXPECT(aclrtMapMem(static_cast<char*>(second) + 32, page, 0, memory, 0) != 0 && RecentErrorHas("reserved"));
  OK(aclrtMapMem(second, page, 0, memory, 0));
  char read[2] = {};
  void* to[] = {read, read + 1};
  void* from[] = {second, static_cast<char*>(second) + page - 1};
  size_t sizes[] = {1, 1};
  size_t failed = 0;
  OK(aclrtMemcpyBatch(to, sizes, from, sizes, 2, nullptr, nullptr, 0, &failed));
  EXPECT(read[0] == 7 && read[1] == 7 && failed == SIZE_MAX);
  OK(aclrtUnmapMem(second));
  OK(aclrtFreePhysical(memory));
  OK(aclrtReleaseMemAddress(first));
}

CASE(CapturedTasksRunAtEachReplay) {
  aclrtStream stream = nullptr;
  aclmdlRI model = nullptr;
  int runs = 0;
  OK(aclrtCreateStream(&stream));
  EXPECT(aclmdlRICaptureEnd(stream, &model) == ACL_ERROR_RT_STREAM_NOT_CAPTURED);
  OK(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  OK(aclrtLaunchHostFunc(
      stream, [](void* count) { ++*static_cast<int*>(count); }, &runs));
  EXPECT(aclrtSynchronizeStream(stream) == ACL_ERROR_RT_STREAM_CAPTURED);
  OK(aclmdlRICaptureEnd(stream, &model));
  for (int turn = 0; turn < 3; ++turn) {
    OK(aclrtSynchronizeStream(stream));
    EXPECT(runs == turn);
    OK(aclmdlRIExecuteAsync(model, stream));
  }
  OK(aclmdlRIDestroy(model));
  OK(aclrtDestroyStream(stream));
}

int main(int, char** argv) { return RunCase(argv[1]); }
