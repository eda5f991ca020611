// A core's mutexes. To an observer each is a flag, which an unlock sets and the next lock waits for.
#pragma once

#include <array>
#include <optional>

#include "device/sync/flags.h"

namespace asctwin {

class Mutexes {
 public:
  explicit Mutexes(Core& core) : core_(core) {}
  void Clear() { states_.fill({}); }

  void Lock(Pipe pipe, int id, bool blocks);
  void Unlock(Pipe pipe, int id, bool blocks);
  int Reserve();
  void Release(int id);

 private:
  struct State {
    std::optional<Pipe> lastHolder;
    std::optional<bool> lockBlocks;  // While it is locked.
    bool reserved = false;
  };

  State& At(int id);
  void TellFlag(FlagEvent::Action action, FlagKind kind, int id) const;
  void AwaitLastHolder(Pipe pipe, int id);

  Core& core_;
  std::array<State, kMutexIds> states_{};
};

}  // namespace asctwin
