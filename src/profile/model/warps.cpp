#include "profile/model/warps.h"

#include <algorithm>
#include <span>
#include <utility>

namespace asctwin::profile {
namespace {

// For threads, the UB is 32 banks of 8-byte words.
constexpr uint32_t kBankBytes = 8;
constexpr uint32_t kThreadBanks = 32;
// A wider value takes several requests.
constexpr uint32_t kWidestAccess = 8;
// The compiler does not say how small the pieces are, so this is the least that there can be.
constexpr uint32_t kPiecesOfSplit = 2;
// A thread's later passes are taken to be like these, so that a long loop needs no more memory.
constexpr uint32_t kMostRequests = 1024;

}  // namespace

WarpCounts& WarpCounts::operator+=(const WarpCounts& other) {
  return *this = {warps + other.warps, accesses + other.accesses, lines + other.lines,
                  bankConflicts + other.bankConflicts, barriers + other.barriers};
}

void Warps::Start(uint32_t threads) {
  warpsOfBlock_ = (threads + kWarpSize - 1) / kWarpSize;
  counts_.warps += warpsOfBlock_;
}

void Warps::Access(Site site, uint32_t thread, const Place& place, uint64_t bytes, ScalarUse use) {
  if (thread / kWarpSize != warp_) EndWarp();
  warp_ = thread / kWarpSize;
  const bool isGlobal = place.space == Space::Global;
  const bool isWritten = use != ScalarUse::Read && use != ScalarUse::UncachedRead;
  if (isGlobal && use == ScalarUse::Atomic) traffic_.AddAtomic(place.address, lineBytes_);
  auto access = std::ranges::find_if(accesses_, [&](const AccessInCode& known) {
    return known.site == site && known.isGlobal == isGlobal && known.isWritten == isWritten;
  });
  const uint64_t parts = std::exchange(isSplit_, false) ? kPiecesOfSplit : (bytes + kWidestAccess - 1) / kWidestAccess;
  if (access == accesses_.end()) access = accesses_.insert(access, {site, isGlobal, isWritten, parts});
  const uint32_t pass = access->passesOfLane[thread % kWarpSize]++;
  if (pass >= kMostRequests) return;
  if (pass == access->requests.size()) access->requests.emplace_back();
  Request& request = access->requests[pass];
  const uintptr_t unit = reinterpret_cast<uintptr_t>(place.address) / (isGlobal ? lineBytes_ : kBankBytes);
  const std::span known(request.units.data(), request.count);
  if (std::find(known.rbegin(), known.rend(), unit) == known.rend()) request.units[request.count++] = unit;
}

void Warps::Count(const AccessInCode& access) {
  uint64_t lines = 0;
  uint64_t conflicts = 0;
  for (const Request& request : access.requests) {
    const std::span units(request.units.data(), request.count);
    if (access.isGlobal) {
      lines += units.size();
      for (const uintptr_t line : units) traffic_.Add(line * lineBytes_, lineBytes_, access.isWritten, false);
    } else {
      std::array<uint32_t, kThreadBanks> turns = {};
      for (const uintptr_t word : units) ++turns[word % kThreadBanks];
      conflicts += std::ranges::max(turns) - 1;
    }
  }
  const uint64_t passes = std::ranges::max(access.passesOfLane) * access.parts;
  counts_ += {0, passes, lines * passes / access.requests.size(), conflicts * passes / access.requests.size()};
}

void Warps::EndWarp() {
  for (const AccessInCode& access : accesses_) Count(access);
  accesses_.clear();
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
