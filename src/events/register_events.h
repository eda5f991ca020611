// What the device announces of register code. A position is a byte of a register, or a bit of a mask.
#pragma once

#include <array>

#include "asctwin/abi/registers.h"
#include "base/source_location.h"

namespace asctwin {

// For each position of a result, the one that it copies. Those of the second source count from kRegisterBytes.
using PositionMap = std::array<uint16_t, kRegisterBytes>;

// How a new value depends on older ones.
struct LaneFlow {
  enum class Kind : uint8_t {
    Lanes,   // The first `resultBytes` of each lane come from all of that lane in each source.
    Groups,  // Result i, of `resultBytes`, comes from lane i of each source. The results lie side by side.
    Moved,   // The first two sources are copied as `map` says. The others count as for Lanes.
  };
  struct Source {
    History history = kConstant;
    LaneBits matter = {};   // The positions that the result depends on.
    bool isChosen = false;  // A computed mask has decided which those are, so other data would give others.
  };

  Kind kind;
  uint32_t laneBytes;
  uint32_t resultBytes;
  std::array<Source, 4> sources;
  const PositionMap* map = nullptr;
  bool mapLasts = true;  // If not, it is only valid during the event.
};

// A load or a store.
struct LaneTransfer {
  const char* api;
  const void* owner;
  Place place;
  LaneBits positions;
  uint32_t positionBits = 8;
  // For a gather or scatter, where each lane is from the place's address.
  const int32_t* offsets = nullptr;
  uint32_t laneBytes = 0;
};

class RegisterTracer {
 public:
  virtual ~RegisterTracer() = default;
  virtual void OnVectorFunction(bool begins) = 0;
  virtual void OnMemoryBarrier(MemoryBarrier barrier) = 0;
  virtual History OnFlow(const LaneFlow& flow) = 0;
  virtual History OnLoad(const LaneTransfer& load) = 0;
  virtual void OnStore(const LaneTransfer& store, History value) = 0;
  // The value decides where data goes.
  virtual void OnAddress(const char* api, const LaneFlow::Source& value) = 0;

  Site site = nullptr;  // Of the event that comes next.
};

}  // namespace asctwin
