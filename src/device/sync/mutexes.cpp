#include "device/sync/mutexes.h"

#include "asctwin/abi/mutexes.h"
#include "device/core/core.h"

namespace asctwin {
namespace {

// The rest belong to the system.
constexpr int kUsersIds = 28;

}  // namespace

Mutexes::State& Mutexes::At(int id) {
  if (id >= kMutexIds) core_.Fail(FaultKind::FlagMisuse, "a mutex id must be 0 to {}, but is {}", kMutexIds - 1, id);
  return states_[id];
}

// A pipe does not wait for itself, so a mutex is no barrier within one.
void Mutexes::AwaitLastHolder(Pipe pipe, int id) {
  if (const std::optional<Pipe> last = states_[id].lastHolder; last && *last != pipe)
    TellFlag(FlagEvent::Action::Wait, {*last, pipe}, id);
}

void Mutexes::TellFlag(FlagEvent::Action action, FlagKind kind, int id) const {
  core_.Tell(kSync, &CoreObserver::OnFlag, FlagEvent{action, FlagEvent::Owner::Mutex, kind, kFirstMutexSlot + id, id});
}

void Mutexes::Lock(Pipe pipe, int id, bool blocks) {
  if (pipe == Pipe::All) core_.Notice(FaultKind::FlagMisuse, "a mutex is locked for one pipe, and not for PIPE_ALL");
  if (!core_.Has(pipe)) return;
  At(id);
  core_.Check("Lock", {Limit{"the mutex id", id, 0, kUsersIds - 1}.OnlyWarns()});
  core_.Tell(kSync, &CoreObserver::OnMutex, MutexEvent{true, pipe, id});
  if (blocks) AwaitLastHolder(pipe, id);
  states_[id].lockBlocks = blocks;
}

void Mutexes::Unlock(Pipe pipe, int id, bool blocks) {
  if (!core_.Has(pipe)) return;
  core_.threads.FinishFor(pipe);
  State& state = At(id);
  core_.Tell(kSync, &CoreObserver::OnMutex, MutexEvent{false, pipe, id});
  if (std::exchange(state.lockBlocks, std::nullopt) == !blocks)
    core_.Notice(FaultKind::FlagMisuse, "mutex {} must be unlocked in the mode that it was locked in", id);
  if (!blocks) AwaitLastHolder(pipe, id);
  TellFlag(FlagEvent::Action::Set, {pipe, pipe}, id);
  state.lastHolder = pipe;
}

int Mutexes::Reserve() {
  for (int id = 0; id < kUsersIds; ++id) {
    if (!std::exchange(states_[id].reserved, true)) return id;
  }
  core_.Fail(FaultKind::FlagMisuse, "all {} mutex ids are in use; give one back with ReleaseMutexID", kUsersIds);
}

void Mutexes::Release(int id) {
  if (std::exchange(At(id).reserved, false) || !core_.Wants(kBrokenRules)) return;
  core_.Notice({.kind = FaultKind::FlagMisuse,
                .site = core_.site,
                .message = fmt::format("ReleaseMutexID: mutex {} is not one that AllocMutexID has handed out", id),
                .severity = Severity::Warning});
}

void LockMutex(Pipe pipe, int id, bool blocks) { EnterWithStripsWaiting().mutexes.Lock(pipe, id, blocks); }
void UnlockMutex(Pipe pipe, int id, bool blocks) { EnterWithStripsWaiting().mutexes.Unlock(pipe, id, blocks); }
int ReserveMutex() { return Enter().mutexes.Reserve(); }
void ReleaseMutex(int id) { Enter().mutexes.Release(id); }

}  // namespace asctwin
