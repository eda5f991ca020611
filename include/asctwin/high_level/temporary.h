// The sharedTmpBuffer that most high-level APIs may be given.
#pragma once

#include "asctwin/device/high_level.h"
#include "asctwin/kernel/vector_forms.h"

namespace asctwin {

using SharedBuffer = AscendC::LocalTensor<uint8_t>;

ASCTWIN_INLINE Temporary TemporaryIn(const SharedBuffer& buffer) { return {buffer.Where(), buffer.GetLength()}; }

}  // namespace asctwin

#define ASCTWIN_LIST(...) __VA_ARGS__

// Defines an API with and without a sharedTmpBuffer, which goes between the parameters `before` and `after`. Each list
// is in parentheses, and `after` starts with a comma unless it is empty. The body finds the buffer in `temporary`.
#define ASCTWIN_WITH_TEMPORARY(Name, options, before, after, ...)                                         \
  template <ASCTWIN_LIST options>                                                                         \
  ASCTWIN_INLINE void Name(ASCTWIN_LIST before, const asctwin::SharedBuffer& buffer ASCTWIN_LIST after) { \
    const asctwin::Temporary temporary = asctwin::TemporaryIn(buffer);                                    \
    __VA_ARGS__;                                                                                          \
  }                                                                                                       \
  template <ASCTWIN_LIST options>                                                                         \
  ASCTWIN_INLINE void Name(ASCTWIN_LIST before ASCTWIN_LIST after) {                                      \
    const asctwin::Temporary temporary;                                                                   \
    __VA_ARGS__;                                                                                          \
  }
