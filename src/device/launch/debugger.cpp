#include "device/launch/debugger.h"

#include "device/launch/watchdog.h"

// The library has no debug information, so the script finds these by their plain names.
extern "C" {
__thread const char* volatile asctwin_finding_text;

[[gnu::noinline]] void asctwin_finding() { asm volatile("" : : : "memory"); }
}

namespace asctwin {

bool DebuggerWantsFindings() {
  static const bool isAttached = IsBeingDebugged();
  return isAttached;
}

void StopAtFinding(const std::string& text) {
  asctwin_finding_text = text.c_str();
  asctwin_finding();
  asctwin_finding_text = nullptr;
}

}  // namespace asctwin
