#include "device/mutexes.h"

#include "asctwin/device/mutexes.h"
#include "device/core.h"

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
  const std::optional<Pipe> last = states_[id].lastHolder;
  if (core_.listener != nullptr && last && *last != pipe)
    core_.listener->OnWaitFlag({*last, pipe}, kFirstMutexSlot + id);
}

void Mutexes::Lock(Pipe pipe, int id, bool blocks) {
  if (!core_.Has(pipe)) return;
  State& state = At(id);
  if (state.holder) {
    core_.Notice({FaultKind::FlagMisuse,
                  core_.site,
                  fmt::format("mutex {} is locked for pipe {} while pipe {} still holds it", id, NameOf(pipe),
                              NameOf(*state.holder)),
                  {{state.lockedAt, "it was locked here"}},
                  "unlock it first, or take another id"});
  }
  state.holder = pipe;
  state.lockedAt = core_.site;
  if (blocks) AwaitLastHolder(pipe, id);
}

void Mutexes::Unlock(Pipe pipe, int id, bool blocks) {
  if (!core_.Has(pipe)) return;
  core_.threads.FinishFor(pipe);
  State& state = At(id);
  if (state.holder != pipe)
    core_.Notice(FaultKind::FlagMisuse, "mutex {} is unlocked for pipe {}, which does not hold it", id, NameOf(pipe));
  if (!blocks) AwaitLastHolder(pipe, id);
  if (core_.listener != nullptr) core_.listener->OnSetFlag({pipe, pipe}, kFirstMutexSlot + id);
  state.holder.reset();
  state.lastHolder = pipe;
}

int Mutexes::Reserve() {
  for (int id = 0; id < kUsersIds; ++id) {
    if (!std::exchange(states_[id].reserved, true)) return id;
  }
  core_.Fail(FaultKind::FlagMisuse, "all {} mutex ids are in use; give one back with ReleaseMutexID", kUsersIds);
}

void Mutexes::Release(int id) { At(id).reserved = false; }

void Mutexes::CheckSettled() const {
  for (int id = 0; core_.listener != nullptr && id < kMutexIds; ++id) {
    if (!states_[id].holder) continue;
    core_.Notice({FaultKind::FlagMisuse,
                  states_[id].lockedAt,
                  fmt::format("mutex {} is still locked when the kernel ends", id),
                  {},
                  "unlock it before returning"});
  }
}

void LockMutex(Pipe pipe, int id, bool blocks) { EnterWithStripsWaiting().mutexes.Lock(pipe, id, blocks); }
void UnlockMutex(Pipe pipe, int id, bool blocks) { EnterWithStripsWaiting().mutexes.Unlock(pipe, id, blocks); }
int ReserveMutex() { return Enter().mutexes.Reserve(); }
void ReleaseMutex(int id) { Enter().mutexes.Release(id); }

}  // namespace asctwin
