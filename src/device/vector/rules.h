// The rules that the vector unit's instructions and the copies share: field widths, empty work and overlaps.
#pragma once

#include <span>

#include "device/core/core.h"

namespace asctwin {

// What a field of this many bits keeps of `value`. The loss of the rest is a finding.
uint64_t NarrowField(const Core& core, const char* api, const char* name, int64_t value, int bits,
                     Severity severity = Severity::Error);

// `what` names the argument that is 0.
void NoticeNoWork(const Core& core, const char* api, const char* what);

// The bytes of the UB that an instruction has written so far. Only those from `begin` to `end` are kept.
class WrittenBytes {
 public:
  WrittenBytes(const std::byte* begin, const std::byte* end);

  void Add(const std::byte* first, uint64_t bytes);
  bool HasAnyOf(const std::byte* first, uint64_t bytes) const;

 private:
  template <class Visit>
  void ForEachWord(const std::byte* first, uint64_t bytes, Visit visit) const;

  const std::byte* begin_;
  int64_t size_;
  std::span<uint64_t> bits_;  // One for each byte.
};

// How a destination and a source share memory, from the harmless to the worst.
enum class Sharing : uint8_t {
  None,  // They are apart, or each lane is the same bytes in both.
  WithinRepeat,
  AcrossRepeats,  // A repeat reads what an earlier one has written.
};

// `dst` and `src` are where the operands start. Sharing across repeats is always an error.
void NoticeSharing(const Core& core, const char* api, Sharing sharing, const std::byte* dst, const std::byte* src,
                   Severity withinRepeat, const char* remedy = "put the result in a tensor of its own");

}  // namespace asctwin
