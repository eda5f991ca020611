// What a core knows that can show a race with another core to be harmless: which of the bytes that it loaded it never
// looked at, and which values it stored.
#pragma once

#include <vector>

#include "check/context.h"

namespace asctwin {

class HarmlessRaces {
 public:
  // Each of these comes before the instruction runs.
  void OnInstruction(Site site, const Footprint& footprint, std::span<const Access> accesses);
  void OnLocalAccess(Range bytes, bool writes);
  // Registers and threads are not followed, so they may use all that has been loaded.
  void OnUnknownUse();
  // The instructions so far have run, so the UB holds what they stored.
  void OnInstructionsDone();
  void OnValueStored(Site site, Range bytes, const void* value);
  void OnEnd();

  bool NeverUses(Range bytes) const;
  // Whether all that the two sites stored in these bytes is known, and the same.
  static bool StoreTheSame(const HarmlessRaces& first, Site firstSite, const HarmlessRaces& second, Site secondSite,
                           Range bytes);

 private:
  // A copy from GM whose data is still in the UB.
  struct Load {
    Range local;
    uint64_t toGlobal;  // What an address in the UB lacks to be that of its source.
    Range used;         // From the first byte that has been read to the last.
  };
  struct Store {
    Site site;
    Range bytes;
    const std::byte* pending;  // Its source, until the value has been taken from there.
    size_t value;              // Where that lies in `values_`, or its digest if it is too large to be kept.
    bool isDigest;
  };

  void Retire(const Load& load);
  void Use(Range global);
  void AddStore(Site at, Range bytes, const std::byte* source);

  std::vector<Load> loads_;
  std::vector<Range> unused_;
  std::vector<Range> used_;
  std::vector<Store> stores_;
  std::vector<std::byte> values_;
  size_t settledStores_ = 0;
  std::vector<Site> forgetfulSites_;  // Not all that these have stored is known.
};

}  // namespace asctwin
