// Registers, scalar memory access and failure, as a kernel asks for them.
#include <bit>
#include <chrono>
#include <cstring>

#include "device/core/core.h"
#include "device/core/operands.h"
#include "device/vector/arithmetic.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {

SpecialRegisters& CoreRegisters() { return EnterWithStripsWaiting().registers; }

uint64_t ControlBits() { return currentCore != nullptr ? currentCore->registers.control : SpecialRegisters{}.control; }

uint32_t LocalMemoryBytes() { return Enter().chip->architecture->ubBytes; }

int64_t CycleCount() {
  constexpr int kNanosecondsPerCycle = 20;
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() / kNanosecondsPerCycle;
}

int64_t ProgramCounter() { return reinterpret_cast<intptr_t>(Enter().site); }

void SetControlBits(int first, int last, uint64_t value) {
  Core& core = Enter();
  core.vectorFunction.CheckOutside("SetCtrlSpr");
  const uint64_t field = ~0ULL >> (63 - (last - first)) << first;
  if (const uint64_t lacking = field & ~core.Arch().controlBits; lacking != 0) {
    core.Notice(FaultKind::BadArgument, "SetCtrlSpr: bit {} of the control register cannot be set on {}",
                std::countr_zero(lacking), core.chip->name);
  }
  core.registers.control = (core.registers.control & ~field) | (value << first & field);
  if (ControlBit(core, kSaturateIntegersBit))
    core.Fail(FaultKind::BadArgument, "SetCtrlSpr: saturating integer arithmetic (bit 53) is not supported yet");
}

namespace {

class CompareRegisterMove : public Step {
 public:
  CompareRegisterMove(Core& core, const Place& place, bool toMemory)
      : core_(core), place_(place), toMemory_(toMemory), api_(toMemory ? "GetCmpMask" : "SetCmpMask") {}

  bool Plan() const {
    RequireOperand(core_, api_, "the tensor", place_, kBytes, toMemory_ ? Use::Write : Use::Read, kBytes);
    return true;
  }

  Work Describe() const {
    return {.api = api_,
            .operation = Operation::Copy,
            .dstType = ElementType::UInt8,
            .srcType = ElementType::UInt8,
            .elements = kBytes,
            .route = {toMemory_ ? Memory::None : Memory::UB, toMemory_ ? Memory::UB : Memory::None}};
  }

  void AddFlows(Footprint& footprint) const {
    const Span span = BytesAt(place_, 0, kBytes);
    footprint.flows.push_back({Flow::Kind::Merge, toMemory_ ? span : Span{}, {toMemory_ ? Span{} : span}});
  }

  void Run() const {
    uint64_t* const bits = core_.registers.compare;
    toMemory_ ? std::memcpy(place_.address, bits, kBytes) : std::memcpy(bits, place_.address, kBytes);
  }

 private:
  static constexpr uint32_t kBytes = sizeof(SpecialRegisters::compare);

  Core& core_;
  const Place& place_;
  const bool toMemory_;
  const char* const api_;
};

}  // namespace

void MoveCompareRegister(const Place& place, bool toMemory) { IssueOnAiv<CompareRegisterMove>(place, toMemory); }

void ConvertScalar(void* result, ElementType to, const void* value, ElementType from, Rounding rounding) {
  Core& core = Enter();
  const simd::ConvertLoop convert = simd::FindConvert(to, from, rounding);
  if (convert == nullptr)
    core.Fail(FaultKind::BadArgument, "a scalar Cast from {} to {} in this mode is not supported", NameOf(from),
              NameOf(to));
  convert(result, value, 1);
}

void AnnounceScalarAccess(Place place, uint32_t bytes, ScalarUse use) {
  Core& core = Enter();
  const bool written = use != ScalarUse::Read && use != ScalarUse::UncachedRead && use != ScalarUse::Reference;
  core.RequireMapped(place, 0, bytes, "a scalar access", written);
  if (use == ScalarUse::UncachedRead || use == ScalarUse::Atomic) core.Poll();
  if (use == ScalarUse::Reference)
    core.lastReference = place;
  else
    core.Tell(kScalars, &CoreObserver::OnScalarAccess, place, bytes, use);
}

void FlushScalarCache(const void* address) {
  Core& core = Enter();
  core.Tell(kScalars, &CoreObserver::OnCacheFlush, address);
  core.Poll();
}

void Refuse(const char* message) { Enter().Fail(FaultKind::BadArgument, "{}", message); }

}  // namespace asctwin
