// Loads each package's library in turn, and prints what its aclnnScale makes of 1 with alpha = 3.
#include <dlfcn.h>

#include "../tensors.h"

int main(int argc, char** argv) {
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  for (int i = 1; i < argc; ++i) {
    void* library = dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL);
    EXPECT(library != nullptr);
    const auto prepare = reinterpret_cast<aclnnStatus (*)(aclTensor*, double, aclTensor*, uint64_t*, aclOpExecutor**)>(
        dlsym(library, "aclnnScaleGetWorkspaceSize"));
    const auto run =
        reinterpret_cast<aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream)>(dlsym(library, "aclnnScale"));
    const DeviceArray<float> x({1}), y({0});
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    OK(prepare(View(x, {1}), 3, View(y, {1}), &bytes, &executor));
    OK(run(nullptr, bytes, executor, nullptr));
    std::printf("%g\n", y.Read()[0]);
  }
}
