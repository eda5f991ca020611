#pragma once

#include <cstdint>

// In the order of the names in test_host_rules.py.
enum class Slip : int32_t {
  None,
  ReadsValues,
  TriesForValues,
  IntAsFloat,
  IntAsBool,
  NarrowInt,
  ListOfInt32,
  LeavesScaleUnset,
  SavesTooLittle,
  ReadsWorkspaceAsTiling,
  WritesInput,
  ReadsPastInput,
  DividesByCount,
};

struct CarelessTiling {
  Slip slip;
  uint32_t count;
  uint32_t unused;  // Nothing sets this, and nothing reads it.
  float offset;     // This is set, but to 0.
  float scale;
};
