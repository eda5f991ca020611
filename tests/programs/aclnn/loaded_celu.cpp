// Loads a package's library, and prints what its hand-written aclnnCelu makes of -1 and 2 with alpha = 2.
#include <dlfcn.h>

#include "../tensors.h"

int main(int /*argc*/, char** argv) {
  OK(aclInit(nullptr));
  OK(aclrtSetDevice(0));
  void* library = dlopen(argv[1], RTLD_NOW);
  EXPECT(library != nullptr);
  const auto prepare =
      reinterpret_cast<aclnnStatus (*)(aclTensor*, aclScalar*, aclTensor*, uint64_t*, aclOpExecutor**)>(
          dlsym(library, "aclnnCeluGetWorkspaceSize"));
  const auto run =
      reinterpret_cast<aclnnStatus (*)(void*, uint64_t, aclOpExecutor*, aclrtStream)>(dlsym(library, "aclnnCelu"));
  const DeviceArray<float> x({-1, 2}), y({0, 0});
  float alpha = 2;
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  OK(prepare(View(x, {2}), aclCreateScalar(&alpha, ACL_FLOAT), View(y, {2}), &bytes, &executor));
  OK(run(nullptr, bytes, executor, nullptr));
  OK(aclrtSynchronizeStream(nullptr));
  for (const float value : y.Read()) std::printf("%g\n", value);
}
