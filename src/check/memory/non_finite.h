// Follows infinities and NaNs through a launch, to tell which instruction made one from finite values.
#pragma once

#include <map>
#include <memory>

#include "events/observer.h"

namespace asctwin {

struct NonFiniteOrigin {
  Site site = nullptr;  // Null if nothing is known.
  const char* api = nullptr;
};

// What the launches have left behind.
struct NonFiniteOrigins {
  // Registers have no addresses to follow, so a value without a history is put down to the first that they have made.
  NonFiniteOrigin Of(const void* element) const;

  std::map<uintptr_t, NonFiniteOrigin> byByte;
  NonFiniteOrigin firstInRegisters;
};

std::unique_ptr<Observer> ObserveNonFinite(NonFiniteOrigins& origins);

}  // namespace asctwin
