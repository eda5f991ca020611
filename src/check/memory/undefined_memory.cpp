#include "check/memory/undefined_memory.h"

#include <fmt/format.h>

#include "device/global_memory.h"

namespace asctwin {
namespace {

constexpr uint64_t kSampleBytes = 4096;

bool IsZero(Range bytes) {
  const auto* begin = reinterpret_cast<const uint8_t*>(bytes.begin);
  return bytes.Empty() || std::all_of(begin, begin + bytes.Size(), [](uint8_t byte) { return byte == 0; });
}

}  // namespace

Fault UseOfUndefined(const Undefined& why, Site site, const std::string& use) {
  using Cause = Undefined::Cause;
  if (why.cause == Cause::OverRead) {
    return {FaultKind::OutOfBounds,
            why.source,
            "this copy reads outside its tensor in GM, and the surplus is used",
            {{site, use + " that data"}},
            "copy only what the tensor has; DataCopyPad takes any length"};
  }
  if (why.cause == Cause::LocalOverRead) {
    return {FaultKind::OutOfBounds,
            why.source,
            "this load reads outside its UB buffer, and what it gets is used",
            {{site, use + " that data"}}};
  }
  Fault fault{FaultKind::Uninitialized, site, use + " undefined data"};
  const auto comesFrom = [&](const char* text, const char* remedy) {
    fault.related.push_back({why.source, text});
    fault.remedy = remedy;
  };
  const char* excludePadding = "leave the padding out of the computation, or pad with a value by setting isPad";
  switch (why.cause) {
    case Cause::UnwrittenLocal:
      comesFrom("it comes from a part of this buffer that nothing has written",
                "write it first, for example with Duplicate");
      break;
    case Cause::UnwrittenGlobal:
      comesFrom("it comes from GM that nothing has written since it was allocated or handed over here",
                "write or zero that memory first");
      break;
    case Cause::UnwrittenRegister:
      comesFrom("it comes from a register that this call reads, and that nothing has written",
                "write it first, for example with Duplicate");
      break;
    case Cause::NegativeDistance:
      comesFrom("it comes from lanes that this call shifts by a negative distance",
                "shift the other way, or leave those lanes out with the mask");
      break;
    case Cause::RepeatedIndex:
      comesFrom("it comes from this Scatter, whose lanes store different values at one index",
                "give each active lane an index of its own");
      break;
    case Cause::SurplusLanes:
      comesFrom("it comes from the lanes of this load that lie outside its buffer",
                "leave those lanes out, with a mask from UpdateMask");
      break;
    case Cause::Garbage:
      comesFrom("it comes from the padding or scratch memory that this call fills with garbage",
                "leave it out of the computation; a copy pads with a value if isPad is set");
      break;
    case Cause::Filler:
      comesFrom("it comes from the padding of this copy, which repeats the first element and is not zero",
                excludePadding);
      break;
    default: comesFrom("it comes from the padding after the tensor's end, which this copy reads", excludePadding);
  }
  if (why.source == nullptr) fault.related.clear();
  return fault;
}

void UndefinedMemory::OnAllocated(Range bytes, Site site, bool onlySample) {
  Undefined why{Undefined::Cause::UnwrittenGlobal, site};
  if (onlySample && bytes.Size() > kSampleBytes) why.sample = bytes.begin;
  GlobalMemory::Zero(reinterpret_cast<std::byte*>(bytes.begin), why.sample != 0 ? kSampleBytes : bytes.Size());
  const std::lock_guard lock(mutex_);
  ++version_;
  bits_.Assign(BitsOf(bytes), why);
}

// The parts of the sample that are known to have been written say nothing about the rest.
bool UndefinedMemory::SampleIsZero(const Undefined& why) const {
  bool isZero = true;
  bits_.ForEach(BitsOf({why.sample, why.sample + kSampleBytes}), [&](Range bits, const Undefined& there) {
    if (there == why) isZero &= IsZero(WholeBytesOf(bits));
  });
  return isZero;
}

void UndefinedMemory::CollectLocked(Range bits, std::vector<UndefinedPiece>& pieces) {
  // A raw pointer may have stored zeros too, so its neighbourhood is taken as evidence.
  constexpr uint64_t kNeighbourhoodBits = uint64_t{8} * 4096;
  std::vector<Range> writtenUnseen;
  bits_.ForEach({bits.begin - kNeighbourhoodBits, bits.end + kNeighbourhoodBits},
                [&](Range around, const Undefined& why) {
                  if (around.Within(bits).Empty()) return;
                  const bool untouched = why.cause == Undefined::Cause::UnwrittenGlobal && why.writer == nullptr;
                  if (!untouched || (why.sample != 0 ? SampleIsZero(why) : IsZero(WholeBytesOf(around))))
                    pieces.push_back({around.Within(bits), why});
                  else if (why.sample == 0)
                    writtenUnseen.push_back(around);
                });
  for (const Range range : writtenUnseen) bits_.Erase(range);
}

void UndefinedMemory::Collect(Range bits, std::vector<UndefinedPiece>& pieces) {
  const std::lock_guard lock(mutex_);
  CollectLocked(bits, pieces);
}

bool UndefinedMemory::HoldsAny(Range bits) {
  const std::lock_guard lock(mutex_);
  return bits_.HoldsAny(bits);
}

Range UndefinedMemory::GapAround(uint64_t bit) {
  const std::lock_guard lock(mutex_);
  return bits_.GapAround(bit);
}

void UndefinedMemory::Store(Range bits, const std::vector<UndefinedPiece>& pieces) {
  const std::lock_guard lock(mutex_);
  if (!pieces.empty()) ++version_;
  bits_.Erase(bits);
  for (const UndefinedPiece& piece : pieces) bits_.Assign(piece.bits, piece.why);
}

void UndefinedMemory::Combine(Range bits, const std::vector<UndefinedPiece>& pieces, Site writer, int core) {
  const std::lock_guard lock(mutex_);
  std::vector<UndefinedPiece> all;
  CollectLocked(bits, all);
  if (!pieces.empty()) ++version_;
  all.insert(all.end(), pieces.begin(), pieces.end());
  for (UndefinedPiece& piece : all) {
    // The lowest core is named, whichever came first.
    if (piece.why.writer == nullptr || core < piece.why.core)
      piece.why = {piece.why.cause, piece.why.source, writer, core};
    bits_.Assign(piece.bits, piece.why);
  }
}

}  // namespace asctwin
