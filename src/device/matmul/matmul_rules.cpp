#include "device/matmul/matmul_rules.h"

#include <algorithm>

#include "chip/memories.h"
#include "device/core/core.h"
#include "device/global_memory.h"

namespace asctwin {
namespace {

class MatmulRules {
 public:
  MatmulRules(Core& core, const MatmulState& state, const char* api)
      : core_(core), state_(state), tiling_(state.tiling), api_(api) {}

  void Check() const {
    CheckTile();
    if (!state_.declared.hasStaticTiling) {
      CheckSteps();
      CheckRoom();
    }
    CheckOperand("A", state_.a, state_.declared.transposesA, tiling_.M, tiling_.Ka);
    CheckOperand("B", state_.b, state_.declared.transposesB, tiling_.Kb, tiling_.N);
    CheckBias();
    CheckEnd();
  }

 private:
  void Report(FaultKind kind, Severity severity, const char* subject, const std::string& rule,
              std::string remedy) const {
    core_.Notice({.kind = kind,
                  .site = core_.site,
                  .message = fmt::format("{}: {}", api_, rule),
                  .remedy = std::move(remedy),
                  .severity = severity,
                  .subject = subject});
  }

  bool IsSparse() const { return state_.index.type != ElementType::Undefined; }

  void CheckTile() const {
    // Only where K is the inner axis of both operands does a fractal have a block's worth of it.
    const bool isInner = !state_.a.isTransposed && state_.b.isTransposed;
    const bool isPlain = state_.scalesOfA.type == ElementType::Undefined && !IsSparse();
    const int64_t depthUnit = !isPlain  ? 2 * kElementsPerScale
                              : isInner ? ElementsInBlock(state_.a.type)
                                        : kFractalRows;
    core_.Check(api_, {Limit{"the tiling's baseM", tiling_.baseM}.MultipleOf(kFractalRows),
                       Limit{"the tiling's baseN", tiling_.baseN}.MultipleOf(kFractalRows),
                       Limit{"the tiling's baseK", tiling_.baseK}.MultipleOf(depthUnit),
                       {"the tiling's isBias", tiling_.isBias, 0, 1},
                       {"the tiling's iterateOrder", tiling_.iterateOrder, 0, 1}});
  }

  void CheckSteps() const {
    // Only the MDL template steps along K.
    const auto alongK = [&](Limit limit) { return state_.declared.isMdl ? limit : limit.OnlyWarns(); };
    core_.Check(api_, {{"the tiling's stepM", tiling_.stepM, 1},
                       {"the tiling's stepN", tiling_.stepN, 1},
                       alongK({"the tiling's stepKa", tiling_.stepKa, 1}),
                       alongK({"the tiling's stepKb", tiling_.stepKb, 1}),
                       {"the tiling's depthA1", tiling_.depthA1, 1},
                       {"the tiling's depthB1", tiling_.depthB1, 1},
                       Limit{"the tiling's dbL0A", tiling_.dbL0A, 1, 2}.OnlyWarns(),
                       Limit{"the tiling's dbL0B", tiling_.dbL0B, 1, 2}.OnlyWarns(),
                       Limit{"the tiling's dbL0C", tiling_.dbL0C, 1, 2}.OnlyWarns()});
    if (!state_.declared.isMdl ||
        std::min({tiling_.stepM, tiling_.stepN, tiling_.stepKa, tiling_.stepKb, tiling_.singleCoreK}) <= 0)
      return;
    const int64_t tiles = FractalsFor(tiling_.singleCoreK, tiling_.baseK);
    const int64_t stepA = int64_t{tiling_.stepM} * tiling_.stepKa;
    const int64_t stepB = int64_t{tiling_.stepN} * tiling_.stepKb;
    core_.Check(
        api_,
        {Limit{"stepM, where stepKa does not cover K,", tiling_.stepM, 1, 1}.OnlyWarns().If(tiles > tiling_.stepKa),
         Limit{"stepN, where stepKb does not cover K,", tiling_.stepN, 1, 1}.OnlyWarns().If(tiles > tiling_.stepKb),
         Limit{"depthA1, which holds one or two steps,", tiling_.depthA1, stepA, 2 * stepA}
             .MultipleOf(stepA)
             .OnlyWarns(),
         Limit{"depthB1, which holds one or two steps,", tiling_.depthB1, stepB, 2 * stepB}
             .MultipleOf(stepB)
             .OnlyWarns()});
  }

  void RequireRoom(OnChip memory, int64_t bytes, const char* what, const char* remedy) const {
    if (const uint32_t size = SizeOf(memory, core_.Arch()); bytes > size) {
      Report(FaultKind::LocalMemoryFull, Severity::Error, what,
             fmt::format("{} take {} bytes, but the {} has {}", what, bytes, NameOf(memory), size), remedy);
    }
  }

  void CheckRoom() const {
    const int64_t tileA = int64_t{tiling_.baseM} * tiling_.baseK * BitsOf(state_.a.type) / 8;
    const int64_t tileB = int64_t{tiling_.baseK} * tiling_.baseN * BitsOf(state_.b.type) / (IsSparse() ? 16 : 8);
    const int64_t rowOfSums = int64_t{tiling_.baseN} * 4;
    RequireRoom(OnChip::L0A, tileA * tiling_.dbL0A, "the dbL0A tiles of A", "set dbL0A to 1, or halve baseK");
    RequireRoom(OnChip::L0B, tileB * tiling_.dbL0B, "the dbL0B tiles of B", "set dbL0B to 1, or halve baseK");
    RequireRoom(OnChip::L0C, rowOfSums * tiling_.baseM * tiling_.dbL0C, "the dbL0C tiles of C", "set dbL0C to 1");
    // An operand that the kernel has put into L1 itself is not loaded again.
    const auto cached = [](const MatmulOperand& operand, int64_t bytes) {
      return operand.place.space == Space::Global || operand.place.memory == OnChip::UB ? bytes : 0;
    };
    const int64_t bias = state_.bias.isSet ? int64_t{tiling_.baseN} * BitsOf(state_.bias.type) / 8 : 0;
    RequireRoom(OnChip::L1,
                cached(state_.a, tileA * tiling_.depthA1) + cached(state_.b, tileB * tiling_.depthB1) + bias,
                "the depthA1 tiles of A, the depthB1 tiles of B and any bias", "lower the depths and the steps");
  }

  void CheckOperand(const char* name, const MatmulOperand& operand, bool mayTranspose, int64_t rows,
                    int64_t columns) const {
    if (!operand.isSet || operand.format != MatmulOperand::Format::RowMajor) return;
    // A transposed tile of other sizes takes a different amount of L1.
    if (mayTranspose && !operand.isTransposed && BitsOf(operand.type) != 16) {
      Report(FaultKind::BadArgument, Severity::Warning, name,
             fmt::format("the MatmulType of {} has isTrans, but SetTensor{} does not transpose it; only half and "
                         "bfloat16_t may differ",
                         name, name),
             "give isTrans the same value in the type, the call and the tiling");
    }
    const int64_t step = operand.isTransposed ? rows : columns;
    if (step > UINT16_MAX && operand.place.space == Space::Global && !state_.declared.checksLongRows &&
        !core_.Arch().loadsLongRows) {
      Report(
          FaultKind::BadArgument, Severity::Error, name,
          fmt::format("the rows of {} may have at most {} elements on this chip, but have {}", name, UINT16_MAX, step),
          "turn on intrinsicsCheck in the MatmulConfig");
    }
  }

  void CheckBias() const {
    if (!state_.bias.isSet) return;
    if (tiling_.isBias == 0) {
      Report(FaultKind::BadArgument, Severity::Error, "bias", "SetBias needs isBias = 1 in the tiling, but it is 0",
             "call EnableBias(true) before GetTiling");
    }
    RequireRoom(OnChip::Bias, int64_t{tiling_.baseN} * 4, "the baseN values of the bias", "lower baseN");
  }

  void CheckEnd() const {
    CubeState& cube = core_.cube;
    if (cube.workingMatmul != nullptr && cube.workingMatmul != &state_) {
      core_.Notice(
          {FaultKind::StateLeft,
           core_.site,
           fmt::format("{}: another Matmul object has not called End, and still holds the cube core's memories", api_),
           {{cube.lastMatmulWork, "the other object last worked here"}},
           "call End on one object before another one works",
           Severity::Warning});
    }
    cube.workingMatmul = state_.declared.needsEnd ? &state_ : nullptr;
    cube.lastMatmulWork = core_.site;
  }

  Core& core_;
  const MatmulState& state_;
  const AscendC::tiling::TCubeTiling& tiling_;
  const char* api_;
};

uint64_t BytesOfSystemWorkspace(const LaunchRequest& request, const void* workspace) {
  if (request.workspaceBytes && workspace == request.systemWorkspace) return *request.workspaceBytes;
  const std::optional<Allocation> allocation = request.device->memory.Nearest(workspace);
  if (!allocation) return 0;
  const uint64_t offset = reinterpret_cast<uintptr_t>(workspace) - reinterpret_cast<uintptr_t>(allocation->address);
  return offset < allocation->bytes ? allocation->bytes - offset : 0;
}

// The vector cores send their calls to the cube core through it.
void CheckSystemWorkspace(const Core& core, const void* workspace) {
  const uint64_t bytes = BytesOfSystemWorkspace(*core.request, workspace);
  if (bytes >= kSystemWorkspaceBytes) return;
  core.Notice({FaultKind::BadArgument,
               core.site,
               fmt::format("REGIST_MATMUL_OBJ: a Matmul that vector cores drive needs a system workspace of {} bytes, "
                           "but this one {}",
                           kSystemWorkspaceBytes, workspace == nullptr ? "is null" : fmt::format("has {}", bytes)),
               {},
               core.request->workspaceBytes
                   ? "add GetLibApiWorkSpaceSize() to the workspace size in tiling"
                   : "allocate GetLibApiWorkSpaceSize() bytes, and pass them as a __kfc_workspace__ argument"});
}

}  // namespace

void CheckMatmulRules(Core& core, const MatmulState& state, const char* api) { MatmulRules(core, state, api).Check(); }

void EndMatmul(const MatmulState& state) {
  CubeState& cube = EnterWithStripsWaiting().cube;
  if (cube.workingMatmul == &state) cube.workingMatmul = nullptr;
}

void CheckRegistration(int objects, const void* workspace, bool buildSuppliesWorkspace) {
  constexpr const char* kApi = "REGIST_MATMUL_OBJ";
  constexpr int kMostObjects = 4;
  const Core& core = EnterWithStripsWaiting();
  if (!core.block->IsMixed()) return;
  core.Tell(kSync, &CoreObserver::OnFlagsReserved, ReservedFlagsEvent{kApi, 0, 2 * std::min(objects, kMostObjects)});
  if (!core.Wants(kBrokenRules)) return;
  core.Check(kApi, {{"the number of Matmul objects", objects, 1, kMostObjects}});
  if (workspace != nullptr || !(buildSuppliesWorkspace || core.request->isOfCpuMode))
    CheckSystemWorkspace(core, workspace);
  if (core.buffers.ClaimedUbBytes() != 0) {
    core.Notice({.kind = FaultKind::QueueMisuse,
                 .site = core.site,
                 .message = fmt::format("{} must come before InitBuffer, but the TPipe has handed out {} bytes already",
                                        kApi, core.buffers.ClaimedUbBytes()),
                 .severity = Severity::Warning});
  }
}

}  // namespace asctwin
