#include "check/order/rewrites.h"

#include <string_view>

namespace asctwin {
namespace {

size_t DigestOf(const Rewrites::Target& target) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(target.memory), target.logged.Size()});
}

}  // namespace

// Calls visit(shard, its targets, its lock). Every store takes the shards in one order, so no two wait for each other.
template <class Visit>
void Rewrites::ForEachShard(const Store& store, Visit visit) {
  for (auto first = store.targets.begin(), next = first; first != store.targets.end(); first = next) {
    const size_t number = ShardOf(first->logged.begin);
    while (next != store.targets.end() && ShardOf(next->logged.begin) == number) ++next;
    std::unique_lock lock(shards_[number].mutex);
    visit(shards_[number], std::span(first, next), lock);
  }
}

void Rewrites::Begin(Store& store) {
  store.thread = std::this_thread::get_id();
  store.hull = store.targets[0].logged;
  for (size_t i = 0; i < store.targets.size(); ++i) {
    const auto [logged, memory] = store.targets[i];
    store.hull = {std::min(store.hull.begin, logged.begin), std::max(store.hull.end, logged.end)};
    const uint64_t cut = (logged.begin / kStretchBytes + 1) * kStretchBytes;
    if (cut >= logged.end) continue;
    store.targets[i].logged.end = cut;
    store.targets.push_back({{cut, logged.end}, memory + (cut - logged.begin)});
  }
  const auto shardOf = [](const Target& target) { return ShardOf(target.logged.begin); };
  if (!std::ranges::is_sorted(store.targets, {}, shardOf)) std::ranges::stable_sort(store.targets, {}, shardOf);

  ForEachShard(store, [&](Shard& shard, std::span<const Target> targets, std::unique_lock<std::mutex>& lock) {
    bool overwrites = false;
    for (const Target& target : targets) {
      shard.histories.ForEach(target.logged, [&](Range, const History& known) {
        overwrites |= known.kind == History::Kind::ByInstructions;
      });
    }
    const auto isInTheWay = [&](const Store* other) {
      return overwrites && other->thread != store.thread && other->hull.Meets(store.hull);
    };
    shard.ended.wait(lock, [&] { return std::ranges::none_of(shard.running, isInTheWay); });
    shard.running.push_back(&store);
    for (const Target& target : overwrites ? targets : std::span<const Target>()) {
      shard.histories.ForEach(target.logged, [&](Range bytes, const History& known) {
        const Target part{bytes, target.memory + (bytes.begin - target.logged.begin)};
        if (known.kind == History::Kind::ByInstructions) store.earlier.push_back({part, DigestOf(part)});
      });
    }
    for (const Target& target : targets) {
      shard.histories.Update(target.logged, [](History& known) {
        const bool isComparable = known.kind == History::Kind::Unwritten || known.kind == History::Kind::ByInstructions;
        known = {isComparable ? History::Kind::ByInstructions : History::Kind::Changed};
      });
    }
  });
}

void Rewrites::End(Store& store, bool hasRun) {
  if (store.targets.empty()) return;
  std::erase_if(store.earlier, [](const Store::Earlier& one) { return one.digest == DigestOf(one.target); });
  auto changed = store.earlier.begin();
  ForEachShard(store, [&](Shard& shard, std::span<const Target> targets, const auto&) {
    for (; changed != store.earlier.end() && &shards_[ShardOf(changed->target.logged.begin)] == &shard; ++changed)
      shard.histories.Assign(changed->target.logged, {History::Kind::Changed});
    for (size_t i = 0; !hasRun && i < targets.size(); ++i)
      shard.histories.Assign(targets[i].logged, {History::Kind::Changed});
    std::erase(shard.running, &store);
    shard.ended.notify_all();
  });
  store.targets.clear();
  store.earlier.clear();
}

void Rewrites::OnScalarStore(Range bytes, const void* value) {
  for (uint64_t at = bytes.begin; at < bytes.end; ++at) {
    const History stored{History::Kind::ByScalars, static_cast<const uint8_t*>(value)[at - bytes.begin]};
    const std::lock_guard lock(shards_[ShardOf(at)].mutex);
    shards_[ShardOf(at)].histories.Update({at, at + 1}, [&](History& known) {
      known = known == History() || known == stored ? stored : History{History::Kind::Changed};
    });
  }
}

bool Rewrites::HadOneValue(Range bytes) const {
  uint64_t unchanged = 0;
  for (const Shard& shard : shards_) {
    shard.histories.ForEach(bytes, [&](Range part, const History& known) {
      unchanged += known.kind != History::Kind::Changed ? part.Size() : 0;
    });
  }
  return unchanged == bytes.Size();
}

}  // namespace asctwin
