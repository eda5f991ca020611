// The flags by which one pipe of a core waits for another.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "asctwin/device/calls.h"
#include "device/source_location.h"

namespace asctwin {

class Core;

// These number the pipes from 0.
constexpr int kPipes = 7;
constexpr int IndexOf(Pipe pipe) { return pipe == Pipe::FIX ? kPipes - 1 : static_cast<int>(pipe); }
constexpr Pipe PipeAt(int index) { return index == kPipes - 1 ? Pipe::FIX : static_cast<Pipe>(index); }

constexpr int kFlagIds = 8;
// Ids past the chip's are for synchronisation inside APIs.
constexpr int kSlotsPerKind = kFlagIds + 1;
constexpr int kFlagSlots = kPipes * kPipes * kSlotsPerKind;
// After those, a listener hears of one slot for each buffer, and then for each mutex.
constexpr int kMutexIds = 32;
constexpr int kFirstMutexSlot = kFlagSlots + kBufferTableSize;
constexpr int kListenerSlots = kFirstMutexSlot + kMutexIds;

std::string_view NameOf(Pipe pipe);
// As HardEvent spells it, such as "MTE2_V".
std::string NameOf(FlagKind kind);

class Flags {
 public:
  explicit Flags(Core& core) : core_(core) {}
  void Clear();

  void Set(FlagKind kind, int id);
  void Wait(FlagKind kind, int id);
  // Orders `kind.to` after `kind.from` without touching the kernel's flags.
  void Join(FlagKind kind);

  int FindFree(FlagKind kind, bool reserve);
  void Release(FlagKind kind, int id);

  // At the kernel's end, nothing may still wait, and nothing should be left set.
  void CheckSettled();

 private:
  static int KindIndex(FlagKind kind) { return IndexOf(kind.from) * kPipes + IndexOf(kind.to); }
  // -1 for a flag that does nothing on this kind of core.
  int SlotOf(FlagKind kind, int id, const char* api);

  Core& core_;
  std::array<int16_t, kFlagSlots> balance_{};  // Sets less waits.
  std::array<Site, kFlagSlots> lastUse_{};
  std::array<uint8_t, size_t{kPipes} * kPipes> reserved_{};
};

}  // namespace asctwin
