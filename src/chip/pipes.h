// The pipes of a core, and the flags by which one waits for another.
#pragma once

#include <string>
#include <string_view>

#include "asctwin/abi/calls.h"

namespace asctwin {

// These number the pipes from 0.
constexpr int kPipes = 7;
constexpr int IndexOf(Pipe pipe) { return pipe == Pipe::FIX ? kPipes - 1 : static_cast<int>(pipe); }
constexpr Pipe PipeAt(int index) { return index == kPipes - 1 ? Pipe::FIX : static_cast<Pipe>(index); }

constexpr int kFlagIds = 8;
constexpr int kMutexIds = 32;

// A slot is one number for anything that a pipe can wait for. Each kind of flag has one for each id, and one more for
// the order that asctwin adds. After those come a slot for each buffer, and then one for each mutex.
constexpr int kSlotsPerKind = kFlagIds + 1;
constexpr int kFlagSlots = kPipes * kPipes * kSlotsPerKind;
constexpr int kFirstMutexSlot = kFlagSlots + kBufferTableSize;
constexpr int kSlots = kFirstMutexSlot + kMutexIds;

constexpr int IndexOf(FlagKind kind) { return IndexOf(kind.from) * kPipes + IndexOf(kind.to); }
// The instruction has three bits for the id.
constexpr int SlotOf(FlagKind kind, int id) { return IndexOf(kind) * kSlotsPerKind + (id & (kFlagIds - 1)); }
constexpr FlagKind KindOfSlot(int slot) {
  return {PipeAt(slot / kSlotsPerKind / kPipes), PipeAt(slot / kSlotsPerKind % kPipes)};
}

std::string_view NameOf(Pipe pipe);
// As HardEvent spells it, such as "MTE2_V".
std::string NameOf(FlagKind kind);

}  // namespace asctwin
