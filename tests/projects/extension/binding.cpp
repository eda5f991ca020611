// The operators `torch.ops.demo.*`, written as for a card.
#include <torch/library.h>

#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/framework/OpCommand.h"

#if __has_include("aclrtlaunch_scale.h")
#include "aclrtlaunch_racy.h"
#include "aclrtlaunch_scale.h"
#else
extern "C" uint32_t aclrtlaunch_scale(uint32_t blocks, void* stream, void* x, void* y, const void* tiling);
extern "C" uint32_t aclrtlaunch_racy(uint32_t blocks, void* stream, void* x, void* y, const void* tiling);
#endif

namespace {

at::Tensor Scale(const at::Tensor& x, double factor, bool isRacy) {
  const c10_npu::OptionalNPUGuard guard(x.device());
  const struct {
    uint32_t count;
    float factor;
  } tiling{static_cast<uint32_t>(x.numel()), static_cast<float>(factor)};
  at::Tensor y = at::empty_like(x);
  aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  // Adapters let go of their workspace before the launch, as this does of its input.
  void* input = x.clone().data_ptr();
  at_npu::native::OpCommand::RunOpApi("scale", [&] {
    return static_cast<int>((isRacy ? aclrtlaunch_racy : aclrtlaunch_scale)(1, stream, input, y.data_ptr(), &tiling));
  });
  return y;
}

// The memory behind a tensor, as a kernel sees it.
at::Tensor Stored(const at::Tensor& x) {
  const auto& description = torch_npu::NPUBridge::GetNpuStorageImpl(x)->npu_desc_;
  return at_npu::native::from_blob(x.data_ptr(), description.storage_sizes_, x.options()).clone();
}

}  // namespace

TORCH_LIBRARY(demo, library) {
  library.def("scale(Tensor x, float factor, bool racy=False) -> Tensor");
  library.def("stored(Tensor x) -> Tensor");
}

TORCH_LIBRARY_IMPL(demo, PrivateUse1, library) {
  library.impl("scale", Scale);
  library.impl("stored", Stored);
}
