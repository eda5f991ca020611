#include "device/copy/copy_rules.h"

#include "base/align.h"
#include "device/vector/rules.h"

namespace asctwin {
namespace {

bool IsInUb(const Place& place) { return place.space == Space::Local && place.memory == OnChip::UB; }

void NoticeRoundedLength(const Core& core, const CopyInstruction& copy) {
  const bool isAll = copy.burstBytes == 0;
  core.Notice({FaultKind::BadArgument,
               core.site,
               fmt::format("{}: the length must be a multiple of 32 bytes, but is {}, so {} copied", copy.api,
                           copy.burstBytes + copy.droppedBytes,
                           isAll ? "nothing is" : fmt::format("the last {} bytes are not", copy.droppedBytes)),
               {},
               "use DataCopyPad, which takes any length",
               isAll ? Severity::Error : Severity::Warning});
}

// A tensor that just holds the rows side by side shows that the kernel expects them there. Kernels often overrun the
// lengths that they declare, so no other length proves anything.
void CheckPitchOfRows(const Core& core, const CopyInstruction& copy) {
  const CopyInstruction::Loop& rows = copy.loops[0];
  const uint64_t packed = rows.count * copy.burstBytes;
  if (copy.ubTensorBytes < packed || copy.ubTensorBytes > AlignUp(packed, kBlockBytes)) return;
  const uint64_t pitch = AlignUp(copy.burstBytes, kBlockBytes);
  const uint64_t reach = (rows.count - 1) * pitch + copy.burstBytes;
  if ((IsInUb(copy.dst) ? rows.dstStep : rows.srcStep) != static_cast<int64_t>(pitch) || reach <= copy.ubTensorBytes)
    return;
  core.Notice({FaultKind::BadArgument,
               core.site,
               fmt::format("{}: each row is padded to a multiple of 32 bytes in the UB, so {} rows of {} bytes take {} "
                           "there, but the tensor has {}",
                           copy.api, rows.count, copy.burstBytes, rows.count * pitch, copy.ubTensorBytes),
               {},
               fmt::format("give each row {} bytes of the tensor, and compute on rows of that pitch", pitch)});
}

}  // namespace

void CheckCopyLengths(const Core& core, const CopyInstruction& copy) {
  if (copy.droppedBytes != 0) return NoticeRoundedLength(core, copy);
  // A part of a larger copy may well be empty.
  if (copy.anyAlignment || !(IsInUb(copy.dst) || (!copy.fills && IsInUb(copy.src)))) return;
  if (copy.burstBytes == 0) return NoticeNoWork(core, copy.api, "the length");
  if (copy.loops[0].count == 0) return NoticeNoWork(core, copy.api, "the number of bursts");
  if (copy.loops[0].count > 1) CheckPitchOfRows(core, copy);
}

void CheckCopyOverlaps(const Core& core, const CopyInstruction& copy, std::span<const CopyInstruction::Loop> loops,
                       uint64_t burstBytes) {
  if (copy.fills || !(IsInUb(copy.dst) || IsInUb(copy.src))) return;
  const auto bytes = static_cast<int64_t>(burstBytes);
  for (const CopyInstruction::Loop& loop : loops) {
    // Where both sides take the same step, the bytes that are written twice get the same value.
    if (loop.dstStep <= -bytes || loop.dstStep >= bytes || loop.dstStep == loop.srcStep) continue;
    // A sample of the vendor's reads every burst into one place, and uses none of them.
    return core.Notice(
        {.kind = FaultKind::BadArgument,
         .site = core.site,
         .message = fmt::format("{}: bursts of {} bytes must not overlap in the destination, but start {} bytes apart",
                                copy.api, bytes, loop.dstStep),
         .severity = loop.dstStep == 0 && !IsInUb(copy.src) ? Severity::Warning : Severity::Error});
  }
  const int64_t ahead = copy.dst.address - copy.src.address;
  if (IsInUb(copy.dst) && IsInUb(copy.src) && ahead > 0 && ahead < bytes) {
    core.Notice(
        FaultKind::BadArgument,
        "{}: the destination starts {} bytes into a source of {} bytes, and overwrites what is still to be read",
        copy.api, ahead, bytes);
  }
}

}  // namespace asctwin
