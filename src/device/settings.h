// The environment variables that steer the device. Each is read once; a bad value is an Error.
#pragma once

#include <optional>
#include <string>

#include "device/chip.h"

namespace asctwin {

// Empty counts as not set.
std::optional<std::string> Environment(const char* name);

// Those that this process may use.
int UsableProcessors();
// ASCTWIN_THREADS, or else the usable processors.
int ThreadCount();
// ASCTWIN_TIMEOUT. 0 means none.
double TimeoutSeconds();

// The chip that ChooseChip, ASCTWIN_SOC or the program's architecture asks for, or null if none does.
const Chip* ChosenChip();
const Chip& CurrentChip();
void ChooseChip(const Chip& chip);
// The current chip if it has this architecture, or else the architecture's largest.
const Chip& ChipForArchitecture(int number);
// Called as a program with device code starts.
void NoteProgramArchitecture(int number) noexcept;

}  // namespace asctwin
