// The 950's mutexes, which the pipes of one core hold in the order of the program.
#pragma once

#include "asctwin/abi/calls.h"

namespace asctwin {

// A lock that blocks makes its pipe wait for the last unlock. Otherwise it is the unlock that waits.
void LockMutex(Pipe pipe, int id, bool blocks);
void UnlockMutex(Pipe pipe, int id, bool blocks);
int ReserveMutex();
void ReleaseMutex(int id);

}  // namespace asctwin
