// Lets a debugger stop at a finding. The other half is share/asctwin/debugger.py.
#pragma once

#include <string>

namespace asctwin {

// Without one, nobody need put a fault into words before the launch has ended.
bool DebuggerWantsFindings();
void StopAtFinding(const std::string& text);

}  // namespace asctwin
