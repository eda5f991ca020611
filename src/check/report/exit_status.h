// A process that has had a finding of severity `error` does not exit with 0, whatever its program makes of the codes
// that it gets back.
#pragma once

namespace asctwin {

constexpr int kExitFinding = 3;

// From now on, the errors of this process's descendants count as its own.
void CountDescendantsErrors();

// Fails this process, and each ancestor that counts its descendants' errors.
void FailExitStatus();
bool ExitStatusHasFailed() noexcept;

// What a program that wants to exit with `status` exits with.
int FinalExitStatus(int status) noexcept;

}  // namespace asctwin
