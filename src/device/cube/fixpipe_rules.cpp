// The ranges of Fixpipe's parameters, and the features that it cannot combine.
#include <bit>
#include <cmath>

#include "asctwin/abi/fixpipe.h"
#include "device/core/core.h"

namespace asctwin {
namespace {

using AscendC::CO2Layout;

void CheckSizesOfStore(const Core& core, const FixpipeCall& call) {
  const bool isNz = call.layout == CO2Layout::NZ;
  const int64_t strip = call.splitsChannels ? kFractalRows / 2 : kFractalRows;
  const int64_t line = call.layout == CO2Layout::ROW_MAJOR ? call.columns : call.rows;
  const int64_t lines = call.layout == CO2Layout::ROW_MAJOR ? call.rows : call.columns;
  const bool isWhole = call.halves == 0;
  core.Check(call.api, {Limit{"nSize", call.columns, 0, 4095}.MultipleOf(call.halves == 2 ? 2 * kFractalRows
                                                                         : isNz           ? strip
                                                                                          : 1),
                        Limit{"mSize", call.rows}.MultipleOf(call.halves == 1 ? 2 : 1),
                        {"dstStride", call.dstStride, 1},
                        Limit{"dstStride, so that rows do not overlap,", call.dstStride, line}.OnlyWarns().If(
                            !isNz && isWhole && lines > 1 && call.dstStride != 0),
                        Limit{"srcNdStride", call.srcMatrixStride / kFractalRows, 1, 512}.If(
                            call.matrices > 1 && !core.Arch().hasExtendedFixpipe),
                        Limit{"dstNdStride", call.dstMatrixStride, 1}.If(call.matrices > 1),
                        Limit{"a unitFlag that is not 0", call.unitFlag, 2, 3}.If(call.unitFlag != 0),
                        {"dualDstCtl", call.halves, 0, 2}});
}

// Null if the call breaks none.
const char* BrokenRuleOfStore(const Core& core, const FixpipeCall& call, const Place& dst, ElementType type) {
  const bool isNz = call.layout == CO2Layout::NZ;
  if (call.splitsChannels && (type != ElementType::Float32 || !isNz))
    return "channels can only be split for a float result in the NZ format";
  if (call.halves != 0 && (call.layout == CO2Layout::COLUMN_MAJOR || call.mode >= DEQF16 || call.relu))
    return "dualDstCtl cannot be combined with quantisation, ReLU or a column-major result";
  if (call.unitFlag != 0 && call.srcRowStride != 1) return "unitFlag needs a srcNzC0Stride of 1";
  const bool goesToL1 = dst.space == Space::Local && dst.memory != OnChip::UB;
  if (goesToL1 && !core.Arch().hasExtendedFixpipe && (!isNz || call.mode == NoQuant))
    return "on this chip, a result in L1 must have the NZ format, and a quantPre other than NoQuant";
  return nullptr;
}

}  // namespace

void CheckFixpipe(const FixpipeCall& call, const Place& dst, ElementType type, const Requantization& conversion) {
  const Core& core = EnterWithStripsWaiting();
  if (!core.Wants(kBrokenRules) || !core.role.isAic || call.rows == 0 || call.columns == 0 || call.matrices == 0)
    return;
  CheckSizesOfStore(core, call);
  if (const char* rule = BrokenRuleOfStore(core, call, dst, type))
    core.Notice(FaultKind::BadArgument, "{}: {}", call.api, rule);
  const auto scale = std::bit_cast<float>(static_cast<uint32_t>(conversion.word));
  if (conversion.kind == Requantization::Kind::Word && scale != 0 && !std::isnormal(scale))
    core.Notice(FaultKind::BadArgument, "{}: the scale must be finite and not subnormal, but is {}", call.api, scale);
  const uintptr_t past = reinterpret_cast<uintptr_t>(dst.address) % kBlockBytes;
  if (dst.space == Space::Global && call.layout == CO2Layout::NZ && past != 0) {
    core.Notice(FaultKind::Misaligned, "{}: a result in the NZ format must be aligned to {} bytes, but is {} past that",
                call.api, kBlockBytes, past);
  }
}

}  // namespace asctwin
