// Which bytes have had only one value stored in them during a launch, however many cores stored it. A race between such
// stores cannot change a result.
#pragma once

#include <array>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "check/interval_map.h"

namespace asctwin {

class Rewrites {
 public:
  // Neighbouring bytes, by their addresses in the cores' logs and by where they really are.
  struct Target {
    Range logged;
    const std::byte* memory;
  };

  // The instruction that one core is running.
  struct Store {
    struct Earlier {
      Target target;
      size_t digest;
    };
    std::vector<Target> targets;
    std::vector<Earlier> earlier;  // What it is about to overwrite.
    Range hull;
    std::thread::id thread;
  };

  // These come before and after an instruction. One that overwrites another core's waits until that one has run.
  void Begin(Store& store);
  void End(Store& store, bool hasRun);
  void OnScalarStore(Range bytes, const void* value);

  // Once every core has ended.
  bool HadOneValue(Range bytes) const;

 private:
  struct History {
    enum class Kind : uint8_t { Unwritten, ByInstructions, ByScalars, Changed };
    Kind kind = Kind::Unwritten;
    uint8_t byte = 0;  // A scalar store is told when memory already has it, so its value is kept here.
    bool operator==(const History&) const = default;
  };

  // Cores mostly store far apart, so each stretch of memory has a lock of its own.
  static constexpr uint64_t kStretchBytes = 256 << 10;
  struct alignas(64) Shard {
    std::mutex mutex;
    std::condition_variable ended;
    std::vector<const Store*> running;
    IntervalMap<History> histories;
  };

  static size_t ShardOf(uint64_t address) { return address / kStretchBytes % std::tuple_size_v<decltype(shards_)>; }
  template <class Visit>
  void ForEachShard(const Store& store, Visit visit);

  std::array<Shard, 61> shards_;
};

}  // namespace asctwin
