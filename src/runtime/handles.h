// The live objects behind one kind of handle, so that a stale or wrong handle is an error and not a crash.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/api_call.h"

namespace asctwin {

// T names itself in kHandleName, and gives the code for a bad handle in kBadHandleCode.
template <class T>
class Handles {
 public:
  static Handles& Instance() {
    // Never destroyed: programs release handles from their own static destructors.
    static Handles& handles = *new Handles;
    return handles;
  }

  template <class... Arguments>
  T* Create(Arguments&&... arguments) {
    auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    const std::lock_guard lock(mutex_);
    return (live_[object.get()] = object).get();
  }

  std::shared_ptr<T> Find(const void* handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(handle);
    return found != live_.end() ? found->second : nullptr;
  }

  std::shared_ptr<T> Get(const void* handle) const {
    if (auto object = Find(handle)) return object;
    RefuseHandle(handle, T::kHandleName, DestroyedAt(handle), T::kBadHandleCode);
  }

  size_t Count() const {
    const std::lock_guard lock(mutex_);
    return live_.size();
  }

  // False if it was not live.
  bool TryDestroy(const void* handle) {
    std::shared_ptr<T> object;
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(handle);
    if (found == live_.end()) return false;
    object = std::move(found->second);
    live_.erase(found);
    if (destroyed_.size() == kRemembered) destroyed_.pop_front();
    destroyed_.push_back({handle, CurrentCall().site, object});
    return true;
  }

  void Destroy(const void* handle) {
    if (!TryDestroy(handle)) RefuseHandle(handle, T::kHandleName, DestroyedAt(handle), T::kBadHandleCode);
  }

 private:
  struct Destroyed {
    const void* handle;
    Site site;
    std::weak_ptr<T> storage;  // Keeps the address from being given to a new object.
  };
  static constexpr size_t kRemembered = 4096;

  Site DestroyedAt(const void* handle) const {
    const std::lock_guard lock(mutex_);
    const auto found =
        std::find_if(destroyed_.begin(), destroyed_.end(), [&](const Destroyed& old) { return old.handle == handle; });
    return found != destroyed_.end() ? found->site : nullptr;
  }

  mutable std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<T>> live_;
  std::deque<Destroyed> destroyed_;
};

}  // namespace asctwin
