// The SIMD vector function that a core is in, and the sequences of calls that must be completed within it. Only a
// checked build announces these.
#pragma once

#include <vector>

#include "asctwin/abi/vector_functions.h"
#include "events/fault.h"

namespace asctwin {

class Core;

class VectorFunction {
 public:
  explicit VectorFunction(Core& core) : core_(core) {}

  void Clear();
  void Begin();
  void End();
  // For an API that only the scalar unit has. Neither register code nor a SIMT thread may call it.
  void CheckOutside(const char* api) const;

  void Hold(const void* end);
  void Release(const void* end);
  void UseAr(ArUse use);

 private:
  struct HeldBytes {
    const void* end;
    Site site;
  };

  void Squeeze();

  Core& core_;
  int depth_ = 0;
  std::vector<HeldBytes> held_;
  bool arIsCleared_ = false;
  Site unstoredSqueeze_ = nullptr;
};

}  // namespace asctwin
