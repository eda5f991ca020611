// An observer that counts instructions. It is the example of docs/architecture.md, and the test of the interface.
#pragma once

#include <map>
#include <mutex>

#include "events/observer.h"

namespace asctwin {

// By API, what its instructions did in all.
struct InstructionCount {
  bool operator==(const InstructionCount&) const = default;

  uint64_t instructions = 0;
  uint64_t bytes = 0;
};
using InstructionCounts = std::map<std::string, InstructionCount>;

class InstructionCounter final : public Observer, CoreObserver {
 public:
  explicit InstructionCounter(InstructionCounts& counts) : counts_(counts) {}

  Interests Wants() const override { return kInstructions; }
  CoreObserver& OnCoreStart(const CoreInfo&) override { return *this; }

 private:
  void OnInstruction(Site, const InstructionEvent& instruction) override {
    if (instruction.work.origin != Origin::Kernel) return;
    const std::lock_guard lock(mutex_);
    InstructionCount& count = counts_[instruction.work.api];
    count = {count.instructions + 1, count.bytes + instruction.work.Bytes()};
  }

  std::mutex mutex_;
  InstructionCounts& counts_;
};

}  // namespace asctwin
