// What the host code of every operator of the library shares.
#pragma once

#include "op_common/op_host/util/math_util.h"
#include "op_kernel/split.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

// Refuses the call with a reason. Tiling is where arguments are checked, since aclnn and graphs both pass through it.
#define REQUIRE(condition, ...) OP_CHECK_IF(!(condition), OP_LOGE(context, __VA_ARGS__), return ge::GRAPH_FAILED)

namespace library {

using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;
using Ops::Base::FloorAlign;
using Ops::Base::ToString;

constexpr size_t kMaxRank = 8;

inline const gert::Shape& InputShape(const gert::TilingContext* context, size_t index) {
  return context->GetInputShape(index)->GetStorageShape();
}

inline const gert::Shape& OutputShape(const gert::TilingContext* context, size_t index) {
  return context->GetOutputShape(index)->GetStorageShape();
}

// Empty tensors are tiled too, so that their shapes and attributes are checked.
inline void Serve(ops::OpAICoreDef& core, ge::graphStatus (*tiling)(gert::TilingContext*),
                  std::initializer_list<const char*> chips = {"ascend910b", "ascend910_93", "ascend950"}) {
  core.SetTiling(tiling).LaunchWithZeroEleOutputTensors(true);
  for (const char* chip : chips) core.AddConfig(chip);
}

// Gives each core a share of `count` elements, and sets the number of cores.
inline Split SplitOverCores(gert::TilingContext* context, uint64_t count, uint32_t ubBytesPerElement) {
  // Whole repeats of any type, and enough of them to be worth starting a core for.
  constexpr uint64_t kUnit = 256;
  constexpr uint64_t kLeastPerCore = 4096;
  // Longer tiles gain little, and leave a short share nothing to overlap its copies with.
  constexpr uint64_t kMostPerTile = 4096;
  // On the 910B, Select overwrites the top of the UB.
  constexpr uint64_t kSelectBytes = 8 << 10;

  const uint64_t even = CeilAlign(CeilDiv<uint64_t>(count, Ops::Base::GetAivCoreNum(context)), kUnit);
  const uint64_t perCore = std::max(even, kLeastPerCore);
  const uint64_t fitting =
      FloorAlign<uint64_t>((Ops::Base::GetUbSize(context) - kSelectBytes) / ubBytesPerElement, kUnit);
  context->SetBlockDim(std::max<uint64_t>(CeilDiv(count, perCore), 1));
  context->GetWorkspaceSizes(1)[0] = 0;
  return {count, perCore, static_cast<uint32_t>(std::min({perCore, fitting, kMostPerTile}))};
}

}  // namespace library
