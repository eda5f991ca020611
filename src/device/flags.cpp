#include "device/flags.h"

#include <algorithm>
#include <bit>

#include "device/core.h"

namespace asctwin {

std::string_view NameOf(Pipe pipe) {
  constexpr std::string_view kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL"};
  return pipe <= Pipe::All ? kNames[static_cast<int>(pipe)] : "FIX";
}

std::string NameOf(FlagKind kind) { return fmt::format("{}_{}", NameOf(kind.from), NameOf(kind.to)); }

void Flags::Clear() {
  balance_.fill(0);
  reserved_.fill(0);
}

int Flags::SlotOf(FlagKind kind, int id, const char* api) {
  if (!core_.Has(kind)) return -1;
  if (id < 0 || id >= kFlagIds) {
    core_.Notice(FaultKind::FlagMisuse, "{}<{}>: the event id must be 0 to {}, but is {}", api, NameOf(kind),
                 kFlagIds - 1, id);
  }
  // The instruction has three bits for the id.
  return KindIndex(kind) * kSlotsPerKind + (id & (kFlagIds - 1));
}

void Flags::Set(FlagKind kind, int id) {
  core_.threads.FinishFor(kind.from);
  const int slot = SlotOf(kind, id, "SetFlag");
  if (slot < 0) return;
  if (core_.listener != nullptr) {
    if (balance_[slot] > 0) {
      core_.Notice(
          {FaultKind::FlagMisuse,
           core_.site,
           fmt::format("flag {} id {} is set again before any wait has cleared it, which can hang", NameOf(kind), id),
           {{lastUse_[slot], "it was set here"}},
           "wait for the flag first, or take another id from AllocEventID"});
    } else if (balance_[slot] < 0) {
      core_.Notice({FaultKind::FlagMisuse,
                    lastUse_[slot],
                    fmt::format("flag {} id {} is waited for before it is set", NameOf(kind), id),
                    {{core_.site, "it is set here"}},
                    "issue the SetFlag first"});
    }
    core_.listener->OnSetFlag(kind, slot);
  }
  if (balance_[slot] < INT16_MAX) ++balance_[slot];
  lastUse_[slot] = core_.site;
}

void Flags::Wait(FlagKind kind, int id) {
  const int slot = SlotOf(kind, id, "WaitFlag");
  if (slot < 0) return;
  if (core_.listener != nullptr) core_.listener->OnWaitFlag(kind, slot);
  if (--balance_[slot] >= 0) return;
  if (balance_[slot] == -1) lastUse_[slot] = core_.site;
  // Another pipe can wait while the scalar unit goes on to issue the set, but only for as long as its queue lasts.
  constexpr int kQueuedWaits = 32;
  if (kind.to == Pipe::S || balance_[slot] < -kQueuedWaits) CheckSettled();
}

void Flags::Join(FlagKind kind) {
  if (core_.listener == nullptr) return;
  const int slot = KindIndex(kind) * kSlotsPerKind + kFlagIds;
  core_.listener->OnSetFlag(kind, slot);
  core_.listener->OnWaitFlag(kind, slot);
}

int Flags::FindFree(FlagKind kind, bool reserve) {
  if (!core_.Has(kind)) return 0;
  uint8_t& reserved = reserved_[KindIndex(kind)];
  const int id = std::countr_one(reserved);
  if (id == kFlagIds) {
    core_.Fail(FaultKind::FlagMisuse,
               "all {} ids of flag {} are in use; each queued or freed buffer holds one until its wait", kFlagIds,
               NameOf(kind));
  }
  if (reserve) reserved |= 1U << id;
  return id;
}

void Flags::Release(FlagKind kind, int id) {
  if (SlotOf(kind, id, "ReleaseEventID") >= 0) reserved_[KindIndex(kind)] &= ~(1U << (id & (kFlagIds - 1)));
}

void Flags::CheckSettled() {
  int16_t any = 0;
  for (const int16_t balance : balance_) any = static_cast<int16_t>(any | balance);
  for (int slot = 0; any != 0 && slot < kFlagSlots; ++slot) {
    const FlagKind kind{PipeAt(slot / kSlotsPerKind / kPipes), PipeAt(slot / kSlotsPerKind % kPipes)};
    const int id = slot % kSlotsPerKind;
    if (balance_[slot] < 0) {
      core_.Fail({FaultKind::Deadlock,
                  lastUse_[slot],
                  fmt::format("pipe {} waits forever for flag {} id {}, which nothing sets", NameOf(kind.to),
                              NameOf(kind), id),
                  {},
                  fmt::format("call SetFlag<HardEvent::{}>({}) before the wait", NameOf(kind), id)});
    }
    // With a waiter stuck, the sets that it would have cleared are beside the point.
    if (balance_[slot] > 0 && any > 0 && !core_.buffers.HoldsFlag(kind, id)) {
      core_.Notice(
          {FaultKind::FlagMisuse,
           lastUse_[slot],
           fmt::format("flag {} id {} is still set when the kernel ends, so the next kernel's wait passes early",
                       NameOf(kind), id),
           {},
           fmt::format("call WaitFlag<HardEvent::{}>({}) before returning", NameOf(kind), id)});
    }
  }
}

void SetFlag(FlagKind kind, int id) { EnterWithStripsWaiting().flags.Set(kind, id); }
void WaitFlag(FlagKind kind, int id) { EnterWithStripsWaiting().flags.Wait(kind, id); }
int FindFreeFlag(FlagKind kind, bool reserve) { return EnterWithStripsWaiting().flags.FindFree(kind, reserve); }
void ReleaseFlag(FlagKind kind, int id) { EnterWithStripsWaiting().flags.Release(kind, id); }

void PipeBarrier(Pipe pipe) {
  Core& core = EnterWithStripsWaiting();
  if (pipe == Pipe::S) {
    core.Notice(FaultKind::BadArgument, "PipeBarrier<PIPE_S> is not allowed; the scalar pipe is in order by itself");
  } else if (pipe == Pipe::All || core.Has(pipe)) {
    core.Drain(pipe);
  }
}

}  // namespace asctwin
