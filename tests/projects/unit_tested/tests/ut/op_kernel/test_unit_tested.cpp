// The disabled tests go wrong on purpose.
#include <gtest/gtest.h>

#include <fstream>

#include "tikicpulib.h"

extern "C" __global__ __aicore__ void unit_tested(GM_ADDR x, GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling);

namespace {

constexpr uint32_t kCores = 4;
constexpr uint32_t kPerCore = 256;
constexpr uint32_t kCount = kCores * kPerCore;

// Gives y, for x = 0, 1, 2 and so on.
std::vector<float> Launch(uint64_t key, float step, uint32_t roomInY = kCount) {
  struct Tiling {
    uint32_t perCore;
    float step;
  };
  auto* x = static_cast<float*>(AscendC::GmAlloc(kCount * sizeof(float)));
  auto* y = static_cast<float*>(AscendC::GmAlloc(roomInY * sizeof(float)));
  auto* tiling = new (AscendC::GmAlloc(sizeof(Tiling))) Tiling{kPerCore, step};
  for (uint32_t i = 0; i < kCount; ++i) x[i] = static_cast<float>(i);
  ICPU_SET_TILING_KEY(key);
  ICPU_RUN_KF(unit_tested, kCores, (GM_ADDR)x, nullptr, (GM_ADDR)y, nullptr, (GM_ADDR)tiling);
  std::vector<float> result(y, y + roomInY);
  for (void* memory : std::initializer_list<void*>{x, y, tiling}) AscendC::GmFree(memory);
  return result;
}

TEST(Kernel, FollowsTheKey) {
  AscendC::SetKernelMode(KernelMode::MIX_MODE);
  const std::vector<float> sums = Launch(1, 3);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  const std::vector<float> products = Launch(2, 3), untouched = Launch(4, 3);
  for (uint32_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(sums[i], i + 3);
    ASSERT_EQ(products[i], i * 3);
    ASSERT_EQ(untouched[i], 0);
  }
}

TEST(Kernel, RefusesMisuse) {
  int onTheHost = 0;
  EXPECT_THROW(AscendC::GmFree(&onTheHost), std::runtime_error);
}

TEST(Data, IsFoundFromTheBuildFolder) {
  float step = 0;
  std::ifstream("../../../../tests/ut/op_kernel/data/step.txt") >> step;
  EXPECT_EQ(Launch(1, step)[1], 3.5F);
  EXPECT_TRUE(std::ofstream("output.bin").good());
}

TEST(Kernel, DISABLED_Overruns) { EXPECT_EQ(Launch(1, 3, kCount / 2)[1], 4); }
TEST(Kernel, DISABLED_Traps) { Launch(3, 0); }

}  // namespace
