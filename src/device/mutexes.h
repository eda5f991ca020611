// A core's mutexes. To a listener each is a flag, which an unlock sets and the next lock waits for.
#pragma once

#include <array>
#include <optional>

#include "device/flags.h"

namespace asctwin {

class Mutexes {
 public:
  explicit Mutexes(Core& core) : core_(core) {}
  void Clear() { states_.fill({}); }

  void Lock(Pipe pipe, int id, bool blocks);
  void Unlock(Pipe pipe, int id, bool blocks);
  int Reserve();
  void Release(int id);

  // At the kernel's end, none should be held.
  void CheckSettled() const;

 private:
  struct State {
    std::optional<Pipe> holder;
    std::optional<Pipe> lastHolder;
    Site lockedAt = nullptr;
    bool reserved = false;
  };

  State& At(int id);
  void AwaitLastHolder(Pipe pipe, int id);

  Core& core_;
  std::array<State, kMutexIds> states_{};
};

}  // namespace asctwin
