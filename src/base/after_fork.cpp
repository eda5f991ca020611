#include "base/after_fork.h"

#include <pthread.h>

#include <set>

namespace asctwin {
namespace {

struct ForkActions {
  // It is never destroyed, since other threads may still be at work when the process exits.
  static ForkActions& Instance() {
    static ForkActions& actions = *new ForkActions;
    return actions;
  }

  ForkActions() {
    pthread_atfork([] { Instance().mutex.lock(); }, [] { Instance().mutex.unlock(); }, RunInChild);
  }

  static void RunInChild() {
    for (const std::function<void()>* action : Instance().all) (*action)();
    Instance().mutex.unlock();
  }

  std::mutex mutex;
  std::set<const std::function<void()>*> all;
};

}  // namespace

AfterFork::AfterFork(std::function<void()> action) : action_(std::move(action)) {
  const std::lock_guard lock(ForkActions::Instance().mutex);
  ForkActions::Instance().all.insert(&action_);
}

AfterFork::~AfterFork() {
  const std::lock_guard lock(ForkActions::Instance().mutex);
  ForkActions::Instance().all.erase(&action_);
}

}  // namespace asctwin
