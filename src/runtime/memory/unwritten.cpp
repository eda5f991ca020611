#include "runtime/memory/unwritten.h"

#include <atomic>
#include <cstring>

#include "check/memory/undefined_memory.h"
#include "device/global_memory.h"
#include "runtime/api_call.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

std::atomic<bool> isTracking;

}  // namespace

void TrackUnwrittenMemory() { isTracking = true; }

bool TracksUnwrittenMemory() { return isTracking.load(std::memory_order_relaxed) || IsChecking(); }

bool HoldsUnwritten(const void* address, uint64_t bytes) {
  return TracksUnwrittenMemory() && System::Instance().undefinedMemory.HoldsAny(BitsOf(RangeOf(address, bytes)));
}

void NoteUnwritten(const void* address, uint64_t bytes) {
  if (!TracksUnwrittenMemory()) return;
  TrackUnwrittenMemory();
  System::Instance().undefinedMemory.OnAllocated(RangeOf(address, bytes), CurrentCall().site, !IsChecking());
}

void NoteWritten(const void* address, uint64_t bytes) {
  if (TracksUnwrittenMemory()) System::Instance().undefinedMemory.Store(BitsOf(RangeOf(address, bytes)), {});
}

void NoteCopied(const void* to, const void* from, uint64_t bytes) {
  if (!TracksUnwrittenMemory() || !CurrentDevice().memory.IsReserved(to)) return;
  const Range source = BitsOf(RangeOf(from, bytes));
  const Range destination = BitsOf(RangeOf(to, bytes));
  const uint64_t shift = destination.begin - source.begin;
  std::vector<UndefinedPiece> pieces;
  System::Instance().undefinedMemory.Collect(source, pieces);
  for (UndefinedPiece& piece : pieces) piece.bits = {piece.bits.begin + shift, piece.bits.end + shift};
  System::Instance().undefinedMemory.Store(destination, pieces);
}

void NoteUncheckedLaunch(std::span<const std::byte> arguments) {
  if (!isTracking || IsChecking()) return;
  for (const void* word = nullptr; arguments.size() >= sizeof word; arguments = arguments.subspan(sizeof word)) {
    std::memcpy(static_cast<void*>(&word), arguments.data(), sizeof word);
    if (const auto allocation = CurrentDevice().memory.Nearest(word))
      NoteWritten(allocation->address, allocation->bytes);
  }
}

}  // namespace asctwin
