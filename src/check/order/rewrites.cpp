#include "check/order/rewrites.h"

#include <string_view>

namespace asctwin {
namespace {

size_t DigestOf(const Rewrites::Target& target) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(target.memory), target.logged.Size()});
}

}  // namespace

bool Rewrites::Overwrites(const Store& store) const {
  bool overwrites = false;
  for (const Target& target : store.targets) {
    histories_.ForEach(target.logged,
                       [&](Range, const History& known) { overwrites |= known.kind == History::Kind::ByInstructions; });
  }
  return overwrites;
}

void Rewrites::Begin(Store& store) {
  store.thread = std::this_thread::get_id();
  store.hull = store.targets[0].logged;
  for (const auto& [logged, memory] : store.targets)
    store.hull = {std::min(store.hull.begin, logged.begin), std::max(store.hull.end, logged.end)};

  std::unique_lock lock(mutex_);
  const bool overwrites = Overwrites(store);
  const auto isInTheWay = [&](const Store* other) {
    return overwrites && other->thread != store.thread && !other->hull.Within(store.hull).Empty();
  };
  ended_.wait(lock, [&] { return std::ranges::none_of(running_, isInTheWay); });
  running_.push_back(&store);
  for (const Target& target : overwrites ? store.targets : std::vector<Target>()) {
    histories_.ForEach(target.logged, [&](Range bytes, const History& known) {
      const Target part{bytes, target.memory + (bytes.begin - target.logged.begin)};
      if (known.kind == History::Kind::ByInstructions) store.earlier.push_back({part, DigestOf(part)});
    });
  }
  for (const Target& target : store.targets) {
    histories_.Update(target.logged, [](History& known) {
      const bool isComparable = known.kind == History::Kind::Unwritten || known.kind == History::Kind::ByInstructions;
      known = {isComparable ? History::Kind::ByInstructions : History::Kind::Changed};
    });
  }
}

void Rewrites::End(Store& store, bool hasRun) {
  if (store.targets.empty()) return;
  std::erase_if(store.earlier, [](const Store::Earlier& one) { return one.digest == DigestOf(one.target); });
  const std::lock_guard lock(mutex_);
  for (const Store::Earlier& one : store.earlier) histories_.Assign(one.target.logged, {History::Kind::Changed});
  for (size_t i = 0; !hasRun && i < store.targets.size(); ++i)
    histories_.Assign(store.targets[i].logged, {History::Kind::Changed});
  store.targets.clear();
  store.earlier.clear();
  std::erase(running_, &store);
  ended_.notify_all();
}

void Rewrites::OnScalarStore(Range bytes, const void* value) {
  const std::lock_guard lock(mutex_);
  for (uint64_t at = bytes.begin; at < bytes.end; ++at) {
    const History stored{History::Kind::ByScalars, static_cast<const uint8_t*>(value)[at - bytes.begin]};
    histories_.Update({at, at + 1}, [&](History& known) {
      known = known == History() || known == stored ? stored : History{History::Kind::Changed};
    });
  }
}

bool Rewrites::HadOneValue(Range bytes) const {
  uint64_t unchanged = 0;
  histories_.ForEach(bytes, [&](Range part, const History& known) {
    unchanged += known.kind != History::Kind::Changed ? part.Size() : 0;
  });
  return unchanged == bytes.Size();
}

}  // namespace asctwin
