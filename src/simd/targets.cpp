#include <hwy/highway.h>

#include "simd/simd.h"

namespace asctwin::simd {

// In convert.cpp, which keeps the loops that it has found.
void ForgetConvertLoops();

std::vector<std::string> Targets() {
  static const std::vector<int64_t> available = hwy::SupportedAndGeneratedTargets();
  std::vector<std::string> names;
  names.reserve(available.size());
  for (const int64_t target : available) names.emplace_back(hwy::TargetName(target));
  return names;
}

void LimitTargets(int vectorBits) {
  if (vectorBits == 512) return;
  hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL | (vectorBits < 256 ? HWY_AVX2 : 0));
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

void UseTarget(const std::string& name) {
  hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) hwy::SetSupportedTargetsForTest(target);
  }
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  ForgetConvertLoops();
}

}  // namespace asctwin::simd
