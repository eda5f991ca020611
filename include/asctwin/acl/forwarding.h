/* How a library passes a call of a hand-written aclnn function on to asctwin, without knowing its parameters.
 *
 * On x86-64 and AArch64, eight doubles and many words cover every register that an argument can be in, and the stack
 * slots in their order. Built packages depend on this layout and this function, so they never change. */
#pragma once

#include "asctwin/acl/descriptors.h"

typedef struct {
  double reals[8];
  int64_t words[64];
} AscTwinRawArguments;

#ifdef __cplusplus
extern "C" {
#endif

/* `anchor` is any address within the package's library, and `caller` is the aclnn function's return address. */
aclnnStatus asctwinForwardV1(const void* anchor, const char* api, const void* caller,
                             const AscTwinRawArguments* arguments);
/* The same for a package of the built-in library. */
aclnnStatus asctwinForwardToBuiltIn(const char* package, const char* api, const void* caller,
                                    const AscTwinRawArguments* arguments);

#ifdef __cplusplus
}
#endif

#define ASCTWIN_EIGHT(prefix) prefix##0, prefix##1, prefix##2, prefix##3, prefix##4, prefix##5, prefix##6, prefix##7
#define ASCTWIN_RAW(real, word)                                                                                        \
  ASCTWIN_EIGHT(real), ASCTWIN_EIGHT(word##0), ASCTWIN_EIGHT(word##1), ASCTWIN_EIGHT(word##2), ASCTWIN_EIGHT(word##3), \
      ASCTWIN_EIGHT(word##4), ASCTWIN_EIGHT(word##5), ASCTWIN_EIGHT(word##6), ASCTWIN_EIGHT(word##7)

#define ASCTWIN_FORWARD(name, forward, package)                              \
  extern "C" aclnnStatus name(ASCTWIN_RAW(double real, int64_t word)) {      \
    const AscTwinRawArguments arguments = {ASCTWIN_RAW(real, word)};         \
    return forward(package, #name, __builtin_return_address(0), &arguments); \
  }
