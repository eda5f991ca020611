// The code that asctwin links calls these in place of the C library's, through the linker's --wrap. So a kernel or a
// tiling function cannot end the process, and a program that skips its exit handlers still fails after an error.
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"
#include "check/report/exit_status.h"
#include "device/launch/trap.h"

namespace asctwin {
namespace {

void RefuseExitUnderTrap(const char* function, int status, Site caller) {
  if (!Trap::IsSet()) return;
  FailExitStatus();
  Trap::Spring(caller, fmt::format("{}({}) was called, which would end the process", function, status));
}

}  // namespace
}  // namespace asctwin

extern "C" {

void __wrap_exit(int status) {
  asctwin::RefuseExitUnderTrap("exit", status, __builtin_return_address(0));
  std::exit(status);
}

void __wrap_quick_exit(int status) {
  asctwin::RefuseExitUnderTrap("quick_exit", status, __builtin_return_address(0));
  std::quick_exit(asctwin::FinalExitStatus(status));
}

void __wrap__exit(int status) {
  asctwin::RefuseExitUnderTrap("_exit", status, __builtin_return_address(0));
  _exit(asctwin::FinalExitStatus(status));
}

void __wrap__Exit(int status) {
  asctwin::RefuseExitUnderTrap("_Exit", status, __builtin_return_address(0));
  _exit(asctwin::FinalExitStatus(status));
}
}
