#include "device/reg/vector_function.h"

#include "device/core/core.h"

namespace asctwin {

void VectorFunction::Clear() {
  depth_ = 0;
  held_.clear();
  arIsCleared_ = false;
  unstoredSqueeze_ = nullptr;
}

void VectorFunction::Begin() {
  if (core_.threads.Running()) CheckOutside("a SIMD vector function");
  ++depth_;
}

void VectorFunction::End() {
  if (--depth_ > 0) return;
  for (const HeldBytes& lost : held_) {
    core_.Notice({FaultKind::BadArgument,
                  lost.site,
                  "this StoreUnAlign holds back its bytes after the last 32-byte boundary, and they are never written",
                  {},
                  "call StoreUnAlignPost before the address jumps, and before the vector function ends"});
  }
  held_.clear();
  unstoredSqueeze_ = nullptr;
}

void VectorFunction::CheckOutside(const char* api) const {
  if (depth_ == 0 && !core_.threads.Running()) return;
  core_.Notice({FaultKind::NotDeviceCode,
                core_.site,
                fmt::format("{} cannot be called {}", api,
                            core_.threads.Running() ? "by a SIMT thread" : "within a vector function"),
                {},
                "call it before or after the vector function"});
}

void VectorFunction::Hold(const void* end) {
  // A loop that loses bytes at each turn must not make the next turn slower.
  constexpr size_t kMostHeld = 64;
  if (held_.size() < kMostHeld) held_.push_back({end, core_.site});
}

void VectorFunction::Release(const void* end) {
  std::erase_if(held_, [&](const HeldBytes& held) { return held.end == end; });
}

void VectorFunction::Squeeze() {
  if (!std::exchange(arIsCleared_, true)) {
    core_.Notice({FaultKind::Uninitialized,
                  core_.site,
                  "Squeeze with STORE_REG adds to the AR register, which this kernel has not cleared",
                  {},
                  "call ClearSpr<SpecialPurposeReg::AR>() first"});
  }
  if (const Site earlier = std::exchange(unstoredSqueeze_, core_.site)) {
    core_.Notice({FaultKind::BadArgument,
                  core_.site,
                  "Squeeze with STORE_REG must alternate with StoreUnAlign, but follows another Squeeze",
                  {{earlier, "the earlier Squeeze"}},
                  "store each result before the next Squeeze, or use NO_STORE_REG"});
  }
}

void VectorFunction::UseAr(ArUse use) {
  if (use == ArUse::Clear) arIsCleared_ = true;
  if (use == ArUse::Squeeze) Squeeze();
  if (use == ArUse::Store && std::exchange(unstoredSqueeze_, nullptr) == nullptr) {
    core_.Notice(FaultKind::BadArgument,
                 "StoreUnAlign without a count takes it from a Squeeze with STORE_REG, but none comes before it");
  }
}

void AnnounceVectorFunction(bool begins) {
  Core& core = Enter();
  begins ? core.vectorFunction.Begin() : core.vectorFunction.End();
  if (!core.Wants(kRegisterLanes)) return;
  if (!core.Tape().InVectorFunction()) core.EndTape();
  core.Tape().AddBoundary(core.site, begins);
  if (!core.Tape().InVectorFunction()) core.EndTape();
}

void AnnounceHeldBytes(const void* end, bool areHeld) {
  VectorFunction& function = Enter().vectorFunction;
  areHeld ? function.Hold(end) : function.Release(end);
}

void AnnounceArUse(ArUse use) { Enter().vectorFunction.UseAr(use); }

}  // namespace asctwin
