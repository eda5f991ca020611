// Stretch takes its input with the gaps, and its tiling reads their size.
#include "../tensors.h"
#include "aclnn_stretch.h"

CASE(every_third) {
  const DeviceArray<float> x(Floats{0, 1, 2, 3, 4, 5, 6, 7});
  const DeviceArray<float> y(Floats(3));
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  OK(aclnnStretchGetWorkspaceSize(View(x, {3}, {3}, 1), View(y, {3}), &bytes, &executor));
  OK(aclnnStretch(nullptr, bytes, executor, nullptr));
  EXPECT(y.Read() == Floats{3, 12, 21});
}

int main() { return RunCase("every_third"); }
