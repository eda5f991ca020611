#pragma once

#include <cstdint>

// The attribute `defect` plants one of these.
enum class Defect : int64_t {
  None,
  DropsTheRemainder,
  OverlapsTheShares,
  OvercommitsTheUb,
  CrashesInTiling,
  HangsInTiling,
  SkipsTheLastTile,
  RoundsTheCopyUp,
  StridesByBytes,
  MisalignsTheTile,
  ForgetsTheQueue,
  NarrowsTheCount,
  NeverEnds,
  Exits,
};

struct DefectsTiling {
  uint64_t count;
  uint64_t perCore;
  uint64_t perTile;
  Defect defect;
};
