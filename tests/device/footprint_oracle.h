// The checker believes what each instruction announces. This observer holds the announcement to what really happens.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "device/global_memory.h"
#include "events/observer.h"

namespace kernel_test {

// It fails the running test if an instruction changes a bit of memory that it has not announced.
//
// It also inverts each byte that an instruction claims to overwrite without reading it. If that claim is wrong, the
// test's own comparison of the results then fails.
class FootprintOracle final : public asctwin::Observer {
 public:
  explicit FootprintOracle(const asctwin::GlobalMemory& memory);
  ~FootprintOracle() override;

  asctwin::Interests Wants() const override { return asctwin::kInstructions; }
  asctwin::CoreObserver& OnCoreStart(const asctwin::CoreInfo& core) override;

  // One for each instruction, or strip of them, that changed more than it said.
  std::vector<std::string> Complaints() const;

 private:
  class OfCore;

  const asctwin::GlobalMemory& memory_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<OfCore>> cores_;
};

}  // namespace kernel_test
