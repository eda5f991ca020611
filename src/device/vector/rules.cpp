#include "device/vector/rules.h"

#include "asctwin/abi/fields.h"
#include "device/core/operands.h"

namespace asctwin {

uint64_t NarrowField(const Core& core, const char* api, const char* name, int64_t value, int bits, Severity severity) {
  const int64_t most = (int64_t{1} << bits) - 1;
  const int64_t kept = value & most;
  if (kept != value && core.Wants(kBrokenRules)) {
    core.Notice({.kind = FaultKind::BadArgument,
                 .site = core.site,
                 .message = fmt::format("{}: {} must be 0 to {}, but is {}, which its {} bits turn into {}", api, name,
                                        most, value, bits, kept),
                 .remedy = "split the work into several calls",
                 .severity = severity,
                 .subject = name});
  }
  return kept;
}

void NoticeNoWork(const Core& core, const char* api, const char* what) {
  if (!core.Wants(kBrokenRules)) return;
  core.Notice({FaultKind::BadArgument,
               core.site,
               fmt::format("{}: {} is 0, so it does nothing here, which not every chip promises", api, what),
               {},
               "skip the call when there is nothing to do",
               Severity::Warning});
}

WrittenBytes::WrittenBytes(const std::byte* begin, const std::byte* end)
    : begin_(begin), size_(std::max<int64_t>(end - begin, 0)) {
  static thread_local std::vector<uint64_t> memory;
  memory.assign(size_ / 64 + 1, 0);
  bits_ = memory;
}

// Calls `visit` with each word that has bits for these bytes, and with those bits.
template <class Visit>
void WrittenBytes::ForEachWord(const std::byte* first, uint64_t bytes, Visit visit) const {
  const int64_t end = std::min(first - begin_ + static_cast<int64_t>(bytes), size_);
  for (int64_t at = std::max<int64_t>(first - begin_, 0), count = 0; at < end; at += count) {
    count = std::min(end - at, 64 - at % 64);
    visit(bits_[at / 64], ~0ULL >> (64 - count) << at % 64);
  }
}

void WrittenBytes::Add(const std::byte* first, uint64_t bytes) {
  ForEachWord(first, bytes, [](uint64_t& word, uint64_t bits) { word |= bits; });
}

bool WrittenBytes::HasAnyOf(const std::byte* first, uint64_t bytes) const {
  uint64_t found = 0;
  ForEachWord(first, bytes, [&](uint64_t word, uint64_t bits) { found |= word & bits; });
  return found != 0;
}

void NoticeSharing(const Core& core, const char* api, Sharing sharing, const std::byte* dst, const std::byte* src,
                   Severity withinRepeat, const char* remedy) {
  if (sharing == Sharing::None) return;
  const bool across = sharing == Sharing::AcrossRepeats;
  core.Notice({FaultKind::BadArgument,
               core.site,
               fmt::format("{}: the destination at UB offset {} overlaps the source at offset {}, {}", api,
                           dst - core.localMemory, src - core.localMemory,
                           across ? "so that a repeat reads what an earlier one may still be writing"
                                  : "but within a repeat, operands must be the same lane for lane, or apart"),
               {},
               remedy,
               across ? Severity::Error : withinRepeat});
}

void NoticeNarrowing(const char* api, const char* name, int64_t value, int bits, Severity severity) {
  // Host code may fill in parameters too.
  if (currentCore != nullptr) NarrowField(EnterWithStripsWaiting(), api, name, value, bits, severity);
}

void CheckApart(const char* api, const Place& dst, uint64_t dstBytes, const Place& src, uint64_t srcBytes) {
  if (Overlap(BytesAt(dst, 0, dstBytes), BytesAt(src, 0, srcBytes)))
    EnterWithStripsWaiting().Notice(FaultKind::BadArgument, "{}: a destination must not overlap a source", api);
}

}  // namespace asctwin
