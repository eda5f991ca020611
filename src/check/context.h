// What the checks of one launch know about memory, and how they speak of it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/interval_map.h"
#include "check/memory/undefined_memory.h"
#include "check/report/reporter.h"
#include "chip/chip.h"
#include "chip/memories.h"
#include "device/global_memory.h"
#include "events/fault.h"
#include "events/observer.h"

namespace asctwin {

// A stretch of GM that a kernel may use: one of its operator's tensors, or else an allocation.
struct Region {
  enum class Role { Input, Output, InPlace, Workspace, Allocation };
  Range range;
  Role role = Role::Allocation;
  std::string name;
  bool isPadded = true;  // As its allocation is.
};

// One operand's neighbouring bytes, in one instruction.
struct Access {
  const Place* place;
  Range range;
  bool writes;
};

// Who makes an access.
struct Actor {
  const char* api;
  Site site;
  Pipe pipe;
  bool atomic = false;
  bool isInstruction = false;  // It is no scalar access, register or thread, so each of its lanes is followed.
  bool operator==(const Actor&) const = default;
};

// Where accesses to memory that a block's cores share are logged. Blocks reuse such memory, so it has addresses of its
// own.
struct SharedAddresses {
  static constexpr uint64_t kFirst = 1ULL << 60;
  static constexpr int kOffsetBits = 20;
  // Memory 0 is L1, and the vector cores' UBs follow.
  static uint64_t StartOf(uint32_t block, int memory) { return kFirst | (uint64_t{block} * 4 + memory) << kOffsetBits; }
};

// The regions of a launch. An operator names its own; a direct launch may use any allocation.
class Regions {
 public:
  explicit Regions(const GlobalMemory& memory, std::vector<Region> named = {})
      : memory_(memory), named_(std::move(named)) {}
  const std::vector<Region>& Named() const { return named_; }

  // The region that holds `address`, or else the closest. Its name is empty if the address is not device memory.
  Region Around(uint64_t address) const;
  // Such as "bytes [0, 64) of input x".
  std::string Describe(Range range) const;

 private:
  const GlobalMemory& memory_;
  std::vector<Region> named_;
};

class CoreContext {
 public:
  CoreContext(const CoreInfo& info, const Regions& regions, UndefinedMemory& undefined);

  void Report(Fault fault);
  const FaultList& Faults() const { return faults_; }
  uint64_t Reports() const { return reports_; }

  // The region of the address that the tensor was set up with.
  const Region& RegionOf(const Place& place);
  // Its buffer, or that region.
  Range BoundsOf(const Place& place) {
    return place.space == Space::Local ? RangeOf(place.origin, place.bufferBytes) : RegionOf(place).range;
  }
  // Gives a raw pointer into GM the origin of the region that it is in, or closest to.
  Place WithOrigin(Place place);
  void NoteBuffer(const Place& buffer, Site site) { bufferSites_[buffer.origin] = site; }
  Site BufferSite(const Place& place) const;
  // Bytes in the terms of their buffer or region.
  std::string Describe(const Place& place, Range range);

  // Empty unless the block's other cores can reach these bytes too.
  Range SharedRangeOf(const Place& place, Range range) const;

  const CoreInfo core;
  const int index;
  const Chip& chip;
  const Range localMemory;
  UndefinedMemory& undefinedGm;

 private:
  const Regions& regions_;
  std::map<const void*, Region> regionsByOrigin_;
  const std::pair<const void* const, Region>* lastRegion_ = nullptr;
  std::vector<Range> pointedAt_;  // The regions that raw pointers have been in.
  std::map<const void*, Site> bufferSites_;
  FaultList faults_;
  uint64_t reports_ = 0;
};

}  // namespace asctwin
