// The call log, which ASCTWIN_CALL_LOG asks for: a line for each aclnn call that runs or is refused.
#pragma once

#include <string>

namespace asctwin {

// An Error if the log cannot be opened.
bool LogsCalls();
// Writes it at once and in one piece, so that it survives a crash and processes can share a file.
void LogCall(std::string line);

}  // namespace asctwin
