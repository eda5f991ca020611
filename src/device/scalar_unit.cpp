// Registers, scalar memory access and failure, as a kernel asks for them.
#include <chrono>
#include <cstring>

#include "device/arithmetic.h"
#include "device/atomic_copy.h"
#include "device/core.h"
#include "numerics/elements.h"
#include "simd/simd.h"

namespace asctwin {

Registers& CoreRegisters() { return EnterWithStripsWaiting().registers; }

uint64_t ControlBits() { return currentCore != nullptr ? currentCore->registers.control : Registers{}.control; }

uint32_t LocalMemoryBytes() { return Enter().chip->architecture->ubBytes; }

int64_t CycleCount() {
  constexpr int kNanosecondsPerCycle = 20;
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count() / kNanosecondsPerCycle;
}

int64_t ProgramCounter() { return reinterpret_cast<intptr_t>(Enter().site); }

void SetControlBits(int first, int last, uint64_t value) {
  Core& core = Enter();
  const uint64_t field = ~0ULL >> (63 - (last - first)) << first;
  core.registers.control = (core.registers.control & ~field) | (value << first & field);
  if (ControlBit(core, kSaturateIntegersBit))
    core.Fail(FaultKind::BadArgument, "SetCtrlSpr: saturating integer arithmetic (bit 53) is not supported yet");
}

void SetAtomicCopies(Op op, ElementType type) { SetAtomicMode(Enter().registers, op, type); }

void MoveCompareRegister(const Place& place, bool toMemory) {
  Core& core = Enter();
  const char* api = toMemory ? "GetCmpMask" : "SetCmpMask";
  auto& bits = core.registers.compare;
  core.RequireMapped(place, 0, sizeof bits, api, toMemory);
  core.RequireAligned(place, sizeof bits, api, "the tensor");
  if (core.listener != nullptr) {
    const Span span = ByteSpan(place, place.address, sizeof bits);
    core.BeginFootprint(api, Pipe::V)
        .flows.push_back({Flow::Kind::Merge, toMemory ? span : Span{}, {toMemory ? Span{} : span}});
    core.Announce();
  }
  toMemory ? std::memcpy(place.address, bits, sizeof bits) : std::memcpy(bits, place.address, sizeof bits);
}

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
  if (core.listener == nullptr) return;
  if (use == ScalarUse::Reference) {
    core.lastReference = place;
    return;
  }
  core.buffers.CheckHeld(place, "a scalar access");
  core.listener->OnScalarAccess(place, bytes, use);
}

void FlushScalarCache(const void* address) {
  Core& core = Enter();
  if (core.listener != nullptr) core.listener->OnCacheFlush(address);
  core.Poll();
}

void Refuse(const char* message) { Enter().Fail(FaultKind::BadArgument, "{}", message); }

}  // namespace asctwin
