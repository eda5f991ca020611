// What one instruction costs its pipe.
#pragma once

#include <span>

#include "chip/timing.h"
#include "events/instruction_event.h"
#include "profile/model/pipeline.h"

namespace asctwin::profile {

class Costs {
 public:
  // `cores` is how many may use GM at once.
  Costs(const Chip& chip, uint32_t cores);

  Cost Of(const Work& work) const;
  Cost OfTransfer(const Work::Transfer& transfer, uint64_t bytes, bool isWritten) const;
  double OfProduct(const Work::Product& product, ElementType type) const;
  double OfLoad(Memory to, uint64_t bytes) const;
  // What waiting for GM adds to moving these bytes.
  Cycles Crowding(uint64_t bytes) const {
    return Cycles().With(kCrowded, static_cast<double>(bytes) * crowdedPerByte_);
  }
  // The cycles that it takes the UB to serve these blocks, which are numbered by their addresses.
  uint32_t TurnsAtBanks(std::span<uint64_t> blocks) const;

  const Timing& timing;

 private:
  Cost OfVector(const Work& work) const;
  double OfRepeat(const Work& work) const;
  uint32_t TurnsAtBanks(const VectorInstruction& instruction) const;

  double crowdedPerByte_;
};

}  // namespace asctwin::profile
