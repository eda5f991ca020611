#include "runtime/memory/pinned_memory.h"

#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/per_process.h"
#include "runtime/call_rules.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

constexpr std::chrono::milliseconds kLongestFlight(500);

size_t ChecksumOf(Range bytes) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.begin), bytes.Size()});
}

}  // namespace

PinnedMemory& PinnedMemory::Instance() {
  static PinnedMemory& memory = *new PinnedMemory;
  return memory;
}

void* PinnedMemory::Allocate(size_t bytes) {
  void* address = nullptr;
  if (bytes > SIZE_MAX - kSlackBytes || posix_memalign(&address, 64, bytes + kSlackBytes) != 0)
    throw Error("cannot allocate {} bytes", bytes).WithCode(ACL_ERROR_RT_MEMORY_ALLOCATION);
  const std::lock_guard lock(mutex_);
  blocks_[reinterpret_cast<uintptr_t>(address)] = bytes;
  return address;
}

std::optional<Range> PinnedMemory::Release(const void* address) {
  const std::lock_guard lock(mutex_);
  const auto block = blocks_.extract(reinterpret_cast<uintptr_t>(address));
  return block ? std::optional(RangeOf(address, block.mapped())) : std::nullopt;
}

std::optional<Range> PinnedMemory::Around(const void* address) const {
  const std::lock_guard lock(mutex_);
  const auto after = blocks_.upper_bound(reinterpret_cast<uintptr_t>(address));
  if (after == blocks_.begin()) return std::nullopt;
  const auto [begin, bytes] = *std::prev(after);
  const Range block{begin, begin + bytes};
  return block.Holds(RangeOf(address, 1)) ? std::optional(block) : std::nullopt;
}

CopiesInFlight& CopiesInFlight::Instance() { return PerProcess<CopiesInFlight>(); }

void CopiesInFlight::Add(Range pinned, StreamPoint task, std::vector<std::byte> arriving) {
  const std::lock_guard lock(mutex_);
  if (!arriving.empty() && !isDelivering_) {
    std::thread(&CopiesInFlight::DeliverOverdue, this).detach();
    isDelivering_ = true;
  }
  copies_[pinned.end] = {
      pinned, task, CurrentCall(), ChecksumOf(pinned), std::move(arriving), std::chrono::steady_clock::now()};
}

CopiesInFlight::Copies::iterator CopiesInFlight::Deliver(Copies::iterator copy) {
  std::ranges::copy(copy->second.arriving, reinterpret_cast<std::byte*>(copy->second.pinned.begin));
  return copies_.erase(copy);
}

CopiesInFlight::Copies::iterator CopiesInFlight::End(Copies::iterator copy, FaultList& faults) {
  const auto& [pinned, task, call, checksum, arriving, start] = copy->second;
  if (ChecksumOf(pinned) != checksum) {
    faults.Add({FaultKind::StreamRace,
                call.site,
                fmt::format("the host has changed the pinned memory of this {}, which may still have been {} it",
                            call.name, arriving.empty() ? "reading" : "writing"),
                {},
                "call aclrtSynchronizeStream, or wait for an event, before using the memory again"});
  }
  return Deliver(copy);
}

void CopiesInFlight::EndAwaited() {
  FaultList faults;
  std::unique_lock lock(mutex_);
  if (copies_.empty()) return;
  for (auto copy = copies_.begin(); copy != copies_.end();)
    copy = System::Instance().streamRaces.HostHasWaitedFor(copy->second.task) ? End(copy, faults) : std::next(copy);
  lock.unlock();
  ReportFromHost(faults);
}

void CopiesInFlight::EndWithin(Range range) {
  FaultList faults;
  std::unique_lock lock(mutex_);
  if (copies_.empty()) return;
  auto copy = copies_.upper_bound(range.begin);
  while (copy != copies_.end() && copy->second.pinned.begin < range.end) copy = End(copy, faults);
  lock.unlock();
  ReportFromHost(faults);
}

// The chip finishes a copy whether or not the host waits, so a program that polls the bytes themselves must see them.
void CopiesInFlight::DeliverOverdue() {
  for (bool isNeeded = true; isNeeded;) {
    std::this_thread::sleep_for(kLongestFlight);
    const auto overdue = std::chrono::steady_clock::now() - kLongestFlight;
    const std::lock_guard lock(mutex_);
    isNeeded = false;
    for (auto entry = copies_.begin(); entry != copies_.end();) {
      const Copy& copy = entry->second;
      isNeeded |= !copy.arriving.empty() && copy.start > overdue;
      // One whose bytes the host has changed is left for the wait that will report it.
      const bool isDue = !copy.arriving.empty() && copy.start <= overdue && ChecksumOf(copy.pinned) == copy.checksum;
      entry = isDue ? Deliver(entry) : std::next(entry);
    }
    isDelivering_ = isNeeded;
  }
}

}  // namespace asctwin
