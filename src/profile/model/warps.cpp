#include "profile/model/warps.h"

#include <algorithm>
#include <span>
#include <utility>

namespace asctwin::profile {
namespace {

// For threads, the UB is 32 banks of 8-byte words.
constexpr uint32_t kBankBytes = 8;
constexpr uint32_t kThreadBanks = 32;
// A thread's later accesses are taken to be like these, so that a long loop needs no more memory.
constexpr uint32_t kMostRequests = 4096;

}  // namespace

WarpCounts& WarpCounts::operator+=(const WarpCounts& other) {
  return *this = {warps + other.warps, accesses + other.accesses, lines + other.lines,
                  bankConflicts + other.bankConflicts, barriers + other.barriers};
}

void Warps::Start(uint32_t threads) {
  warpsOfBlock_ = (threads + kWarpSize - 1) / kWarpSize;
  counts_.warps += warpsOfBlock_;
}

void Warps::Access(uint32_t thread, const Place& place, ScalarUse use) {
  if (thread / kWarpSize != warp_) EndWarp();
  warp_ = thread / kWarpSize;
  const bool isGlobal = place.space == Space::Global;
  if (isGlobal && use == ScalarUse::Atomic) traffic_.AddAtomic(place.address, lineBytes_);
  const uint32_t number = accessesOfLane_[thread % kWarpSize]++;
  if (number >= kMostRequests) return;
  if (number == requests_.size())
    requests_.push_back({{}, 0, isGlobal, use != ScalarUse::Read && use != ScalarUse::UncachedRead});
  Request& request = requests_[number];
  const uintptr_t unit = reinterpret_cast<uintptr_t>(place.address) / (isGlobal ? lineBytes_ : kBankBytes);
  const std::span known(request.units.data(), request.count);
  // A thread that has taken another branch than the first one has a request of its own.
  if (request.isGlobal != isGlobal)
    counts_.lines += isGlobal ? 1 : 0;
  else if (std::find(known.rbegin(), known.rend(), unit) == known.rend())
    request.units[request.count++] = unit;
}

void Warps::EndWarp() {
  if (requests_.empty()) return;
  uint64_t lines = 0;
  uint64_t conflicts = 0;
  for (const Request& request : requests_) {
    std::array<uint32_t, kThreadBanks> turns = {};
    for (const uintptr_t unit : std::span(request.units.data(), request.count)) {
      if (request.isGlobal)
        traffic_.Add(reinterpret_cast<const std::byte*>(unit * lineBytes_), lineBytes_, request.isWritten, false);
      else
        ++turns[unit % kThreadBanks];
    }
    if (request.isGlobal)
      lines += request.count;
    else
      conflicts += std::ranges::max(turns) - 1;
  }
  const uint64_t accesses = std::ranges::max(accessesOfLane_);
  counts_ += {0, accesses, lines * accesses / requests_.size(), conflicts * accesses / requests_.size()};
  requests_.clear();
  accessesOfLane_ = {};
}

void Warps::Barrier() {
  EndWarp();
  counts_.barriers += warpsOfBlock_;
}

WarpCounts Warps::Take() {
  EndWarp();
  return std::exchange(counts_, {});
}

}  // namespace asctwin::profile
