#include "device/core/modes.h"

#include "asctwin/abi/modes.h"
#include "device/copy/atomic_copy.h"
#include "device/core/core.h"

namespace asctwin {
namespace {

bool IsFullMask(const uint64_t (&mask)[2]) { return (mask[0] & mask[1]) == ~0ULL; }
bool IsLooping(const LoopMode& loops) { return loops.inner.count != 1 || loops.outer.count != 1; }

struct ModeLeftOn {
  CoreMode mode;
  bool isOn;
  const char* name;
  const char* reset;
  Severity severity = Severity::Warning;
};

}  // namespace

void Modes::NoticeInherited(const char* api) {
  // One finding is enough, since one call mends them all.
  areInitialized_ = true;
  if (!core_.Wants(kBrokenRules)) return;
  core_.Notice({FaultKind::StateLeft,
                core_.site,
                fmt::format("{} runs in the modes that an earlier kernel has left, since this one has no TPipe and has "
                            "not called InitSocState",
                            api),
                {},
                "call InitSocState(), or asc_init() in the C API, at the start of the kernel",
                Severity::Strict});
}

void Modes::RelyOnDequantScale(const char* api) {
  if (core_.Arch().initResetsAllModes) return RelyOn(CoreMode::DequantScale, api);
  if (SiteOf(CoreMode::DequantScale) != nullptr) return;
  core_.Notice({FaultKind::StateLeft,
                core_.site,
                fmt::format("{} from int32 to half multiplies by the scale that an earlier kernel has left, since this "
                            "one has not set any; asctwin takes 1",
                            api),
                {},
                "call SetDeqScale(half(1)) first",
                Severity::Warning});
}

// These are warnings, since the TPipe of the next kernel resets them, and shipped operators rely on that. Any
// instruction that takes a mask leaves it behind too, so no kernel can count on the mask's bits.
void Modes::NoticeThoseLeftOn() const {
  const SpecialRegisters& registers = core_.registers;
  const ModeLeftOn modes[] = {
      {CoreMode::Counter, registers.maskIsCount, "counter mode", "SetMaskNorm() and ResetMask()"},
      {CoreMode::Mask, !registers.maskIsCount && !IsFullMask(registers.mask), "this mask", "ResetMask()",
       Severity::Strict},
      {CoreMode::Atomic, AtomicModeOf(registers).has_value(), "the atomic mode of copies", "DisableDmaAtomic()"},
      {CoreMode::LoopIn, IsLooping(registers.loopIn), "loop mode", "ResetLoopModePara(DataCopyMVType::OUT_TO_UB)"},
      {CoreMode::LoopOut, IsLooping(registers.loopOut), "loop mode", "ResetLoopModePara(DataCopyMVType::UB_TO_OUT)"},
  };
  for (const ModeLeftOn& left : modes) {
    if (!left.isOn || SiteOf(left.mode) == nullptr) continue;
    core_.Notice({FaultKind::StateLeft,
                  SiteOf(left.mode),
                  fmt::format("{} is still on when the kernel ends, so the next kernel inherits it", left.name),
                  {},
                  fmt::format("call {} before returning", left.reset),
                  left.severity});
  }
}

void ResetModes() {
  Core& core = Enter();
  core.modes.NoteInitialized();
  core.modes.NoteSet(CoreMode::Mask, nullptr);
  SpecialRegisters& registers = core.registers;
  registers.maskIsCount = false;
  registers.mask[0] = registers.mask[1] = ~0ULL;
  SetAtomicMode(registers, Op::Add, ElementType::Undefined);
  if (!core.Arch().initResetsAllModes) return;
  registers.control =
      (registers.control & 1ULL << SpecialRegisters::kKeepInfinityBit) | 1ULL << SpecialRegisters::kGlobalSaturationBit;
  registers.dequantScale = 1;
  registers.storeAtomicType = 0;
  registers.loopIn = registers.loopOut = {};
}

void SetMaskMode(bool counts) {
  Core& core = EnterWithStripsWaiting();
  core.registers.maskIsCount = counts;
  core.modes.NoteSet(CoreMode::Counter, core.site);
}

void SetMaskBits(uint64_t low, uint64_t high) {
  Core& core = EnterWithStripsWaiting();
  core.registers.mask[0] = low;
  core.registers.mask[1] = high;
  core.modes.NoteSet(CoreMode::Mask, IsFullMask(core.registers.mask) ? nullptr : core.site);
}

void SetAtomicCopies(Op op, ElementType type) {
  Core& core = Enter();
  SetAtomicMode(core.registers, op, type);
  core.modes.NoteSet(CoreMode::Atomic, core.site);
}

void SetLoopMode(bool intoUb, const LoopMode& loops) {
  constexpr int64_t kMost21 = (1 << 21) - 1;
  constexpr int64_t kMost40 = (1LL << 40) - 1;
  Core& core = EnterWithStripsWaiting();
  // A stride means nothing in a loop of one turn.
  const auto stride = [](const char* name, int64_t bytes, bool inUb, uint64_t turns) {
    return (inUb ? Limit{name, bytes, 0, kMost21}.MultipleOf(kBlockBytes) : Limit{name, bytes, 0, kMost40})
        .If(turns > 1);
  };
  const auto& [inner, outer] = loops;
  core.Check("SetLoopModePara", {{"loop1Size", static_cast<int64_t>(inner.count), 0, kMost21},
                                 {"loop2Size", static_cast<int64_t>(outer.count), 0, kMost21},
                                 stride("loop1SrcStride", inner.srcStep, !intoUb, inner.count),
                                 stride("loop1DstStride", inner.dstStep, intoUb, inner.count),
                                 stride("loop2SrcStride", outer.srcStep, !intoUb, outer.count),
                                 stride("loop2DstStride", outer.dstStep, intoUb, outer.count)});
  (intoUb ? core.registers.loopIn : core.registers.loopOut) = loops;
  core.modes.NoteSet(intoUb ? CoreMode::LoopIn : CoreMode::LoopOut, core.site);
}

void SetDequantScale(float scale) {
  Core& core = EnterWithStripsWaiting();
  core.registers.dequantScale = scale;
  core.modes.NoteSet(CoreMode::DequantScale, core.site);
}

}  // namespace asctwin
