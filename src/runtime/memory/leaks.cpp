#include "runtime/memory/leaks.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "base/per_process.h"
#include "check/report/reporter.h"
#include "runtime/api_call.h"

namespace asctwin::leaks {
namespace {

struct Owned {
  uint64_t bytes;
  Site site;
  bool isUsed = false;
};

// A forked child starts with none, since its parent answers for the memory so far.
struct Ledger {
  static Ledger& Instance() { return PerProcess<Ledger>(); }

  std::mutex mutex;
  std::map<uintptr_t, Owned> allocations;
};

std::atomic<bool> hasEntries;

// An allocation without a source line is a framework's, which keeps and drops memory as it sees fit.
void Report(const Owned& owned, const char* fate, const char* remedy) {
  if (Locate(owned.site).empty()) return;
  Fault fault{
      FaultKind::Leak, owned.site,      fmt::format("these {} bytes of device memory are {}", owned.bytes, fate), {},
      remedy,          Severity::Strict};
  fault.subject = fate;
  Reporter::Instance().Submit(std::move(fault));
}

// A program that gives up need not tidy up first.
void ReportLeaks(int status, void*) try {
  if (status != 0 || !hasEntries) return;
  Ledger& ledger = Ledger::Instance();
  const std::lock_guard lock(ledger.mutex);
  for (const auto& [address, owned] : std::exchange(ledger.allocations, {}))
    Report(owned, "never freed", "call aclrtFree once its tasks have ended");
} catch (const std::exception& exception) {
  std::fprintf(stderr, "asctwin: error: %s\n", exception.what());
}

// This is registered before the program's own static objects are made, and so runs after they have freed their memory.
[[maybe_unused]] const int kLeaksAreReported = on_exit(ReportLeaks, nullptr);

}  // namespace

void OnAllocated(const void* address, uint64_t bytes) {
  if (!IsChecking() || !Reporter::Instance().IsStrict()) return;
  Ledger& ledger = Ledger::Instance();
  const std::lock_guard lock(ledger.mutex);
  ledger.allocations[reinterpret_cast<uintptr_t>(address)] = {bytes, CurrentCall().site};
  hasEntries = true;
}

void OnFreed(const void* address) {
  if (!hasEntries) return;
  Ledger& ledger = Ledger::Instance();
  const std::lock_guard lock(ledger.mutex);
  const auto freed = ledger.allocations.extract(reinterpret_cast<uintptr_t>(address));
  if (freed && !freed.mapped().isUsed) Report(freed.mapped(), "freed without ever being used", "drop the allocation");
}

void OnUsed(const void* address) {
  if (!hasEntries) return;
  Ledger& ledger = Ledger::Instance();
  const std::lock_guard lock(ledger.mutex);
  const auto after = ledger.allocations.upper_bound(reinterpret_cast<uintptr_t>(address));
  if (after == ledger.allocations.begin()) return;
  auto& [begin, owned] = *std::prev(after);
  owned.isUsed |= reinterpret_cast<uintptr_t>(address) - begin < owned.bytes;
}

void OnPassed(std::span<const std::byte> arguments) {
  if (!hasEntries) return;
  for (const void* word = nullptr; arguments.size() >= sizeof word; arguments = arguments.subspan(sizeof word)) {
    std::memcpy(static_cast<void*>(&word), arguments.data(), sizeof word);
    OnUsed(word);
  }
}

}  // namespace asctwin::leaks
